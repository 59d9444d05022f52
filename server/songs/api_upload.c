/* An upload comes a piece at a time, and each piece is answered once it is on the disk. So memory stays small, the
 * loop never writes, and no proxy need accept a large body. A new upload ends any that is unfinished. */
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "net/loop.h"
#include "net/wire.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/songs/api_songs.h"
#include "server/songs/kept.h"
#include "server/songs/song_job.h"
#include "json/fields.h"

#define UPLOADS "/api/uploads/"

enum { MAX_PATH_BYTES = 1024, HTTP_INSUFFICIENT_STORAGE = 507 };

static const double GB = 1e9;

typedef struct {
    hash id, key;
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

static upload *current;

static void remove_files(void *job) { kept_remove_upload(((upload *)job)->id.text); }

static void discard(upload *self) {
    if (self == current) current = NULL;
    if (self && !self->is_writing) loop_background(remove_files, free, self);
}

static json_t *refuse(api_call *call, int status) {
    call->status = status;
    return NULL;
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
    hash id;
    const library_entry *old = hash_parse(fields_text(call->body, "replaces"), &id) ? library_find_entry(&id) : NULL;
    if (!old || !*fields_text(old->source.record, "upload"))
        return FAIL(&call->why, "\"replaces\" must be the id of an uploaded song");
    self->key = old->source.key;
    return true;
}

json_t *api_begin_upload(api_call *call) {
    upload begun = {.id = hash_random()};
    const char *name = fields_text(call->body, "name");
    if (!is_plain_path(name) || strchr(name, '/') || strlen(name) > SONG_MAX_NAME_BYTES) {
        failure_set(&call->why, "\"name\" must be a file's or a folder's name, of 1 to %d bytes", SONG_MAX_NAME_BYTES);
        return NULL;
    }
    if (!fields_number(call->body, "bytes", 0, IMPORT_MAX_GB * GB, &begun.bytes_left, &call->why)) {
        failure_set(&call->why, "\"bytes\" must be a number; an upload may be up to %d GB", IMPORT_MAX_GB);
        return NULL;
    }
    if (!read_key(call, &begun)) return NULL;
    discard(current); /* first, since an abandoned one takes up room */
    if (begun.bytes_left > kept_free_bytes()) {
        failure_set(&call->why, "the upload is %.3g GB, and the server's disk has %.3g GB free", begun.bytes_left / GB,
                    kept_free_bytes() / GB);
        return refuse(call, HTTP_INSUFFICIENT_STORAGE);
    }
    snprintf(begun.name, sizeof begun.name, "%s", name);
    current = memory_new(1, sizeof *current);
    *current = begun;
    return json_pack("{ss}", "id", current->id.text);
}

static bool find_upload(api_call *call) {
    const char *id = call->request->path + strlen(UPLOADS);
    if (current && strcspn(id, "/") == HASH_DIGITS && strncmp(id, current->id.text, HASH_DIGITS) == 0) return true;
    failure_set(&call->why, "there is no such upload; it may have given way to a newer one");
    return refuse(call, HTTP_STATUS_NOT_FOUND);
}

static bool check_order(api_call *call, bool is_right, const char *cause) {
    if (is_right && !current->is_writing) return true;
    failure_set(&call->why, "%s", is_right ? "the piece before is still being written" : cause);
    return refuse(call, HTTP_STATUS_CONFLICT);
}

static bool append(const char *path, bool creates, blob piece) {
    FILE *file = fopen(path, creates ? "wxe" : "ae");
    const bool ok = file && (!piece.size || fwrite(piece.bytes, 1, piece.size, file) == piece.size);
    return file && fclose(file) == 0 && ok;
}

static void write_piece(void *job) {
    upload *self = job;
    char *path = kept_upload_path(self->id.text, self->file), *copy = text_format("%s", path);
    self->written = (!self->starts_file || files_make_folder(dirname(copy), &self->why)) &&
                    (append(path, self->starts_file, self->piece) ||
                     FAIL(&self->why, "%.900s cannot be stored: %s", self->file, strerror(errno)));
    free(self->piece.bytes);
    free(copy);
    free(path);
}

static void finish_piece(void *job) {
    upload *self = job;
    http_request *request = api_take_waiting(&self->request);
    self->is_writing = false;
    if (request && self->written)
        http_send_json(request, HTTP_STATUS_OK, json_object());
    else if (request)
        http_send_error(request, HTTP_INSUFFICIENT_STORAGE, "%s", self->why.text);
    if (!self->written || self != current) discard(self);
}

static json_t *write_later(api_call *call, bool starts_file, blob piece) {
    current->is_writing = true;
    current->starts_file = starts_file;
    current->piece = piece;
    return api_answer_later(call, &current->request, write_piece, finish_piece, current);
}

json_t *api_add_upload_file(api_call *call) {
    if (!find_upload(call)) return NULL;
    const char *path = fields_text(call->body, "path");
    if (!is_plain_path(path)) {
        failure_set(&call->why, "\"path\" must lead to a file inside the upload, in up to %d bytes", MAX_PATH_BYTES);
        return NULL;
    }
    if (current->is_writing || current->file_count == IMPORT_MAX_FILES) {
        failure_set(&call->why, "an upload takes one file at a time, and up to %d", IMPORT_MAX_FILES);
        return NULL;
    }
    snprintf(current->file, sizeof current->file, "%s/%s", current->name, path);
    current->file_count++;
    return write_later(call, true, (blob){0});
}

json_t *api_add_upload_bytes(api_call *call) {
    const blob piece = call->request->body.content;
    if (!find_upload(call) || !check_order(call, current->file_count, "name a file first") ||
        !check_order(call, (double)piece.size <= current->bytes_left, "that is more than the upload was to hold"))
        return NULL;
    call->request->body = (inbox){0};
    current->bytes_left -= (double)piece.size;
    return write_later(call, false, piece);
}

json_t *api_import_upload(api_call *call) {
    if (!find_upload(call) ||
        !check_order(call, current->file_count && current->bytes_left == 0, "the upload is not all there") ||
        !api_check_no_import(call))
        return NULL;
    const library_entry *replaced = library_find_key(&current->key);
    json_t *record = replaced ? json_deep_copy(replaced->source.record) : kept_new_record();
    /* A lone file is the song itself, as an archive has to be. */
    const char *source = current->file_count == 1 ? current->file : current->name;
    json_object_update_new(
        record, json_pack("{ss ss ss}", "upload", current->id.text, "name", current->name, "source", source));
    if (!replaced) json_object_set_new(record, "added", json_integer(time(NULL)));
    song_job_start((library_source){current->key, kept_upload_path(current->id.text, source), record});
    free(current);
    current = NULL;
    return song_job_status();
}

json_t *api_cancel_upload(api_call *call) {
    if (!find_upload(call)) return NULL;
    discard(current);
    return json_object();
}
