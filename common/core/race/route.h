/* The road round the whole table as a closed polygon, before its corners are rounded. */
#pragma once

#include "core/race/table.h"
#include "core/race/walk.h"

enum { ROUTE_MAX_POINTS = TABLE_MAX_SCREENS * (WALK_MAX_CELLS + 2) };

typedef enum {
    ROUTE_CORNER,
    ROUTE_JOIN, /* of two screens. Here and at the next two, the road runs straight through */
    ROUTE_UNDERPASS,
    ROUTE_BRIDGE,
} route_kind;

typedef struct {
    int x, y;
    route_kind kind;
} route_point;

/* Every leg is level, upright or at 45 degrees. */
typedef struct {
    int count;
    route_point points[ROUTE_MAX_POINTS];
} route;

void route_find(route *self, const table *screens, uint32_t seed);

/* Any index will do: they go round. */
const route_point *route_at(const route *self, int index);

/* The heading of the leg that leaves a point, in eighths of a turn clockwise from the right. */
int route_heading(const route *self, int index);

/* The bend at a point, in eighths of a turn; positive is to the right. */
int route_turn(const route *self, int index);

double route_leg_length(const route *self, int index);

/* How much of the leg between two neighbours the bend at the first may take up. */
double route_room(const route *self, int index, int neighbour);
