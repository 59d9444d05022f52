#include "client/native/effects_download.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "client/native/link.h"
#include "net/fetch.h"
#include "os/log.h"
#include "os/text.h"
#include "song/effects.h"
#include "song/sprites.h"

/* One file, which a server with other effects replaces. */
#define CACHED_FILE "effects" EFFECTS_AUDIO_SUFFIX

static const uint64_t FAILURE_REST_MS = 5000;
static const failure AWAY = {.text = "the server cannot be reached"};

static sound_bank *_Atomic bank;
static effects_index listing;
static fetch_result audio;
static uint64_t resting_until_ms;

static struct {
    hash song_id; /* with `heat`, what was last asked about */
    int heat;
    uint64_t resting_until_ms;
    hash loaded_list, coming_list; /* of the server's answers */
    sprite_loader *loader;
    fetch_result file;
    bool file_is_good;
    sound_bank *_Atomic offered, *_Atomic given_back;
} sprites;

const sound_bank *effects_download_bank(void) { return atomic_load(&bank); }

static void give_up(const failure *why) {
    if (!loop_is_stopping()) log_line("cannot load the sound effects: %s", why->text);
    resting_until_ms = uv_now(uv_default_loop()) + FAILURE_REST_MS;
}

/* Takes over the path. */
static bool get_path(char *path, size_t max_size, void (*done)(fetch_result *, void *)) {
    fetch_request request = {
        .to = {.method = "GET", .path = path}, .max_size = max_size, .connect_ms = DIAL_LONGEST_MS, .done = done};
    const bool is_there = link_route(&request.to);
    if (is_there) fetch_start(request);
    free(path);
    return is_there;
}

static void get(const char *name, const char *suffix, size_t max_size, void (*done)(fetch_result *, void *)) {
    if (!get_path(text_format("effects/%s%s", name, suffix), max_size, done)) give_up(&AWAY);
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
        log_line("cannot save the sound effects to the cache: %s", why.text);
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

/* The race plays on with the sprites that it has. `why` is NULL after a success. */
static void end_sprites(const failure *why) {
    sound_bank *made = sprites.loader ? sprites_end(sprites.loader) : NULL;
    sprites.loader = NULL;
    sprites.resting_until_ms = why ? uv_now(uv_default_loop()) + FAILURE_REST_MS : 0;
    if (why) sprites.song_id = (hash){""};
    if (why && !loop_is_stopping()) log_line("cannot load the race's cues: %s", why->text);
    if (!made) return;
    sprites.loaded_list = sprites.coming_list;
    free(atomic_exchange(&sprites.offered, made));
}

static void get_next_file(void);

static void take_file(void *unused) {
    (void)unused;
    sprites.file_is_good =
        sprites_take(sprites.loader, sprites.file.body.bytes, sprites.file.body.size, &sprites.file.why);
}

static void on_file_taken(void *unused) {
    (void)unused;
    free(sprites.file.body.bytes);
    if (sprites.file_is_good)
        get_next_file();
    else
        end_sprites(&sprites.file.why);
}

static void on_file(fetch_result *result, void *unused) {
    const bool ok = fetch_succeeded(result);
    sprites.file = *result;
    sprites.file_is_good = false;
    if (ok)
        loop_background(take_file, on_file_taken, unused);
    else
        on_file_taken(unused);
}

static void get_next_file(void) {
    char *path = sprites_wanted_path(sprites.loader);
    if (!path)
        end_sprites(NULL);
    else if (!get_path(path, SONG_MAX_MANIFEST_BYTES, on_file))
        end_sprites(&AWAY);
}

/* A server of 0.1.0 has no such list, and then the effects' own sprites play. */
static void on_list(fetch_result *result, void *unused) {
    (void)unused;
    enum { NOT_FOUND = 404 };
    const bool ok = fetch_succeeded(result);
    if (ok) sprites.coming_list = hash_of(result->body.bytes, result->body.size);
    if (result->status == NOT_FOUND || (ok && hash_equal(&sprites.coming_list, &sprites.loaded_list)))
        end_sprites(NULL);
    else if (ok && (sprites.loader =
                        sprites_begin(effects_download_bank(), result->body.bytes, result->body.size, &result->why)))
        get_next_file();
    else
        end_sprites(&result->why);
    free(result->body.bytes);
}

void effects_download_follow(const hash *song_id, int heat) {
    free(atomic_exchange(&sprites.given_back, NULL));
    if (!effects_download_bank() || uv_now(uv_default_loop()) < sprites.resting_until_ms ||
        (hash_equal(song_id, &sprites.song_id) && heat == sprites.heat))
        return;
    sprites.song_id = *song_id;
    sprites.heat = heat;
    sprites.resting_until_ms = UINT64_MAX;
    if (!get_path(text_format("songs/%s/" SPRITES_FILE, song_id->text), SPRITES_MAX_LIST_BYTES, on_list))
        end_sprites(&AWAY);
}

/* Not while the loop has yet to free the last that was given back. */
sound_bank *effects_download_take_sprites(void) {
    return atomic_load(&sprites.given_back) ? NULL : atomic_exchange(&sprites.offered, NULL);
}

void effects_download_give_back(sound_bank *unused) { atomic_store(&sprites.given_back, unused); }

void effects_download_free(void) {
    free(atomic_exchange(&bank, NULL));
    free(atomic_exchange(&sprites.offered, NULL));
    free(atomic_exchange(&sprites.given_back, NULL));
}
