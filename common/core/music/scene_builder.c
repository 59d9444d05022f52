#include "core/music/scene_builder.h"

#include <math.h>
#include <string.h>

/* Downloads get in the way of the first probes. A network on which those take longer needs the head start. */
enum { FIRST_AHEAD_FRAMES = SONG_RATE };
static const double FIRST_PROBES_NS = 0.8e9;

/* Beyond the next call to scene_builder_find_needs(). A change that is further off is shown, for countdowns. */
enum { HOLD_BACK_FRAMES = SONG_RATE * 3 / 2 };

static bool can_play(const scene_builder *self, const score *music, int64_t frame) {
    const int index = timeline_index_at(&music->timeline, frame);
    return index >= 0 && music->timeline.entries[index].song && shelf_can_play(&self->shown.held, music, frame);
}

static bool is_unready(const scene_builder *self, int64_t start_frame, bool was_shown, int64_t frame) {
    if (start_frame > frame + HOLD_BACK_FRAMES || (start_frame <= frame && was_shown)) return false;
    return !can_play(self, &self->offered, start_frame > frame ? start_frame : frame);
}

/* The offer, up to its first change that cannot be played yet, if what comes before that can. */
static void show_what_is_ready(scene_builder *self, bool is_new) {
    const int64_t frame = (int64_t)player_frame_at(&self->shown, self->needed_ns);
    is_new |= playlist_extend(&self->rest, &self->offered.timeline, frame);
    const score *shown = &self->shown.music, *offered = &self->offered;
    score ready;
    score_copy(&ready, offered);
    for (int i = offered->timeline.count - 1; i > 0; i--) {
        const int64_t start = offered->timeline.entries[i].start_frame;
        const int index = timeline_index_at(&shown->timeline, start);
        const bool was_shown = index >= 0 && shown->timeline.entries[index].start_frame == start;
        if (offered->timeline.entries[i - 1].playing && is_unready(self, start, was_shown, frame))
            ready.timeline.count = i;
        if (start <= frame && (was_shown || ready.timeline.count > i)) break;
    }
    for (int i = offered->seats.count - 1; i > 0; i--) {
        const int64_t start = offered->seats.places[i].start_frame;
        const int index = seating_index_at(&shown->seats, start);
        const bool was_shown = index >= 0 && shown->seats.places[index].start_frame == start;
        if (is_unready(self, start, was_shown, frame)) ready.seats.count = i;
        if (start <= frame && (was_shown || ready.seats.count > i)) break;
    }
    const bool lacks_layers = !can_play(self, &ready, frame);
    if (lacks_layers) ready.routes = shown->routes;
    const bool holds_routes = lacks_layers && shown->routes.song_count && can_play(self, &ready, frame);
    const score *chosen = !lacks_layers || holds_routes ? &ready : offered;
    if (!is_new && chosen->timeline.count == shown->timeline.count && chosen->seats.count == shown->seats.count &&
        holds_routes == self->routes_held_back)
        return;
    self->routes_held_back = holds_routes;
    score_copy(&self->shown.music, chosen);
    self->shown.revision++;
}

void scene_builder_offer(scene_builder *self, uint32_t epoch, const score *music, const playlist *rest,
                         double trim_ns) {
    score_copy(&self->offered, music);
    self->rest = rest ? *rest : (playlist){0};
    if (self->rest.count) memcpy(self->rest_items, self->rest.items, self->rest.count * sizeof *self->rest_items);
    self->rest.items = self->rest_items;
    self->offered_trim_ns = trim_ns;
    self->offered_epoch = epoch;
    self->offer_waiting = true;
}

void scene_builder_fall_silent(scene_builder *self) {
    memset(&self->shown.music, 0, sizeof self->shown.music);
    memset(&self->offered, 0, sizeof self->offered);
    self->rest = (playlist){0};
    self->shown.revision++;
    self->shown_epoch = self->offered_epoch = 0;
    self->offer_waiting = false;
}

bool scene_builder_update(scene_builder *self, const clock_sync *sync) {
    const bool takes_offer = self->offer_waiting && self->offered_epoch == sync->map_epoch;
    if (takes_offer) {
        self->shown.trim_ns = self->offered_trim_ns;
        self->shown_epoch = self->offered_epoch;
        self->offer_waiting = false;
    }
    const bool takes_clock = self->shown_epoch == sync->map_epoch && self->shown.clock.local_ns != sync->map.local_ns;
    if (takes_clock) self->shown.clock = sync->map;
    if (takes_offer) show_what_is_ready(self, true);
    return takes_offer || takes_clock;
}

bool scene_builder_epoch_shift(const scene_builder *self, const clock_sync *sync, int64_t *shift_frames) {
    if (!self->shown_epoch || self->shown_epoch == sync->map_epoch || sync->map_epoch != sync->epoch) return false;
    const double shift_ns = sync->map.offset_ns - clock_map_offset_ns(&self->shown.clock, sync->map.local_ns);
    *shift_frames = (int64_t)floor(timeline_frame_at(shift_ns) + 0.5);
    return true;
}

void scene_builder_find_needs(scene_builder *self, const clock_sync *sync, double leaves_ns, shelf_needs *needs) {
    needs->count = needs->playing_count = needs->layer_count = 0;
    self->needed_ns = leaves_ns;
    if (self->shown_epoch) {
        const int64_t frame = (int64_t)player_frame_at(&self->shown, leaves_ns);
        if (!self->offer_waiting) show_what_is_ready(self, false);
        shelf_find_needs_of_two(&self->shown.music, self->offer_waiting ? SHELF_AHEAD_FRAMES : HOLD_BACK_FRAMES,
                                self->offer_waiting ? NULL : &self->offered, frame, needs);
    } else if (self->offer_waiting && !isnan(clock_sync_guess_ns(sync, leaves_ns))) {
        const double server_ns = clock_sync_guess_ns(sync, leaves_ns) - self->offered_trim_ns;
        const int ahead_frames =
            leaves_ns - sync->started_ns < FIRST_PROBES_NS ? FIRST_AHEAD_FRAMES : SHELF_AHEAD_FRAMES;
        shelf_find_needs(&self->offered, (int64_t)timeline_frame_at(server_ns), ahead_frames, needs);
    }
}

bool scene_builder_evict(scene_builder *self, const shelf_needs *needs, uint64_t oldest_revision,
                         void (*release)(void *samples)) {
    if (oldest_revision >= self->leaving_revision) shelf_clear(&self->leaving, release);
    if (self->leaving.count) return false;
    for (segment_audio surplus; shelf_take_surplus(&self->shown.held, needs, &surplus);)
        shelf_add(&self->leaving, surplus);
    if (self->leaving.count) self->leaving_revision = ++self->shown.revision;
    return !self->leaving.count;
}
