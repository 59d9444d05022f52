/* What the server and its clients share of a heat.
 *
 * The server settles each step a quarter of a second late, so a throttle that is stamped with its own step still
 * counts from that step when it arrives. Everyone reaches the present by stepping on from the settled state. */
#pragma once

#include "core/race/physics.h"

enum {
    HEAT_SETTLING_STEPS = 32,
    HEAT_MAX_PLACED = 8,
    HEAT_COUNT_BEATS = 3,
    HEAT_PLACE_SCALE = 1000,
    HEAT_TRAFFIC_MS = 33, /* both ways, so that Wi-Fi does not doze */
};

typedef enum { RACE_OFF, RACE_LOBBY, RACE_COUNTDOWN, RACE_RUNNING, RACE_LAST_LAP, RACE_PODIUM } race_phase;

static inline bool race_phase_is_live(race_phase phase) { return phase >= RACE_COUNTDOWN && phase <= RACE_LAST_LAP; }

/* Where a speaker stands, in thousandths of the table from its top left. It may be off the table. */
typedef struct {
    int32_t x, y;
} heat_place;

typedef struct {
    int32_t number; /* tells one heat's messages from the next one's */
    int32_t phase;
    race_rules rules;
    int64_t start_frame; /* of step 0, in server time */
    int32_t beat_frames; /* of the countdown */
    int32_t screen_count, placed_count;
    screen_shape screens[TABLE_MAX_SCREENS];
    heat_place placed[HEAT_MAX_PLACED];
} heat_setup;

/* One device's part in it. */
typedef struct {
    int32_t screen, placed; /* indexes, or -1 */
    int32_t cars;           /* bit n: it drives car n */
} heat_role;

/* Bit n is for n steps after the settled one, and the last bit for all the steps after it. */
typedef struct {
    uint64_t throttle, computer;
} heat_controls;

typedef struct {
    int32_t number;
    race_state settled;
    heat_controls controls[RACE_MAX_CARS];
} heat_snapshot;

typedef struct {
    int32_t number, car, step, held;
} heat_throttle;

/* The step that holds a frame of server time. */
int32_t heat_step_at(const heat_setup *setup, double frame);

/* Sets a plane of controls from `step` on. A step that is settled already counts as the first that is not. */
void heat_set_from(uint64_t *plane, int32_t settled_step, int32_t step, bool on);

race_input heat_input_at(const heat_snapshot *snapshot, int32_t step);

/* Takes every step before `step` for good. */
void heat_settle(heat_snapshot *snapshot, const race_rules *rules, const track *road, int32_t step);
