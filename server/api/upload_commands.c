/* An upload comes a piece at a time, and each piece is answered once it is on the disk. So memory stays small, the
 * loop never writes, and no proxy need accept a large body. The library and each room have one upload at a time, and
 * a new one ends their last if it is unfinished. */
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>

#include "net/loop.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/api/api.h"
#include "server/api/handlers.h"
#include "server/library/folder_size.h"
#include "server/library/room_imports.h"
#include "server/library/room_songs.h"
#include "server/library/song_job.h"
#include "server/library/song_record.h"
#include "server/library/song_store.h"
#include "server/rooms/rooms.h"

enum { MAX_PATH_BYTES = 1024 };

static const double GB = 1e9;
static const frame_time LONGEST_IDLE = SECONDS(120); /* of a room's upload, which holds space that all rooms share */

typedef struct upload {
    LIST_ENTRY(upload) among_open;
    bool is_open;
    char room[SESSION_MAX_NAME_BYTES + 1]; /* empty for the library's */
    double reserved_bytes;                 /* of the room's quota */
    frame_time used_at;

    hash id, key;
    char *folder;
    char name[SONG_MAX_NAME_BYTES + 1];
    char file[SONG_MAX_NAME_BYTES + MAX_PATH_BYTES + 2]; /* the latest, from the upload's folder on */
    int file_count;
    double bytes_left;

    bool is_writing, starts_file; /* and then: */
    http_request *request;
    blob piece;
    bool written;
    failure why;
} upload;

/* In a room's work folder, apart from what its import makes there. */
#define ROOM_FILES "upload"

static LIST_HEAD(, upload) open_uploads;

static upload *find_open(const api_call *call) {
    upload *self;
    LIST_FOREACH(self, &open_uploads, among_open)
    if (strcmp(self->room, call->room ? call->room : "") == 0) return self;
    return NULL;
}

static void close_upload(upload *self) {
    if (self->is_open) LIST_REMOVE(self, among_open);
    self->is_open = false;
}

static void free_upload(void *job) {
    free(((upload *)job)->folder);
    free(job);
}

static void remove_files(void *job) { files_remove_tree(((upload *)job)->folder); }

static void discard(upload *self) {
    if (!self) return;
    close_upload(self);
    room_songs_reserve(-self->reserved_bytes);
    self->reserved_bytes = 0;
    if (!self->is_writing) loop_background(remove_files, free_upload, self);
}

void api_drop_idle_uploads(frame_time now) {
    for (upload *self = LIST_FIRST(&open_uploads), *next; self; self = next) {
        next = LIST_NEXT(self, among_open);
        if (*self->room && (!rooms_find(self->room) || now > self->used_at + LONGEST_IDLE)) discard(self);
    }
}

/* False after failing the call, if a room's upload cannot be that much larger. */
static bool reserve(api_call *call, upload *self, double more_bytes) {
    if (!call->room) return true;
    room_songs_reserve(-self->reserved_bytes);
    const bool fits = room_songs_check_fit(call->room, "the upload", self->reserved_bytes + more_bytes, &call->why);
    if (fits) self->reserved_bytes += more_bytes;
    room_songs_reserve(self->reserved_bytes);
    return fits;
}

/* Whether it stays inside the folder that it is put under. */
static bool is_plain_path(const char *path) {
    char *padded = text_format("/%s/", path);
    const bool is_plain = !strstr(padded, "//") && !strstr(padded, "/../") && !strstr(padded, "/./");
    free(padded);
    return is_plain && strlen(path) <= MAX_PATH_BYTES && !text_has_controls(path);
}

static bool read_key(api_call *call, upload *self) {
    self->key = self->id;
    if (!json_object_get(call->body, "replaces")) return true;
    if (call->room) return FAIL(&call->why, "a room's songs have no versions; remove the old one instead");
    hash id;
    const library_entry *old = hash_parse(fields_text(call->body, "replaces"), &id) ? library_find_entry(&id) : NULL;
    if (!old || !library_is_upload(&old->source))
        return FAIL(&call->why, "\"replaces\" must be the id of an uploaded song");
    self->key = old->source.key;
    return true;
}

json_t *api_begin_upload(api_call *call) {
    if (call->room && room_songs_quota().each_bytes == 0)
        return REFUSE(call, "uploads_off", "this server lets no room upload songs; it needs --room-quota");
    upload begun = {.is_open = true, .used_at = call->now, .id = hash_random()};
    const char *name = fields_text(call->body, "name");
    if (!is_plain_path(name) || strchr(name, '/') || strlen(name) > SONG_MAX_NAME_BYTES)
        return REFUSE(call, NULL, "\"name\" must be a file's or a folder's name, of 1 to %d bytes",
                      SONG_MAX_NAME_BYTES);
    if (!fields_number(call->body, "bytes", 0, IMPORT_MAX_GB * GB, &begun.bytes_left, &call->why))
        return REFUSE(call, NULL, "\"bytes\" must be a number; an upload may be up to %d GB", IMPORT_MAX_GB);
    if (!read_key(call, &begun) || (call->room && !api_check_no_import(call))) return NULL;
    discard(find_open(call)); /* first, since an abandoned one takes up room */
    if (!reserve(call, &begun, ceil(begun.bytes_left))) return NULL;
    if (begun.bytes_left > song_store_free_bytes()) {
        room_songs_reserve(-begun.reserved_bytes);
        return REFUSE(call, "disk_full", "the upload is %.3g GB, and the server's disk has %.3g GB free",
                      begun.bytes_left / GB, song_store_free_bytes() / GB);
    }
    snprintf(begun.name, sizeof begun.name, "%s", name);
    snprintf(begun.room, sizeof begun.room, "%s", call->room ? call->room : "");
    begun.folder = call->room ? room_songs_work_folder(&begun.id) : song_store_upload_path(begun.id.text, "");
    upload *self = memory_new(1, sizeof *self);
    *self = begun;
    LIST_INSERT_HEAD(&open_uploads, self, among_open);
    return json_pack("{ss}", "id", self->id.text);
}

