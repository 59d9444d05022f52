#include "tools/cli/render/offline_speaker.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "net/wire_overlays.h"
#include "os/memory.h"
#include "tools/cli/render/library.h"

/* The player reads this far beyond a stretch, as it cross-fades to the scene of the next. */
enum { OVERRUN_FRAMES = SONG_RATE / 20 };

/* As if the speakers had joined in the order of the list, long before. */
static seat_place place_of(const session_plan *plan, int index) {
    const config_speaker *listed = plan->setup->speakers;
    seat_place place = {.start_frame = INT64_MIN / 4, .mode = plan->mode};
    for (int i = 0; i < plan->setup->speaker_count; i++) {
        place.sharers += !config_is_pinned(&listed[i]);
        if (i == index) place.seat = place.sharers;
    }
    if (config_is_pinned(&listed[index])) place = (seat_place){place.start_frame, SEATS_PINNED, .seat = 1};
    return place;
}

/* Through the server's writers and a speaker's readers, so that every number is rounded as it is for a real one. */
static void take_songs(offline_speaker *self, const config_session *setup, const song_set *songs) {
    score *music = &self->next;
    json_t *own = config_describe_outputs(self->entry, NULL, songs);
    json_t *floor = config_describe_floor(setup, NULL, NULL, 0, songs);
    json_t *points = config_describe_points(setup, NULL, self->entry);
    memset(&music->routes, 0, sizeof music->routes);
    memset(&music->floor, 0, sizeof music->floor);
    failure why;
    const bool is_read =
        wire_read_routing(own, &music->routes, &why) && wire_read_floor(floor, points, &music->floor, &why);
    assert(is_read);
    (void)is_read;
    json_decref(own);
    json_decref(floor);
    json_decref(points);
    self->channels = routing_channel_count(&music->routes);
    for (int i = 0; i < music->routes.output_count; i++)
        if (i % self->share.count != self->share.index) music->routes.outputs[i] = (output_route){0};
    music->standby_count = 0;
    for (const song *const *packed = songs->songs; packed < songs->songs + songs->count; packed++)
        if ((*packed)->shape.scatter_count)
            music->standby[music->standby_count++] =
                (standby_song){&render_library_find((*packed)->shape.cue_bank_id)->packed->shape, true};
    self->songs = *songs;
    self->is_outdated = true;
}

offline_speaker *offline_speaker_new(const session_plan *plan, int index, output_share share, int64_t origin_frame) {
    offline_speaker *self = memory_new(1, sizeof *self);
    self->entry = &plan->setup->speakers[index];
    self->share = share;
    self->origin_frame = origin_frame;
    speaker_settings settings = DEFAULT_SETTINGS;
    wire_read_settings(self->entry->object, &settings, &(failure){0});
    self->shown.trim_ns = 1e6 * settings.trim_ms;
    double levels[SONG_MAX_LAYERS];
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) levels[layer] = FULL_VOLUME;
    score_set_gains(&self->next, plan->volume, settings.volume, levels);
    self->next.seats = (seating){1, {place_of(plan, index)}};
    take_songs(self, plan->setup, &(song_set){0});
    player_init(&self->output, SONG_RATE, self->channels);
    return self;
}

static bool have_same_songs(const song_set *a, const song_set *b) {
    return a->count == b->count && memcmp(a->songs, b->songs, a->count * sizeof(const song *)) == 0;
}

/* Only a switch replaces an entry, and then with another start or arrangement. */
static bool have_same_entries(const timeline *a, const timeline *b) {
    bool is_same = a->count == b->count;
    for (int i = 0; is_same && i < a->count; i++)
        is_same = a->entries[i].start_frame == b->entries[i].start_frame &&
                  a->entries[i].arrangement == b->entries[i].arrangement;
    return is_same;
}

void offline_speaker_prepare(offline_speaker *self, const offline_session *session, int64_t from_frame,
                             int64_t to_frame) {
    if (!have_same_songs(&self->songs, &session->songs)) take_songs(self, session->plan->setup, &session->songs);
    self->next.timeline = session->forecast;
    timeline_shift(&self->next.timeline, -self->origin_frame);
    self->is_outdated |= !have_same_entries(&self->next.timeline, &self->shown.music.timeline);
    const int64_t frame = from_frame - self->origin_frame - llround(timeline_frame_at(self->shown.trim_ns));
    shelf_find_needs(&self->next, frame, (int)(to_frame - from_frame) + OVERRUN_FRAMES, &self->needs);
}

/* A new revision costs a cross-fade, in which everything is mixed twice. */
void offline_speaker_move_on(offline_speaker *self, const segment_pool *pool) {
    shelf *held = &self->shown.held;
    bool is_same = !self->is_outdated && held->count == self->needs.playing_count;
    for (int i = 0; is_same && i < held->count; i++) is_same = shelf_has(held, self->needs.keys[i]);
    if (is_same) return;
    score_copy(&self->shown.music, &self->next);
    held->count = 0;
    for (int i = 0; i < self->needs.playing_count; i++) shelf_add(held, segment_pool_get(pool, self->needs.keys[i]));
    self->shown.revision++;
    self->is_outdated = false;
}

void offline_speaker_play(offline_speaker *self, int64_t frame, float *out, int count) {
    const double frame_ns = 1e9 / SONG_RATE;
    player_render(&self->output, &self->shown, (double)(frame - self->origin_frame) * frame_ns, frame_ns, out, count);
    channel_filters_run(&self->filters, &self->shown.music.routes, SONG_RATE, out, self->channels, count);
}
