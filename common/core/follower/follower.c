#include "core/follower/follower.h"

#include <math.h>

/* The scene builder must look ahead this often. */
static const double LONGEST_WAIT_NS = 1e9;
static const double SONG_RETRY_NS = 0.5e9;

const char FOLLOWER_MISFIT[] = "an entry of its timeline does not fit the song";

static loader_context context_of(follower *self) {
    return (loader_context){self->driver, &self->builder, &self->songs, &self->probes};
}

static output_status check_output(const follower *self) { return self->driver.calls->check_output(self->driver.user); }

void follower_init(follower *self, const follower_driver *calls, void *user) {
    memset(self, 0, sizeof *self);
    self->driver = (driver_handle){calls, user};
    self->own = (own_changes){NAN, NAN, false};
    self->sound.settings = DEFAULT_SETTINGS;
    prober_init(&self->probes, calls->has_udp);
}

void follower_free(follower *self) {
    shelf_clear(&self->builder.leaving, self->driver.calls->free_samples);
    shelf_clear(&self->builder.shown.held, self->driver.calls->free_samples);
    song_list_prune(&self->songs, self->driver, NULL);
}

bool follower_is_ready(const follower *self) {
    return self->builder.shown_epoch && !song_list_lacks_song(&self->builder.shown.music.timeline) &&
           loader_is_ready(&self->loading, &self->builder) && check_output(self).is_working;
}

double follower_uncertainty_ns(const follower *self, double now_ns) {
    return hypot(clock_sync_uncertainty_ns(&self->probes.clock, now_ns), check_output(self).uncertainty_ns);
}

report_message follower_describe(follower *self, double now_ns) {
    const clock_sync *clock = &self->probes.clock;
    const song_shape *coming = self->builder.shown.music.coming;
    report_message report = {.is_ready = follower_is_ready(self),
                             .output = check_output(self),
                             .has_clock = clock->fit.solved,
                             .best_offset_us = exchange_offset_ns(&clock->latest_best) / 1e3,
                             .best_round_trip_us = exchange_round_trip_ns(&clock->latest_best) / 1e3,
                             .offset_us = clock_map_offset_ns(&clock->fit.map, clock->latest_best.sent_ns) / 1e3,
                             .drift_ppm = clock->fit.map.drift * 1e6,
                             .uncertainty_us = follower_uncertainty_ns(self, now_ns) / 1e3};
    report.is_unsure = report.is_ready && report.uncertainty_us * 1e3 > SYNC_UNSURE_NS;
    report.lead_ms = (report.output.latency_ns + clock->slow_round_trip_ns) / 1e6;
    report.has_shift = scene_builder_epoch_shift(&self->builder, clock, &report.shift_frames);
    if (coming && loader_has_fetched_all(&self->loading, context_of(self)))
        report.fetched = &song_list_find(&self->songs, coming->id)->song_id;
    return report;
}

/* What the server should not wait a whole interval to hear. */
static bool has_news(const follower *self) {
    return (!self->reported_ready && follower_is_ready(self)) ||
           check_output(self).is_working != self->reported_working ||
           (!self->reported_shift && scene_builder_epoch_shift(&self->builder, &self->probes.clock, &(int64_t){0}));
}

static double report_due_ns(const follower *self) {
    return self->is_connected ? self->reported_ns + self->report_ms * 1e6 : INFINITY;
}

static void report_if_due(follower *self, double now_ns) {
    if (!self->is_connected || (now_ns < report_due_ns(self) && !has_news(self))) return;
    const report_message report = follower_describe(self, now_ns);
    self->reported_ns = now_ns;
    self->reported_ready = report.is_ready;
    self->reported_working = report.output.is_working;
    self->reported_shift = report.has_shift;
    self->driver.calls->report(self->driver.user, &report);
}

static void show(follower *self, bool clock_changed) {
    if (!clock_changed && self->builder.shown.revision == self->shown_revision) return;
    self->shown_revision = self->builder.shown.revision;
    self->driver.calls->show(self->driver.user, &self->builder.shown);
}

