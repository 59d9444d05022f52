#include "tools/cli/render/offline_session.h"

#include <math.h>
#include <stdlib.h>

#include "core/music/requests.h"
#include "tools/cli/render/library.h"

/* Where the first sound is in `line` and `list`. A playlist takes frame 0 to mean that it is not running. */
enum { START_FRAME = 10 * SONG_RATE };

void offline_session_start(offline_session *self, const session_plan *plan) {
    const config_session *setup = plan->setup;
    *self = (offline_session){.plan = plan, .line.seed = plan->seed};
    self->list = config_playlist(setup, &RENDER_SONGS, self->items);
    self->list.seed = plan->seed;
    const playlist_item *first = playlist_next_song(&self->list);
    request_song(&self->line, first ? first->song : &RENDER_SONGS.at(0)->shape, 0);
    if (first)
        playlist_start(&self->list, &self->line, START_FRAME);
    else
        request_play(&self->line, START_FRAME);
    if (setup->hours) self->line.entries[self->line.count - 1].fade_frames = (int)llround(setup->fade_s * SONG_RATE);
}

static bool make_switches(offline_session *self, int64_t before_frame, failure *why) {
    const session_plan *plan = self->plan;
    for (; self->switches_made < plan->switch_count; self->switches_made++) {
        const asked_switch asked = plan->switches[self->switches_made];
        if (asked.frame >= before_frame) break;
        request_forget_past(&self->line, START_FRAME + asked.frame);
        if (request_switch(&self->line, asked.arrangement, plan->point,
                           START_FRAME + asked.frame + LOOK_AHEAD_MIN_FRAMES) == REQUEST_REFUSED)
            return FAIL(why, "--switch: too many at once near %.2f s", (double)asked.frame / SONG_RATE);
    }
    return true;
}

static int compare_ids(const void *a, const void *b) {
    const uint64_t first = (*(const song *const *)a)->shape.id, second = (*(const song *const *)b)->shape.id;
    return (first > second) - (first < second);
}

/* The set is too small for every entry of a timeline, so it starts with the earliest that may still be heard. */
static void find_songs(offline_session *self, int64_t frame) {
    const timeline *line = &self->forecast;
    const int heard = timeline_index_at(line, frame - LOOK_BACK_FRAMES);
    self->songs = (song_set){0};
    for (int i = heard > 0 ? heard - 1 : 0; i < line->count; i++)
        song_set_add(&self->songs, song_of_entry(&line->entries[i]));
    qsort(self->songs.songs, self->songs.count, sizeof(const song *), compare_ids);
}

bool offline_session_advance(offline_session *self, int64_t from_frame, int64_t to_frame, failure *why) {
    if (!make_switches(self, to_frame, why)) return false;
    while (playlist_extend(&self->list, &self->line, START_FRAME + from_frame)) continue;
    /* The second is for the speakers' trims and delays, which add up to the look-back itself. */
    request_forget_past(&self->line, START_FRAME + from_frame - SONG_RATE);
    self->forecast = self->line;
    playlist_foretell(self->list, &self->forecast, ROUTING_MAX_SONGS / 2);
    timeline_shift(&self->forecast, -START_FRAME);
    find_songs(self, from_frame);
    return true;
}
