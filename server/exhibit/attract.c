#include "server/exhibit/attract.h"

#include <math.h>

#include "server/exhibit/listing.h"
#include "server/race/race.h"
#include "server/store.h"

static int32_t share(float value, float low, float high) {
    return high > low ? (int32_t)lroundf((value - low) / (high - low) * HEAT_PLACE_SCALE) : HEAT_PLACE_SCALE / 2;
}

/* The table fills the floor plan. Of more speakers than a track takes, they are picked evenly from the list. */
static void place_speakers(race *self) {
    const config_session *setup = self->group->setup;
    floor_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    int placed[CONFIG_MAX_OUTPUTS], count = 0;
    for (int i = 0; i < setup->speaker_count; i++) {
        const config_output *first = setup->speakers[i].outputs;
        if (!first->has_position) continue;
        placed[count++] = i;
        low = (floor_point){fminf(low.x_m, first->position.x_m), fminf(low.y_m, first->position.y_m)};
        high = (floor_point){fmaxf(high.x_m, first->position.x_m), fmaxf(high.y_m, first->position.y_m)};
    }
    const int picked = count < HEAT_MAX_PLACED ? count : HEAT_MAX_PLACED;
    for (int i = 0; i < picked; i++) {
        const int index = placed[i * count / picked];
        const speaker *holder = self->group->listings[index].holder;
        const floor_point at = setup->speakers[index].outputs->position;
        if (holder && !holder->is_phone && party_find(&self->next.placed, &holder->identity) < 0)
            self->changed |=
                lineup_place(&self->next, &holder->identity,
                             &(heat_place){share(at.x_m, low.x_m, high.x_m), share(at.y_m, low.y_m, high.y_m)});
    }
}

void attract_follow(session *group, bool wanted) {
    if (!wanted && !group->day.attracting) return;
    race *self = race_of(group);
    if (wanted && !group->day.attracting) self->next.placed.count = 0; /* the plan may have changed */
    if (wanted) place_speakers(self);
    if (wanted == group->day.attracting) return;
    self->settings.repeat = group->day.attracting = wanted;
    store_soon();
    if (!wanted)
        race_close(self);
    else if (!race_phase_is_live((race_phase)self->setup.phase))
        race_start(self);
}
