#include "core/music/stage.h"

#include <math.h>

/* Until the clock is good, downloads only get in the way of its probes. */
enum { FIRST_AHEAD_FRAMES = SONG_RATE };

void stage_offer(stage *self, uint32_t epoch, const score *music, double trim_ns) {
    self->offered = *music;
    self->offered_trim_ns = trim_ns;
    self->offered_epoch = epoch;
    self->offer_waiting = true;
}

bool stage_update(stage *self, const clock_sync *sync) {
    const bool takes_offer = self->offer_waiting && self->offered_epoch == sync->map_epoch;
    if (takes_offer) {
        self->shown.music = self->offered;
        self->shown.trim_ns = self->offered_trim_ns;
        self->shown.revision++;
        self->shown_epoch = self->offered_epoch;
        self->offer_waiting = false;
    }
    const bool takes_clock = self->shown_epoch == sync->map_epoch && self->shown.clock.local_ns != sync->map.local_ns;
    if (takes_clock) self->shown.clock = sync->map;
    return takes_offer || takes_clock;
}

bool stage_carry(const stage *self, const clock_sync *sync, int64_t *shift_frames) {
    if (!self->shown_epoch || self->shown_epoch == sync->map_epoch || sync->map_epoch != sync->epoch) return false;
    const double shift_ns = sync->map.offset_ns - clock_map_offset_ns(&self->shown.clock, sync->map.local_ns);
    *shift_frames = (int64_t)floor(timeline_frame_at(shift_ns) + 0.5);
    return true;
}

void stage_find_needs(const stage *self, const clock_sync *sync, double leaves_ns, shelf_needs *needs) {
    needs->count = 0;
    if (self->shown_epoch) {
        shelf_find_needs(&self->shown.music, (int64_t)player_frame_at(&self->shown, leaves_ns), SHELF_AHEAD_FRAMES, needs);
    } else if (self->offer_waiting && sync->fit.solved) {
        const double server_ns = clock_map_server_ns(&sync->fit.map, leaves_ns) - self->offered_trim_ns;
        shelf_find_needs(&self->offered, (int64_t)timeline_frame_at(server_ns), FIRST_AHEAD_FRAMES, needs);
    }
}