/* NULL after failing the call. */
static upload *find_upload(api_call *call) {
    upload *self = find_open(call);
    if (self && strcmp(call->path.names[0], self->id.text) == 0) return self;
    failure_set_as(&call->why, "not_found", "there is no such upload; it may have given way to a newer one");
    return NULL;
}

static bool check_order(api_call *call, const upload *self, bool is_right, const char *cause) {
    return (is_right && !self->is_writing) || FAIL_AS(&call->why, "upload_out_of_order", "%s",
                                                      is_right ? "the piece before is still being written" : cause);
}

static bool append(const char *path, bool creates, blob piece) {
    FILE *file = fopen(path, creates ? "wxe" : "ae");
    const bool ok = file && (!piece.size || fwrite(piece.bytes, 1, piece.size, file) == piece.size);
    return file && fclose(file) == 0 && ok;
}

static void write_piece(void *job) {
    upload *self = job;
    char *path = text_format("%s%s%s", self->folder, *self->room ? "/" ROOM_FILES "/" : "", self->file),
         *copy = text_format("%s", path);
    self->written = (!self->starts_file || files_make_folder(dirname(copy), &self->why)) &&
                    (append(path, self->starts_file, self->piece) ||
                     FAIL(&self->why, "%.900s cannot be stored: %s", self->file, strerror(errno)));
    if (!self->written && *self->room)
        failure_set(&self->why, "%.900s cannot be stored: %s", self->file, strerror(errno));
    if (!self->written) song_store_hide_paths(&self->why);
    free(self->piece.bytes);
    free(copy);
    free(path);
}

static void finish_piece(void *job) {
    upload *self = job;
    http_request *request = http_resume(&self->request);
    self->is_writing = false;
    if (request && self->written)
        http_send_json(request, HTTP_OK, json_object());
    else if (request)
        http_send_error(request, "disk_full", "%s", self->why.text);
    if (!self->written || !self->is_open) discard(self);
}

static json_t *write_later(api_call *call, upload *self, bool starts_file, blob piece) {
    self->used_at = call->now;
    self->is_writing = true;
    self->starts_file = starts_file;
    self->piece = piece;
    http_wait(call->request, &self->request);
    loop_background(write_piece, finish_piece, self);
    return json_null();
}

/* The most that a file takes beyond its bytes: the rest of its last block, and one for each of its folders. */
static double count_blocks(const char *path) {
    double blocks = 1;
    for (; *path; path++) blocks += *path == '/';
    return blocks;
}

json_t *api_add_upload_file(api_call *call) {
    upload *self = find_upload(call);
    if (!self) return NULL;
    const char *path = fields_text(call->body, "path");
    if (!is_plain_path(path))
        return REFUSE(call, NULL, "\"path\" must lead to a file inside the upload, in up to %d bytes", MAX_PATH_BYTES);
    if (self->is_writing || self->file_count == IMPORT_MAX_FILES)
        return REFUSE(call, NULL, "an upload takes one file at a time, and up to %d", IMPORT_MAX_FILES);
    if (!reserve(call, self, count_blocks(path) * DISK_BLOCK_BYTES)) return NULL;
    snprintf(self->file, sizeof self->file, "%s/%s", self->name, path);
    self->file_count++;
    return write_later(call, self, true, (blob){0});
}

json_t *api_add_upload_bytes(api_call *call) {
    const blob piece = call->request->body.content;
    upload *self = find_upload(call);
    if (!self || !check_order(call, self, self->file_count, "name a file first") ||
        !check_order(call, self, (double)piece.size <= self->bytes_left, "that is more than the upload was to hold"))
        return NULL;
    call->request->body = (inbox){0};
    self->bytes_left -= (double)piece.size;
    return write_later(call, self, false, piece);
}

static void import_into_library(const upload *self, const char *source) {
    const library_entry *replaced = library_find_key(&self->key);
    json_t *record = song_store_copy_record(&self->key);
    song_store_note_arrival(record);
    if (replaced) song_record_remember(record, true);
    json_object_del(record, "member");
    json_object_del(record, "whole");
    json_object_update_new(record,
                           json_pack("{ss ss ss}", "upload", self->id.text, "name", self->name, "source", source));
    if (!replaced) json_object_set_new(record, "added", json_integer(time(NULL)));
    song_job_start((library_source){self->key, song_store_upload_path(self->id.text, source), record}, NULL);
}

static void import_into_room(const upload *self, const char *source) {
    char *within = text_format(ROOM_FILES "/%s", source);
    room_imports_add(&(room_upload){self->room, rooms_find(self->room)->network, self->id, within, self->name,
                                    self->reserved_bytes});
    free(within);
}

json_t *api_import_upload(api_call *call) {
    upload *self = find_upload(call);
    if (!self || !check_order(call, self, self->file_count && self->bytes_left == 0, "the upload is not all there") ||
        !api_check_no_import(call))
        return NULL;
    /* A lone file is the song itself, as an archive has to be. */
    (call->room ? import_into_room : import_into_library)(self, self->file_count == 1 ? self->file : self->name);
    close_upload(self);
    free_upload(self);
    return api_get_import(call);
}

json_t *api_cancel_upload(api_call *call) {
    upload *self = find_upload(call);
    if (!self) return NULL;
    discard(self);
    return json_object();
}
