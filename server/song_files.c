#include "server/song_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/loop.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/hot_files.h"
#include "server/library.h"

typedef struct {
    hot_file *file;
    char *path;
    bool is_cached;
    hash name;
    blob content;
} segment_read;

static void read_segment(void *job) {
    segment_read *read = job;
    failure unused; /* it would tell a guest the server's paths */
    blob found;
    if (!files_read(read->path, SONG_MAX_SEGMENT_BYTES, &found, &unused)) return;
    /* A link in somebody else's packed song could lead to any file. */
    if (hash_matches(&read->name, found.bytes, found.size)) {
        read->content = found;
        return;
    }
    free(found.bytes);
    const bool removed = read->is_cached && unlink(read->path) == 0;
    log_line("%s is damaged; %s", read->path,
             removed ? "restart the server to encode it again" : "pack the song again");
}

static void send_segment(void *job) {
    segment_read *read = job;
    hot_files_fill(read->file, "audio/ogg", read->content);
    free(read->path);
    free(read);
}

static bool parse_segment_name(const char *file, hash *name) {
    snprintf(name->text, sizeof name->text, "%s", file);
    return hash_parse(name->text, &(hash){0}) && strcmp(file + HASH_DIGITS, SONG_SEGMENT_SUFFIX) == 0;
}

void song_files_send(http_request *request, const char *song_id, const char *file) {
    hash id, name;
    const imported_song *found = hash_parse(song_id, &id) ? library_find(&id) : NULL;
    if (found && strcmp(file, SONG_FILE) == 0) {
        const blob *manifest = &found->manifest;
        hot_file *unfilled = hot_files_send(request, &id, &id);
        if (!unfilled) return;
        char *copy = memcpy(memory_new(manifest->size, 1), manifest->bytes, manifest->size); /* the song may go first */
        hot_files_fill(unfilled, "application/json", (blob){copy, manifest->size});
    } else if (found && parse_segment_name(file, &name) && !hash_equal(&name, &id)) {
        hot_file *unfilled = hot_files_send(request, &id, &name);
        if (!unfilled) return;
        segment_read *read = memory_new(1, sizeof *read);
        read->file = unfilled;
        read->name = name;
        read->is_cached = found->cached;
        read->path = text_format("%s/%s", found->segment_folder, file);
        loop_background(read_segment, send_segment, read);
    } else {
        http_send_error(request, HTTP_STATUS_NOT_FOUND, "the server has no such %s", found ? "file" : "song");
    }
}
