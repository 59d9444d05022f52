/* A closed road of straights and arcs across a table of screens, the same from a seed on every machine.
 *
 * Lanes are fair by construction: progress and grip are reckoned on the centre line for every car, and a lane only
 * moves where a car is drawn and heard. */
#pragma once

#include "core/race/route.h"

enum {
    TRACK_MAX_PIECES = 2 * ROUTE_MAX_POINTS + 1,
    TRACK_MAX_BRIDGES = ROUTE_MAX_POINTS / 2,
    TRACK_TICKS = 1024, /* in one unit; distances along the road are whole ticks */
    TRACK_MAX_WIDTH = 80,
};

typedef struct {
    int32_t start, length; /* ticks */
    int32_t radius;        /* units; positive bends right, and 0 is straight */
    float x, y, heading;   /* at its start; radians clockwise from the right */
} track_piece;

typedef struct {
    table screens;
    int32_t length; /* ticks from the line round to the line */
    int piece_count;
    track_piece pieces[TRACK_MAX_PIECES];
    int bridge_count;
    int32_t bridges[TRACK_MAX_BRIDGES]; /* ticks to the middle of each */
} track;

typedef struct {
    float x, y, heading;
} track_pose;

void track_generate(track *self, const screen_shape *shapes, int screen_count, uint32_t seed);

/* A distance may be of any lap. */
int32_t track_wrap(const track *self, int32_t distance);
int track_piece_at(const track *self, int32_t distance);

/* `aside` is in units to the right of the centre line. For drawing and sound: it is not exact across machines. */
track_pose track_pose_at(const track *self, int32_t distance, float aside);

bool track_is_on_bridge(const track *self, int32_t distance);

float track_lane_width(int lanes);
float track_lane_aside(int lane, int lanes);
