#include "client/native/downloads.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "client/native/cache.h"
#include "client/native/link.h"
#include "net/fetch_urgent.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/segment.h"

static const uint64_t LOG_REST_MS = 30000;

enum { FIRST_TRY_MS = 120 }; /* TCP would wait a second to repeat a lost SYN */

typedef struct {
    fetch_job *job, result; /* the pool works on the copy */
    void (*done)(fetch_job *job, bool ok);
    hash name;
    blob content;
    bool ok;
    int tries;
    failure why;
} download;

static atomic_bool cache_failed;
static uint64_t quiet_until_ms;

bool downloads_are_not_kept(void) { return atomic_load(&cache_failed); }

static size_t max_size(const download *self) {
    return self->result.is_manifest ? SONG_MAX_MANIFEST_BYTES : SONG_MAX_SEGMENT_BYTES;
}

static void finish(void *work) {
    download *self = work;
    const uint64_t now_ms = uv_now(uv_default_loop());
    if (!self->ok && *self->why.text && now_ms >= quiet_until_ms && !loop_is_stopping()) {
        log_line("cannot load %s %s: %s", self->result.is_manifest ? "the song" : "the segment", self->name.text,
                 self->why.text);
        quiet_until_ms = now_ms + LOG_REST_MS;
    }
    free(self->content.bytes);
    *self->job = self->result;
    self->done(self->job, self->ok);
    free(self);
}

static bool use_content(download *self) {
    fetch_job *job = &self->result;
    if (!job->is_manifest)
        return segment_decode(song_of_shape(job->song), job->audio.key, self->content.bytes, self->content.size,
                              &job->audio, &self->why);
    const song *packed = song_parse(self->content.bytes, self->content.size, &self->why);
    job->song = packed ? &packed->shape : NULL;
    return packed;
}

static void use_download(void *work) {
    download *self = work;
    failure why;
    if (!hash_matches(&self->name, self->content.bytes, self->content.size)) {
        failure_set(&self->why, "what the server sent does not match its hash");
        return;
    }
    const bool kept = cache_write(&self->name, &self->content, &why);
    self->ok = self->result.is_ahead ? kept : use_content(self);
    if (atomic_exchange(&cache_failed, !kept) != kept) return;
    if (kept)
        log_line("stems are being saved to the cache again");
    else
        log_line("stems cannot be saved to the cache, so playing them needs the server: %s", why.text);
}

static void download_if_missing(void *work);

static void on_fetched(fetch_result *result, void *work) {
    download *self = work;
    if (!result->reached && self->tries == 1 && !self->result.is_urgent) {
        download_if_missing(self);
        return;
    }
    self->content = result->body;
    if (fetch_succeeded(result)) {
        loop_background(use_download, finish, self);
        return;
    }
    self->why = result->why;
    finish(self);
}

static void use_cached(void *work) {
    download *self = work;
    if (!cache_read(&self->name, max_size(self), &self->content)) return;
    self->ok = self->result.is_ahead || use_content(self);
    if (self->result.is_ahead) cache_mark_used(&self->name);
}

static void download_if_missing(void *work) {
    download *self = work;
    const fetch_job *job = &self->result;
    fetch_request request = {.to = {.method = "GET"}, .user = self, .max_size = max_size(self), .done = on_fetched};
    if (self->ok || self->content.bytes || !link_route(&request.to)) {
        finish(self);
        return;
    }
    char *path = song_path_of_file(&job->song_id, &self->name);
    request.to.path = path;
    request.connect_ms = self->tries++ || job->is_urgent ? DIAL_LONGEST_MS : FIRST_TRY_MS;
    if (job->is_urgent)
        fetch_urgently(request, job->is_manifest ? 1 : FETCH_MAX_PIECES);
    else
        fetch_start(request);
    free(path);
}

/* The fetch ahead will put it in the cache. */
static void use_given(void *work) {
    download *self = work;
    self->ok = hash_matches(&self->name, self->content.bytes, self->content.size) && use_content(self);
}

/* Tells the cache what the scores still need, if that has changed. */
static void protect_cached(const follower *owner) {
    static uint64_t courses[2];
    const score *const scores[] = {&owner->builder.offered, &owner->builder.shown.music};
    const shelf_needs *needs = &owner->loading.needs;
    size_t room = 0, count = 0;
    bool changed = false;
    segment_key key;
    for (int i = 0; i < 2; i++) {
        prefetch_order rest = {0};
        prefetch_order_next(&rest, scores[i], needs, &key);
        changed |= rest.course != courses[i];
        courses[i] = rest.course;
        room += (size_t)rest.remaining + 1 + TIMELINE_MAX_ENTRIES + 1;
    }
    if (!changed) return;
    uint64_t *prefixes = memory_new(room, sizeof *prefixes), song_id = 0;
    for (int i = 0; i < 2; i++)
        for (prefetch_order rest = {0}; prefetch_order_next(&rest, scores[i], needs, &key);) {
            const song *packed = song_of_shape(song_list_find(&owner->songs, key.song_id)->song);
            const hash *name = song_segment(packed, key.arrangement, key.layer, key.index);
            if (key.song_id != song_id) prefixes[count++] = song_id = key.song_id;
            if (name) prefixes[count++] = hash_prefix(name);
        }
    cache_protect(prefixes, count);
}

bool downloads_start(const follower *owner, fetch_job *job, void (*done)(fetch_job *job, bool ok)) {
    const hash *name = song_file_of_job(job);
    if (!name) return false;
    protect_cached(owner);
    download *self = memory_new(1, sizeof *self);
    *self = (download){job, *job, done, .name = *name};
    if (job->text) {
        self->content = (blob){text_format("%s", job->text), strlen(job->text)};
        loop_background(use_given, finish, self);
    } else {
        loop_background(use_cached, download_if_missing, self);
    }
    return true;
}
