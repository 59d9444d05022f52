#include "core/race/heat.h"

#include <math.h>

#include "core/race/whole.h"

enum { LAST_BIT = 63 };

int32_t heat_step_at(const heat_setup *setup, double frame) {
    const double step = floor((frame - (double)setup->start_frame) / RACE_STEP_FRAMES);
    return (int32_t)fmin(fmax(step, -RACE_LAST_STEP), RACE_LAST_STEP);
}

void heat_set_from(uint64_t *plane, int32_t settled_step, int32_t step, bool on) {
    const uint64_t later = UINT64_MAX << within(step - settled_step, 0, LAST_BIT);
    *plane = on ? *plane | later : *plane & ~later;
}

race_input heat_input_at(const heat_snapshot *snapshot, int32_t step) {
    const int bit = within(step - snapshot->settled.step, 0, LAST_BIT);
    race_input input = {0};
    for (int car = 0; car < RACE_MAX_CARS; car++) {
        input.throttles |= (unsigned)(snapshot->controls[car].throttle >> bit & 1) << car;
        input.computers |= (unsigned)(snapshot->controls[car].computer >> bit & 1) << car;
    }
    return input;
}

static uint64_t moved_on(uint64_t plane) { return plane >> 1 | (plane & UINT64_C(1) << LAST_BIT); }

void heat_settle(heat_snapshot *snapshot, const race_rules *rules, const track *road, int32_t step) {
    race_state *state = &snapshot->settled;
    while (state->step < least(step, state->end_step)) {
        race_step(state, rules, road, heat_input_at(snapshot, state->step));
        for (heat_controls *own = snapshot->controls; own < snapshot->controls + RACE_MAX_CARS; own++)
            *own = (heat_controls){moved_on(own->throttle), moved_on(own->computer)};
    }
}