/* NULL while its manifest is being fetched. */
static const song_shape *need_song(follower *self, const hash *id, double now_ns) {
    const song_shape *song = song_list_need(&self->songs, self->driver, id, NULL, now_ns);
    self->lacks_manifest |= !song;
    return song;
}

/* These wait until the speaker has sounded, so that they do not delay it. */
static void find_later_songs(follower *self, const state_sound *sound, score *music, double now_ns) {
    if (music->standby_count && !self->loading.has_been_ready) self->lacks_manifest = true;
    for (int i = 0; self->loading.has_been_ready && i < music->standby_count; i++)
        music->standby[i].song = need_song(self, &sound->standby_ids[i], now_ns);
}

/* With the songs that are there; the others are fetched. False if an entry does not fit its song. */
static bool make_score(follower *self, const state_sound *sound, score *music, double now_ns) {
    memcpy(music, &sound->music, sizeof *music);
    self->lacks_manifest = false;
    for (int i = 0; i < music->timeline.count + music->over.scene_count; i++) {
        const int scene_index = i - music->timeline.count;
        timeline_entry *entry = scene_index < 0 ? &music->timeline.entries[i] : &music->over.scenes[scene_index].entry;
        entry->song =
            need_song(self, scene_index < 0 ? &sound->song_ids[i] : &sound->scene_song_ids[scene_index], now_ns);
        if (!timeline_entry_is_valid(entry)) return false;
    }
    if (*sound->coming_id.text) music->coming = need_song(self, &sound->coming_id, now_ns);
    find_later_songs(self, sound, music, now_ns);
    const double volume = sound->settings.muted     ? 0
                          : isnan(self->own.volume) ? sound->settings.volume
                                                    : self->own.volume;
    self->gain = score_gain_of_volume(sound->master_volume) * score_gain_of_volume(volume);
    if (self->driver.calls->applies_gain)
        score_set_gains(music, FULL_VOLUME, FULL_VOLUME, sound->levels);
    else
        score_set_gains(music, sound->master_volume, volume, sound->levels);
    music->signal_gain = score_gain_of_volume(sound->ceiling);
    music->side = sound->settings.side;
    music->clicks = self->own.clicks;
    return true;
}

/* Likewise. It does not run until all its songs are there. */
static bool make_playlist(follower *self, const state_playlist *told, state_playlist *made, double now_ns) {
    bool has_song = false, has_all = true;
    memcpy(made, told, sizeof *made);
    for (int i = 0; i < told->list.count; i++) {
        if (!told->song_of[i]) continue;
        const song_shape *song = made->items[i].song = need_song(self, &told->song_ids[told->song_of[i] - 1], now_ns);
        if (song && told->items[i].arrangement >= song->arrangement_count) return false;
        has_song = true;
        has_all &= song != NULL;
    }
    if (!has_song || !has_all) made->list.next_frame = 0;
    return true;
}

static bool offer(follower *self, const state_sound *sound, double now_ns) {
    score music;
    state_playlist rest;
    if (!make_score(self, sound, &music, now_ns) || !make_playlist(self, &sound->rest, &rest, now_ns)) return false;
    const double trim_ms = isnan(self->own.trim_ms) ? sound->settings.trim_ms : self->own.trim_ms;
    const double trim_ns = 1e6 * fmin(fmax(trim_ms, -PLAYER_MAX_TRIM_MS), PLAYER_MAX_TRIM_MS);
    /* An offer costs a cross-fade, and a phone its queue, which most states give no cause for. */
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): padding that differs costs only that
    const bool is_same =
        memcmp(&music, &self->offered, sizeof music) == 0 && memcmp(&rest, &self->offered_rest, sizeof rest) == 0;
    // NOLINTEND(bugprone-suspicious-memory-comparison)
    if (is_same && sound->epoch == self->builder.offered_epoch && trim_ns == self->builder.offered_trim_ns) return true;
    memcpy(&self->offered, &music, sizeof music);
    memcpy(&self->offered_rest, &rest, sizeof rest);
    rest.list.items = rest.items;
    scene_builder_offer(&self->builder, sound->epoch, &music, &rest.list, trim_ns);
    return true;
}

