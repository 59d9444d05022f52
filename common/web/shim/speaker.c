/* Drives the follower. Whatever takes the browser is passed on to the `PageDriver` of core.js. */
#include <math.h>
#include <stdlib.h>

#include "net/follower_json.h"
#include "song/song_fields.h"
#include "web/shim/shim.h"

follower page_follower;

static output_status device;
static failure cause; /* which stays empty; see support.c */
static double wait_ms, ticked_ms;

void IMPORT(page_send)(json_t *message);
void IMPORT(page_fetch)(fetch_job *job, json_t *order);
void IMPORT(page_forget_song)(const song_shape *song);
void IMPORT(page_drop)(const char *why);
void IMPORT(page_replace_token)(const char *token);

static output_status check_output(void *unused) {
    (void)unused;
    device.uncertainty_ns = output_uncertainty_ns();
    device.oldest_revision = output_oldest_revision();
    return device;
}

static void report(void *unused, const report_message *figures) {
    (void)unused;
    page_send(follower_json_report(figures));
}

static int frames_to_keep(const fetch_job *job) {
    const segment_key key = job->audio.key;
    return SEGMENT_LEAD_FRAMES + song_segment_frames(song_of_shape(job->song), key.arrangement, key.layer, key.index) +
           SEGMENT_SPARE_FRAMES;
}

/* The `Cut` of decode.js. */
static json_t *describe_cut(fetch_job *job) {
    const song *packed = song_of_shape(job->song);
    const segment_key key = job->audio.key;
    json_t *cut = json_object();
    job->audio.channels = packed->stems[key.arrangement * packed->shape.layer_count + key.layer].channels;
    job->audio.frames = frames_to_keep(job);
    json_object_set_new(cut, "channels", json_integer(job->audio.channels));
    json_object_set_new(cut, "frames", json_integer(job->audio.frames));
    json_object_set_new(cut, "skipFrames", json_integer(packed->guard_frames - SEGMENT_LEAD_FRAMES));
    json_object_set_new(cut, "gainDb", json_real(packed->gain_db));
    return cut;
}

static bool fetch(void *unused, fetch_job *job) {
    (void)unused;
    const hash *name = song_file_of_job(job);
    if (!name || (job->is_manifest && job->is_ahead)) return false; /* a page holds its manifests in memory */
    json_t *order = json_object();
    json_object_set_new(order, "song", json_string(job->song_id.text));
    json_object_set_new(order, "name", json_string(name->text));
    json_object_set_new(order, "isAhead", json_boolean(job->is_ahead));
    json_object_set_new(order, "text", json_string(job->text));
    if (!job->is_manifest) json_object_set_new(order, "cut", describe_cut(job));
    page_fetch(job, order);
    return true;
}

static void free_song(const song_shape *shape) {
    page_forget_song(shape);
    song_free_shape(shape);
}

static void wake(void *unused, double after_ns) {
    (void)unused;
    wait_ms = after_ns / NS_PER_MS;
}

static void drop(void *unused, const char *why) {
    (void)unused;
    page_drop(why);
}

static void replace_token(void *unused, const hash *token) {
    (void)unused;
    page_replace_token(token->text);
}

void EXPORT(speaker_init)(void) {
    static const follower_driver DRIVER = {.check_output = check_output,
                                           .show = output_show,
                                           .report = report,
                                           .fetch = fetch,
                                           .free_song = free_song,
                                           .free_samples = free,
                                           .wake = wake,
                                           .drop = drop,
                                           .replace_token = replace_token,
                                           .applies_gain = true};
    follower_init(&page_follower, &DRIVER, NULL);
}

void EXPORT(speaker_start_over)(bool user_asked) { follower_start_over(&page_follower, user_asked); }

/* `who` has `token`, `pass`, `nonce`, `name` and `mustExist`. */
void EXPORT(speaker_greet)(const json_t *who) {
    const speaker_identity identity = {
        fields_text(who, "token"), fields_text(who, "nonce"),
        fields_text(who, "name"),  .pass = fields_text(who, "pass"),
        .is_phone = true,          .must_exist = json_is_true(json_object_get(who, "mustExist"))};
    page_send(follower_json_hello(&page_follower, &identity));
}

/* False if the connection should end. */
bool EXPORT(speaker_take)(const json_t *message, double now_ms) {
    json_t *answer;
    const bool ok = follower_json_take(&page_follower, message, now_ms * NS_PER_MS, &answer, &cause);
    if (answer) page_send(answer);
    return ok;
}

void EXPORT(speaker_disconnect)(void) { follower_disconnect(&page_follower); }

void EXPORT(speaker_change)(double volume, double trim_ms, bool clicks, double now_ms) {
    follower_change(&page_follower, (own_changes){volume, trim_ms, clicks}, now_ms * NS_PER_MS);
}

/* Call it often. */
void EXPORT(speaker_tick)(bool is_playing, double lead_ms, double frames, int underruns, int device_number,
                          double now_ms) {
    const bool has_changed = device.is_working != is_playing;
    device = (output_status){.is_working = is_playing,
                             .latency_ns = lead_ms * NS_PER_MS,
                             .frames = (int64_t)frames,
                             .underruns = underruns,
                             .device = device_number};
    wait_ms -= now_ms - ticked_ms;
    ticked_ms = now_ms;
    if (has_changed || wait_ms <= 0) follower_update(&page_follower, now_ms * NS_PER_MS);
}

/* Returns what the core knows the song by, or NULL if it cannot be played. */
const song_shape *EXPORT(fetch_take_manifest)(fetch_job *job, json_t *manifest) {
    const song *packed = song_read(manifest, &job->song_id, &cause);
    return job->song = packed ? &packed->shape : NULL;
}

/* Where a segment's samples are to be written, or NULL if there is no room. */
int16_t *EXPORT(fetch_make_room)(fetch_job *job) {
    return job->audio.samples = calloc((size_t)job->audio.channels * job->audio.frames, sizeof(int16_t));
}

void EXPORT(fetch_finish)(fetch_job *job, bool ok, double now_ms) {
    if (job->audio.samples) segment_audio_measure(&job->audio);
    follower_finish_fetch(&page_follower, job, ok, now_ms * NS_PER_MS);
}

const double *EXPORT(speaker_status)(void) {
    const follower *self = &page_follower;
    const double found[] = {self->is_connected,
                            follower_is_ready(self),
                            self->refusal,
                            self->failed_fetches,
                            self->gain,
                            routing_output(&self->sound.music.routes, 0, 2).high_pass_hz,
                            loader_progress(&self->loading)};
    static double results[sizeof found / sizeof *found];
    return memcpy(results, found, sizeof found);
}

/* What it would tell the server now. */
json_t *EXPORT(speaker_describe)(double now_ms) {
    const report_message figures = follower_describe(&page_follower, now_ms * NS_PER_MS);
    return follower_json_report(&figures);
}
