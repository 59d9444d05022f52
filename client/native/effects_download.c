#include "client/native/effects_download.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "client/native/link.h"
#include "net/fetch.h"
#include "os/log.h"
#include "os/text.h"
#include "song/effects.h"

/* One file, which a server with other effects replaces. */
#define CACHED_FILE "effects" EFFECTS_AUDIO_SUFFIX

static const uint64_t FAILURE_REST_MS = 5000;

static sound_bank *_Atomic bank;
static effects_index listing;
static fetch_result audio;
static uint64_t resting_until_ms;

const sound_bank *effects_download_bank(void) { return atomic_load(&bank); }

static void give_up(const failure *why) {
    if (!loop_is_stopping()) log_line("cannot load the sound effects: %s", why->text);
    resting_until_ms = uv_now(uv_default_loop()) + FAILURE_REST_MS;
}

static void get(const char *name, const char *suffix, size_t max_size, void (*done)(fetch_result *, void *)) {
    char *path = text_format("effects/%s%s", name, suffix);
    fetch_request request = {
        .to = {.method = "GET", .path = path}, .max_size = max_size, .connect_ms = DIAL_LONGEST_MS, .done = done};
    if (link_route(&request.to))
        fetch_start(request);
    else
        give_up(&(failure){.text = "the server is away"});
    free(path);
}

static void decode(void *unused) {
    (void)unused;
    atomic_store(&bank, effects_decode(&listing, audio.body.bytes, audio.body.size, &audio.why));
}

static void decode_and_keep(void *unused) {
    decode(unused);
    char *path = files_cache_folder(CACHED_FILE);
    failure why;
    if (effects_download_bank() && !files_write(path, audio.body.bytes, audio.body.size, FILES_CACHE, &why))
        log_line("the sound effects are not being kept: %s", why.text);
    free(path);
}

static void on_decoded(void *unused) {
    (void)unused;
    free(audio.body.bytes);
    if (!effects_download_bank()) give_up(&audio.why);
}

static void on_audio(fetch_result *result, void *unused) {
    const bool ok = fetch_succeeded(result);
    audio = *result;
    if (ok)
        loop_background(decode_and_keep, on_decoded, unused);
    else
        on_decoded(unused);
}

static void decode_cached(void *unused) {
    char *path = files_cache_folder(CACHED_FILE);
    if (files_read(path, EFFECTS_MAX_AUDIO_BYTES, &audio.body, &audio.why)) {
        decode(unused);
        free(audio.body.bytes);
    }
    free(path);
}

static void download_if_missing(void *unused) {
    (void)unused;
    if (!effects_download_bank()) get(listing.audio.text, EFFECTS_AUDIO_SUFFIX, EFFECTS_MAX_AUDIO_BYTES, on_audio);
}

static void on_index(fetch_result *result, void *unused) {
    (void)unused;
    if (fetch_succeeded(result) && effects_parse_index(result->body.bytes, result->body.size, &listing, &result->why))
        loop_background(decode_cached, download_if_missing, NULL);
    else
        give_up(&result->why);
    free(result->body.bytes);
}

void effects_download_start(void) {
    if (uv_now(uv_default_loop()) < resting_until_ms) return;
    resting_until_ms = UINT64_MAX;
    get(EFFECTS_INDEX_FILE, "", EFFECTS_MAX_INDEX_BYTES, on_index);
}

void effects_download_free(void) { free(atomic_exchange(&bank, NULL)); }
