/* An upload comes a piece at a time, and each piece is answered once it is on the disk. So memory stays small, the
 * loop never writes, and no proxy need accept a large body. A new upload ends any that is unfinished. */
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "net/loop.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/api/handlers.h"
#include "server/library/song_job.h"
#include "server/library/song_record.h"
#include "server/library/song_store.h"

enum { MAX_PATH_BYTES = 1024 };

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

static void remove_files(void *job) { song_store_remove_upload(((upload *)job)->id.text); }

static void discard(upload *self) {
    if (self == current) current = NULL;
    if (self && !self->is_writing) loop_background(remove_files, free, self);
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
    if (!old || !library_is_upload(&old->source))
        return FAIL(&call->why, "\"replaces\" must be the id of an uploaded song");
    self->key = old->source.key;
    return true;
}

json_t *api_begin_upload(api_call *call) {
    upload begun = {.id = hash_random()};
    const char *name = fields_text(call->body, "name");
    if (!is_plain_path(name) || strchr(name, '/') || strlen(name) > SONG_MAX_NAME_BYTES)
        return REFUSE(call, NULL, "\"name\" must be a file's or a folder's name, of 1 to %d bytes",
                      SONG_MAX_NAME_BYTES);
    if (!fields_number(call->body, "bytes", 0, IMPORT_MAX_GB * GB, &begun.bytes_left, &call->why))
        return REFUSE(call, NULL, "\"bytes\" must be a number; an upload may be up to %d GB", IMPORT_MAX_GB);
    if (!read_key(call, &begun)) return NULL;
    discard(current); /* first, since an abandoned one takes up room */
    if (begun.bytes_left > song_store_free_bytes())
        return REFUSE(call, "disk_full", "the upload is %.3g GB, and the server's disk has %.3g GB free",
                      begun.bytes_left / GB, song_store_free_bytes() / GB);
    snprintf(begun.name, sizeof begun.name, "%s", name);
    current = memory_new(1, sizeof *current);
    *current = begun;
    return json_pack("{ss}", "id", current->id.text);
}

static bool find_upload(api_call *call) {
    return (current && strcmp(call->path.names[0], current->id.text) == 0) ||
           FAIL_AS(&call->why, "not_found", "there is no such upload; it may have given way to a newer one");
}

static bool check_order(api_call *call, bool is_right, const char *cause) {
    return (is_right && !current->is_writing) || FAIL_AS(&call->why, "upload_out_of_order", "%s",
                                                         is_right ? "the piece before is still being written" : cause);
}

static bool append(const char *path, bool creates, blob piece) {
    FILE *file = fopen(path, creates ? "wxe" : "ae");
    const bool ok = file && (!piece.size || fwrite(piece.bytes, 1, piece.size, file) == piece.size);
    return file && fclose(file) == 0 && ok;
}

static void write_piece(void *job) {
    upload *self = job;
    char *path = song_store_upload_path(self->id.text, self->file), *copy = text_format("%s", path);
    self->written = (!self->starts_file || files_make_folder(dirname(copy), &self->why)) &&
                    (append(path, self->starts_file, self->piece) ||
                     FAIL(&self->why, "%.900s cannot be stored: %s", self->file, strerror(errno)));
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
    if (!self->written || self != current) discard(self);
}

static json_t *write_later(api_call *call, bool starts_file, blob piece) {
    current->is_writing = true;
    current->starts_file = starts_file;
    current->piece = piece;
    http_wait(call->request, &current->request);
    loop_background(write_piece, finish_piece, current);
    return json_null();
}

json_t *api_add_upload_file(api_call *call) {
    if (!find_upload(call)) return NULL;
    const char *path = fields_text(call->body, "path");
    if (!is_plain_path(path))
        return REFUSE(call, NULL, "\"path\" must lead to a file inside the upload, in up to %d bytes", MAX_PATH_BYTES);
    if (current->is_writing || current->file_count == IMPORT_MAX_FILES)
        return REFUSE(call, NULL, "an upload takes one file at a time, and up to %d", IMPORT_MAX_FILES);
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
    json_t *record = song_store_copy_record(&current->key);
    song_store_note_arrival(record);
    if (replaced) song_record_remember(record, true);
    json_object_del(record, "member");
    json_object_del(record, "whole");
    /* A lone file is the song itself, as an archive has to be. */
    const char *source = current->file_count == 1 ? current->file : current->name;
    json_object_update_new(
        record, json_pack("{ss ss ss}", "upload", current->id.text, "name", current->name, "source", source));
    if (!replaced) json_object_set_new(record, "added", json_integer(time(NULL)));
    song_job_start((library_source){current->key, song_store_upload_path(current->id.text, source), record}, NULL);
    free(current);
    current = NULL;
    return song_job_status();
}

json_t *api_cancel_upload(api_call *call) {
    if (!find_upload(call)) return NULL;
    discard(current);
    return json_object();
}
