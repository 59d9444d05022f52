/* A place on the floor plan, in metres: x to the right, and y down the plan. */
#pragma once

enum { FLOOR_MAX_METRES = 1000 /* either way */ };

typedef struct {
    float x_m, y_m;
} floor_point;
