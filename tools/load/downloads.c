#include "tools/load/downloads.h"

#include "os/memory.h"
#include "os/text.h"
#include "song/song.h"

enum { PAGE_FILES_AT_ONCE = 3 };

typedef struct {
    guest *owner;
    fetch_job *job;
} download;

/* The whole crowd shares each song, and never frees it. */
static song **songs;
static int song_count;

/* Takes over `name`, which is below the session's address. */
static void get(guest *self, char *name, const channel_events *events, void *owner) {
    char *path = text_format("%ss/%s/%s", self->all->server.root, self->all->server.session, name);
    channel_open(&self->ends, path, events, owner);
    free(path);
    free(name);
}

static bool count(guest *self, const blob *body) {
    self->tally.failures += !body;
    self->tally.downloaded_bytes += body ? body->size : 0;
    return body;
}

static void on_page_file(void *owner, const blob *body) {
    guest *self = owner;
    count(self, body);
    self->pages_left--;
    if (downloads_have_page(self)) guest_connect(self);
}

bool downloads_have_page(guest *self) {
    static const channel_events EVENTS = {.closed = on_page_file};
    const int total = self->all->page_count;
    while (self->pages_asked < total && self->pages_asked - (total - self->pages_left) < PAGE_FILES_AT_ONCE)
        get(self, text_format("%s", self->all->page_paths[self->pages_asked++]), &EVENTS, self);
    return !self->pages_left;
}

static bool take_manifest(fetch_job *job, const char *bytes, size_t size) {
    for (int i = 0; i < song_count && !job->song; i++)
        if (hash_equal(&songs[i]->id, &job->song_id)) job->song = &songs[i]->shape;
    song *packed = job->song ? NULL : song_parse(bytes, size, &(failure){0});
    if (packed) {
        songs = memory_resize(songs, song_count + 1, sizeof(song *));
        songs[song_count++] = packed;
        job->song = &packed->shape;
    }
    return job->song;
}

static void on_file(void *owner, const blob *body) {
    const download done = *(download *)owner;
    guest *self = done.owner;
    free(owner);
    const bool ok = count(self, body) && (!done.job->is_manifest || take_manifest(done.job, body->bytes, body->size));
    if (ok) {
        self->fetched = memory_resize(self->fetched, self->fetched_count + 1, sizeof *self->fetched);
        self->fetched[self->fetched_count++] = *song_file_of_job(done.job);
    }
    guest_finish_fetch(self, done.job, ok);
}

static bool is_cached(const guest *self, const hash *name) {
    for (int i = 0; i < self->fetched_count; i++)
        if (strcmp(self->fetched[i].text, name->text) == 0) return true;
    return self->all->have_stems;
}

bool downloads_start(void *user, fetch_job *job) {
    static const channel_events EVENTS = {.closed = on_file};
    guest *self = user;
    const hash *name = song_file_of_job(job);
    if (job->is_manifest ? job->is_ahead || (job->text && take_manifest(job, job->text, strlen(job->text)))
                         : !name || is_cached(self, name))
        return false;
    download *started = memory_new(1, sizeof *started);
    *started = (download){self, job};
    get(self, song_path_of_file(&job->song_id, name), &EVENTS, started);
    return true;
}
