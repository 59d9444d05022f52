#include "server/library/room_imports.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/wait.h>
#include <unistd.h>

#include "net/loop.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/library/room_packer.h"
#include "server/library/room_songs.h"
#include "json/fields.h"
#include "json/json_text.h"

/* Those that run share the cores, so a long one holds up no short one. One address cannot take every place. */
enum { MAX_RUNNING = 4, MAX_RUNNING_PER_NETWORK = 2 };
enum { MAX_LINE_BYTES = 8192, MAX_CAUSES = 20 };

typedef struct room_import {
    TAILQ_ENTRY(room_import) by_age;
    char room[SESSION_MAX_NAME_BYTES + 1];
    hash network;
    int number; /* how many the room has begun */
    enum { WAITING, RUNNING, TIDYING, OVER } state;
    char *folder, *source, *label;
    double reserved_bytes;

    pid_t child; /* 0 once it has ended */
    int output;  /* -1 once it is closed */
    char *unread;
    size_t unread_size;
    bool is_cancelled;

    json_t *storing; /* the packer's line about the song that is being stored, or NULL */
    room_song *stored;
    bool has_news;

    json_t *progress, *causes;
    hash song_id; /* of the first song that came of it; empty if none did */
} room_import;

static TAILQ_HEAD(, room_import) imports = TAILQ_HEAD_INITIALIZER(imports);
static int running_count;

static room_import *find(const char *room) {
    room_import *self;
    TAILQ_FOREACH(self, &imports, by_age) if (strcmp(self->room, room) == 0) return self;
    return NULL;
}

bool room_imports_is_busy(const char *room) {
    const room_import *self = find(room);
    return self && self->state != OVER;
}

static void forget(room_import *self) {
    TAILQ_REMOVE(&imports, self, by_age);
    json_decref(self->progress);
    json_decref(self->causes);
    free(self->unread);
    free(self->folder);
    free(self->source);
    free(self->label);
    free(self);
}

void room_imports_add(const room_upload *upload) {
    room_import *last = find(upload->room), *self = memory_new(1, sizeof *self);
    char *folder = room_songs_work_folder(&upload->work_id);
    *self = (room_import){.network = upload->network,
                          .number = last ? last->number + 1 : 1,
                          .folder = folder,
                          .source = text_format("%s/%s", folder, upload->source),
                          .label = text_format("%s", upload->label),
                          .reserved_bytes = upload->reserved_bytes,
                          .output = -1,
                          .progress = json_pack("{ss sf sn}", "stage", "waiting", "share", 0.0, "seconds_left"),
                          .causes = json_array()};
    snprintf(self->room, sizeof self->room, "%s", upload->room);
    if (last) forget(last);
    TAILQ_INSERT_TAIL(&imports, self, by_age);
}

static void add_cause(room_import *self, const char *cause) {
    if (json_array_size(self->causes) < MAX_CAUSES) json_array_append_new(self->causes, json_text_line("%s", cause));
}

static void reserve(room_import *self, double bytes) {
    room_songs_reserve(bytes - self->reserved_bytes);
    self->reserved_bytes = bytes;
}

static void store_song(void *job) {
    room_import *self = job;
    char *folder = text_format("%s/%s", self->folder, fields_text(self->storing, "folder"));
    self->stored = room_songs_store(folder, self->room, fields_number_or_0(self->storing, "bytes"));
    free(folder);
}

static void on_stored(void *job) {
    room_import *self = job;
    reserve(self, 0);
    json_decref(self->storing);
    self->storing = NULL;
    if (!self->stored) {
        add_cause(self, "the server could not store the song");
        return;
    }
    room_songs_add(self->stored);
    self->has_news = true;
    if (!*self->song_id.text) self->song_id = self->stored->imported.packed->id;
}

/* Other rooms may have taken the space since the packer began. */
static bool check_song(const room_import *self, const json_t *line, failure *why) {
    const int count = room_songs_count(self->room);
    for (int i = 0; i < count; i++)
        if (strcmp(room_songs_at(self->room, i)->content_id.text, fields_text(line, "id")) == 0)
            return FAIL(why, "the room has %s already", fields_text(line, "title"));
    if (count == ROOM_MAX_SONGS) return FAIL(why, "the room has its limit of %d songs", ROOM_MAX_SONGS);
    return room_songs_check_fit(self->room, fields_text(line, "title"), fields_number_or_0(line, "bytes"), why);
}

static void take_line(room_import *self, json_t *line) {
    failure why;
    if (json_object_get(line, "cause")) add_cause(self, fields_text(line, "cause"));
    if (json_object_get(line, "stage")) json_object_update(self->progress, line);
    if (!json_object_get(line, "folder")) return;
    reserve(self, 0); /* its songs take the upload's place */
    if (!check_song(self, line, &why)) {
        add_cause(self, why.text);
        return;
    }
    reserve(self, fields_number_or_0(line, "bytes"));
    self->storing = json_incref(line);
    loop_background(store_song, on_stored, self);
}

