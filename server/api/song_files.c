#include "server/api/song_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "effects_bytes.h"
#include "net/loop.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/http/file_cache.h"
#include "server/library/built_in_cues.h"
#include "server/library/rescan.h"
#include "song/effects.h"
#include "song/importer/cover.h"
#include "song/importer/packed_folder.h"

typedef struct {
    cached_file *file;
    char *path;
    bool is_cached;
    hash song_id, name;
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
    if (read->is_cached) unlink(read->path);
    log_line("%s is damaged; %s", read->path,
             read->is_cached ? "its song is being imported again" : "pack the song again");
}

static void send_segment(void *job) {
    segment_read *read = job;
    const song *packed = read->is_cached && !read->content.bytes ? library_find_song(&read->song_id) : NULL;
    if (packed && song_has_segment(packed, &read->name)) rescan_repair(&read->song_id);
    file_cache_fill(read->file, cover_type(read->content) ? cover_type(read->content) : "audio/ogg", read->content);
    free(read->path);
    free(read);
}

static bool parse_segment_name(const char *file, hash *name) {
    snprintf(name->text, sizeof name->text, "%s", file);
    return hash_parse(name->text, &(hash){0}) && strcmp(file + HASH_DIGITS, SONG_SEGMENT_SUFFIX) == 0;
}

/* Takes over the path. */
static void send_by_hash(http_request *request, segment_read wanted) {
    wanted.file = file_cache_send(request, &wanted.song_id, &wanted.name);
    if (wanted.file)
        loop_background(read_segment, send_segment, memcpy(memory_new(1, sizeof wanted), &wanted, sizeof wanted));
    else
        free(wanted.path);
}

static const imported_song *find_song_or_cues(const hash *id) {
    const imported_song *found = library_find(id);
    return found ? found : library_find_cues(id);
}

/* The cache gets a copy, because the song may go first. */
static void send_from_memory(http_request *request, const hash *song_id, const hash *name, const void *bytes,
                             size_t size) {
    cached_file *unfilled = file_cache_send(request, song_id, name);
    if (unfilled)
        file_cache_fill(unfilled, hash_equal(name, song_id) ? "application/json" : "audio/ogg",
                        (blob){memcpy(memory_new(size, 1), bytes, size), size});
}

static void send_built_in(http_request *request, const char *file) {
    const hash *id = &built_in_cues()->id;
    hash name = *id;
    const built_in_file *found = built_in_cues_find_file(file);
    if (found && (strcmp(file, SONG_FILE) == 0 || parse_segment_name(file, &name)))
        send_from_memory(request, id, &name, found->bytes, found->size);
    else
        http_send_error(request, "not_found", "the server has no such file");
}

void song_files_send(http_request *request, const char *song_id, const char *file) {
    hash id, name;
    const imported_song *found = hash_parse(song_id, &id) ? find_song_or_cues(&id) : NULL;
    if (!found && strcmp(song_id, built_in_cues()->id.text) == 0) {
        send_built_in(request, file);
    } else if (found && strcmp(file, SONG_FILE) == 0) {
        send_from_memory(request, &id, &id, found->manifest.bytes, found->manifest.size);
    } else if (found && strcmp(file, "about") == 0) {
        http_send_json(request, HTTP_OK,
                       json_pack("{ss? ss?}", "artist", found->packed->artist, "cover",
                                 *found->cover.text ? found->cover.text : NULL));
    } else if (found && *found->cover.text && strcmp(file, COVER_FILE) == 0) {
        send_by_hash(request,
                     (segment_read){.path = packed_folder_cover_path(found), .song_id = id, .name = found->cover});
    } else if (found && parse_segment_name(file, &name) && !hash_equal(&name, &id)) {
        send_by_hash(request, (segment_read){.path = text_format("%s/%s", found->segment_folder, file),
                                             .is_cached = found->cached,
                                             .song_id = id,
                                             .name = name});
    } else {
        http_send_error(request, "not_found", "the server has no such %s", found ? "file" : "song");
    }
}

void song_files_send_effects(http_request *request, const char *file) {
    if (strcmp(file, EFFECTS_INDEX_FILE) == 0)
        http_send(request, (http_answer){HTTP_OK, "application/json", "no-cache", (const char *)INDEX_BYTES,
                                         sizeof INDEX_BYTES, NULL, NULL});
    else if (strcmp(file, AUDIO_NAME EFFECTS_AUDIO_SUFFIX) == 0)
        http_send(request, (http_answer){HTTP_OK, "audio/ogg", "public, max-age=31536000, immutable",
                                         (const char *)AUDIO_BYTES, sizeof AUDIO_BYTES, NULL, NULL});
    else
        http_send_error(request, "not_found", "the server has no such effects file");
}