static void offer_again(follower *self, double now_ns) {
    if (!self->has_sound || offer(self, &self->sound, now_ns)) return;
    self->has_sound = false; /* or it would cost the next connection too */
    self->driver.calls->drop(self->driver.user, FOLLOWER_MISFIT);
}

static bool lacks_song(const follower *self) { return self->has_sound && self->lacks_manifest; }

void follower_update(follower *self, double now_ns) {
    if (lacks_song(self)) offer_again(self, now_ns);
    const bool clock_changed = scene_builder_update(&self->builder, &self->probes.clock);
    const double loader_due_ns = loader_update(&self->loading, context_of(self), now_ns);
    show(self, clock_changed);
    report_if_due(self, now_ns);
    const double wait_ns = fmin(loader_due_ns, report_due_ns(self)) - now_ns;
    self->driver.calls->wake(self->driver.user, fmin(wait_ns, lacks_song(self) ? SONG_RETRY_NS : LONGEST_WAIT_NS));
}

void follower_take_clock(follower *self, double now_ns) {
    if (!self->builder.shown_epoch || self->builder.offer_waiting) {
        follower_update(self, now_ns);
    } else {
        show(self, scene_builder_update(&self->builder, &self->probes.clock));
        report_if_due(self, now_ns);
    }
    if (self->probes.is_running && prober_has_lost_server(&self->probes, now_ns))
        self->driver.calls->drop(self->driver.user, "it has stopped answering");
}

bool follower_take_state(follower *self, const state_message *state, double now_ns) {
    if (*state->new_token.text && !self->took_token && self->driver.calls->replace_token) {
        self->took_token = true; /* once on a connection, since each is written to the disk */
        self->driver.calls->replace_token(self->driver.user, &state->new_token);
    }
    if (state->manifest && !self->is_connected)
        song_list_need(&self->songs, self->driver, &state->manifest_id, state->manifest, now_ns);
    if (state->has_timeline) {
        if (!offer(self, &state->sound, now_ns)) return false;
        memcpy(&self->sound, &state->sound, sizeof self->sound);
        self->has_sound = true;
    }
    if (!self->is_connected) {
        self->reported_ns = now_ns;
        self->reported_working = check_output(self).is_working;
    }
    self->is_connected = true;
    self->was_asked_to_join = false;
    self->refusal = REFUSAL_NONE;
    self->report_ms = state->report_ms;
    self->is_closed = state->is_closed;
    prober_follow(&self->probes, state->sound.epoch, state->probes, now_ns);
    follower_update(self, now_ns);
    return true;
}

void follower_disconnect(follower *self) {
    self->is_connected = self->took_token = self->reported_ready = self->reported_shift = false;
    prober_stop(&self->probes);
}

static void fall_silent(follower *self) {
    follower_disconnect(self);
    prober_init(&self->probes, self->probes.has_udp);
    scene_builder_fall_silent(&self->builder);
    self->has_sound = false;
    self->loading.has_been_ready = false;
    show(self, false);
}

void follower_start_over(follower *self, bool user_asked) {
    fall_silent(self);
    self->refusal = REFUSAL_NONE;
    self->was_asked_to_join |= user_asked;
}

void follower_take_refusal(follower *self, refusal_kind kind) {
    self->refusal = kind;
    if (kind == REFUSAL_NO_SEAT || kind == REFUSAL_FINAL) fall_silent(self);
}

void follower_finish_fetch(follower *self, fetch_job *job, bool ok, double now_ns) {
    job->is_running = false;
    if (!job->is_ahead) self->failed_fetches = ok ? 0 : self->failed_fetches + 1;
    if (job->is_manifest && !job->is_ahead)
        song_list_finish(job, ok, now_ns);
    else
        loader_finish(&self->loading, context_of(self), job, ok, now_ns);
    follower_update(self, now_ns);
}

void follower_change(follower *self, own_changes own, double now_ns) {
    self->own = own;
    offer_again(self, now_ns);
    follower_update(self, now_ns);
}
