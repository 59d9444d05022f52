#include "server/app/attract.h"

#include <math.h>

#include "server/exhibit/exhibit_state.h"
#include "server/race/race.h"
#include "server/session/transport.h"

static int32_t share(float value, float low, float high) {
    return high > low ? (int32_t)lroundf((value - low) / (high - low) * HEAT_PLACE_SCALE) : HEAT_PLACE_SCALE / 2;
}

/* The table fills the floor plan. Of more speakers than a track takes, they are picked evenly from the list. */
static void place_speakers(race *self) {
    const config_session *setup = exhibit_of(self->session)->setup;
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
        const speaker *holder = exhibit_of(self->session)->places[index].holder;
        const floor_point at = setup->speakers[index].outputs->position;
        if (holder && !holder->is_phone && member_list_find(&self->next.placed, &holder->identity) < 0)
            self->changed |=
                lineup_place(&self->next, &holder->identity,
                             &(heat_place){share(at.x_m, low.x_m, high.x_m), share(at.y_m, low.y_m, high.y_m)});
    }
}

void attract_tick(struct session *session, frame_time now) {
    const config_session *setup = exhibit_of(session)->setup;
    const bool wanted = setup && setup->attract && transport_is_playing(session);
    const bool was_wanted = *session_race(session) && race_of(session)->is_attracting;
    if ((!wanted && !was_wanted) || !transport_timeline(session)) return;
    race *self = race_of(session);
    if (!was_wanted) self->next.placed.count = 0; /* the floor plan may have changed */
    if (wanted) place_speakers(self);
    if (wanted == was_wanted) return;
    self->settings.repeat = self->is_attracting = wanted;
    session_report(session, SESSION_SET, NULL, now);
    if (!wanted)
        race_close(self, now);
    else if (!race_phase_is_live((race_phase)self->setup.phase))
        race_start(self, now);
}
