#include "core/race/track.h"

#include <math.h>
#include <stdlib.h>

#include "core/race/whole.h"

static const double EIGHTH_TURN = 0.7853981633974483, TAN_SIXTEENTH_TURN = 0.41421356237309503;
/* Any wider, and a bend would cut into the road in the cell inside it. */
static const double MAX_RADIUS = TABLE_CELL * 1.5;
static const float WIDEST_LANE = 17;

/* From a corner to where its arc begins, for a radius of 1. */
static double reach_of(int turn) { return abs(turn) == 2 ? 1 : abs(turn) == 1 ? TAN_SIXTEENTH_TURN : 0; }

static int radius_at(const route *way, int index) {
    const int turn = route_turn(way, index);
    if (!turn) return 0;
    const double room = fmin(route_room(way, index, index - 1), route_room(way, index, index + 1));
    return (int)fmin(room / reach_of(turn), MAX_RADIUS);
}

static double reach_at(const route *way, int index) { return radius_at(way, index) * reach_of(route_turn(way, index)); }

static double straight_after(const route *way, int index) {
    return route_leg_length(way, index) - reach_at(way, index) - reach_at(way, index + 1);
}

/* Adds a piece that starts `along` the leg that leaves a point. */
static void add_piece(track *self, const route *way, int index, double along, double length, int radius) {
    const route_point *from = route_at(way, index), *to = route_at(way, index + 1);
    const double share = along / route_leg_length(way, index);
    const track_piece piece = {self->length,
                               (int32_t)(length * TRACK_TICKS),
                               radius,
                               (float)(from->x + share * (to->x - from->x)),
                               (float)(from->y + share * (to->y - from->y)),
                               (float)(route_heading(way, index) * EIGHTH_TURN)};
    if (piece.length <= 0) return;
    self->pieces[self->piece_count++] = piece;
    self->length += piece.length;
}

/* The line goes on the longest straight that one screen holds, clear of its ends. */
static int find_start_leg(const route *way) {
    int best = 0;
    for (int i = 1; i < way->count; i++)
        if (straight_after(way, i) > straight_after(way, best)) best = i;
    return best;
}

void track_generate(track *self, const screen_shape *shapes, int screen_count, uint32_t seed) {
    route way;
    table_lay(&self->screens, shapes, screen_count);
    route_find(&way, &self->screens, seed);
    self->length = self->piece_count = self->bridge_count = 0;
    const int first = find_start_leg(&way);
    const double before_line = straight_after(&way, first) * 0.45;
    for (int leg = 0; leg < way.count; leg++) {
        const int i = (first + leg) % way.count, turn = route_turn(&way, i + 1), radius = radius_at(&way, i + 1);
        const double skipped = leg ? 0 : before_line;
        add_piece(self, &way, i, reach_at(&way, i) + skipped, straight_after(&way, i) - skipped, 0);
        add_piece(self, &way, i, route_leg_length(&way, i) - reach_at(&way, i + 1), radius * abs(turn) * EIGHTH_TURN,
                  turn < 0 ? -radius : radius);
        if (route_at(&way, i + 1)->kind == ROUTE_BRIDGE) self->bridges[self->bridge_count++] = self->length;
    }
    add_piece(self, &way, first, reach_at(&way, first), before_line, 0);
}

int32_t track_wrap(const track *self, int32_t distance) {
    return (distance % self->length + self->length) % self->length;
}

int track_piece_at(const track *self, int32_t distance) {
    const int32_t wanted = track_wrap(self, distance);
    int low = 0;
    for (int high = self->piece_count; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (self->pieces[middle].start <= wanted)
            low = middle;
        else
            high = middle;
    }
    return low;
}

track_pose track_pose_at(const track *self, int32_t distance, float aside) {
    const track_piece *piece = &self->pieces[track_piece_at(self, distance)];
    const float along = (float)(track_wrap(self, distance) - piece->start) / TRACK_TICKS, radius = (float)piece->radius;
    const float heading = piece->heading + (piece->radius ? along / radius : 0);
    const float across = cosf(heading), down = sinf(heading);
    const float x = piece->radius ? radius * (down - sinf(piece->heading)) : along * across;
    const float y = piece->radius ? radius * (cosf(piece->heading) - across) : along * down;
    return (track_pose){piece->x + x - aside * down, piece->y + y + aside * across, heading};
}

bool track_is_on_bridge(const track *self, int32_t distance) {
    for (int i = 0; i < self->bridge_count; i++) {
        const int32_t past = track_wrap(self, distance - self->bridges[i]);
        if (least(past, self->length - past) < TABLE_CELL * TRACK_TICKS * 3 / 4) return true;
    }
    return false;
}

float track_lane_width(int lanes) { return fminf(WIDEST_LANE, (float)TRACK_MAX_WIDTH / (float)lanes); }

float track_lane_aside(int lane, int lanes) { return ((float)lane - (float)(lanes - 1) / 2) * track_lane_width(lanes); }