static void close_output(room_import *self) {
    if (self->output >= 0) close(self->output);
    self->output = -1;
}

/* Until there is no more for now, or a song has to be stored first. */
static void read_lines(room_import *self) {
    while (self->output >= 0 && !self->storing) {
        const char *end = memchr(self->unread, '\n', self->unread_size);
        if (end) {
            json_t *line = json_loadb(self->unread, end - self->unread, 0, NULL);
            self->unread_size -= end + 1 - self->unread;
            memmove(self->unread, end + 1, self->unread_size);
            take_line(self, line);
            json_decref(line);
            continue;
        }
        const ssize_t got = read(self->output, self->unread + self->unread_size, MAX_LINE_BYTES - self->unread_size);
        if (got < 0 && (errno == EAGAIN || errno == EINTR)) return;
        if (got <= 0) close_output(self);
        if (got > 0) self->unread_size += got;
    }
}

static bool has_turn(const room_import *self) {
    const room_import *other;
    int of_network = 0;
    if (running_count == MAX_RUNNING) return false;
    TAILQ_FOREACH(other, &imports, by_age) {
        of_network += other->state == RUNNING && hash_equal(&other->network, &self->network);
    }
    return of_network < MAX_RUNNING_PER_NETWORK;
}

static void begin(room_import *self) {
    room_songs_reserve(-self->reserved_bytes);
    const room_packer_order order = {self->folder, self->source, self->label, room_songs_left_bytes(self->room)};
    room_songs_reserve(self->reserved_bytes);
    self->state = RUNNING;
    running_count++;
    self->unread = memory_new(MAX_LINE_BYTES, 1);
    json_object_set_new(self->progress, "stage", json_string("reading"));
    self->output = room_packer_start(&order, &self->child);
    if (self->output >= 0) return;
    failure why;
    failure_set(&why, "the import cannot be started: %s", strerror(errno));
    add_cause(self, why.text);
}

static void remove_work(void *job) { files_remove_tree(((room_import *)job)->folder); }

static void on_tidied(void *job) {
    room_import *self = job;
    reserve(self, 0);
    free(self->unread);
    self->unread = NULL;
    self->state = OVER;
}

static void advance(room_import *self) {
    if (self->state == WAITING && !self->is_cancelled && has_turn(self)) begin(self);
    if (self->state != RUNNING && !(self->state == WAITING && self->is_cancelled)) return;
    read_lines(self);
    if (self->output < 0 && self->child && waitpid(self->child, NULL, WNOHANG) != 0) self->child = 0;
    if (self->child || self->storing) return;
    running_count -= self->state == RUNNING;
    self->state = TIDYING;
    loop_background(remove_work, on_tidied, self);
}

static void cancel(room_import *self) {
    self->is_cancelled |= self->state != OVER;
    close_output(self);
}

void room_imports_cancel(const char *room) {
    room_import *self = find(room);
    if (self) cancel(self);
}

void room_imports_tick(bool (*exists)(const char *room), void (*on_songs)(const char *room)) {
    for (room_import *self = TAILQ_FIRST(&imports), *next; self; self = next) {
        next = TAILQ_NEXT(self, by_age);
        const bool has_room = exists(self->room);
        if (!has_room) cancel(self);
        if (has_room && self->has_news) on_songs(self->room);
        self->has_news = false;
        advance(self);
        if (!has_room && self->state == OVER) forget(self);
    }
}

json_t *room_imports_status(const char *room) {
    const room_import *self = find(room);
    if (!self) return json_pack("{si ss}", "number", 0, "state", "none");
    if (self->state != OVER) {
        json_t *status = json_pack("{si ss}", "number", self->number, "state", "running");
        json_object_update(status, self->progress);
        return status;
    }
    if (*self->song_id.text)
        return json_pack("{si ss ss sO}", "number", self->number, "state", "done", "song", self->song_id.text,
                         "left_out", self->causes);
    const char *cause =
        self->is_cancelled ? "the import was cancelled" : json_string_value(json_array_get(self->causes, 0));
    return json_pack("{si ss ss}", "number", self->number, "state", "failed", "cause",
                     cause ? cause : "the import ended with no result");
}

void room_imports_close(void) {
    room_import *self;
    TAILQ_FOREACH(self, &imports, by_age) close_output(self);
    while ((self = TAILQ_FIRST(&imports))) {
        if (self->child) waitpid(self->child, NULL, 0);
        files_remove_tree(self->folder);
        forget(self);
    }
}
