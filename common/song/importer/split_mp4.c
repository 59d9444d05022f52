#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/names.h"
#include "song/importer/program.h"
#include "song/importer/split.h"

/* One reader and local files only, so that a playlist in disguise fetches nothing. */
#define ONLY_THIS_FILE "-v", "error", "-protocol_whitelist", "file", "-f", audio_file_ffmpeg_format(whole->path), "-i"

enum { BOX_HEADER_BYTES = 8, MAX_DESCRIPTION_BYTES = 1 << 20 };

static uint64_t read_number(FILE *file, int size) {
    uint64_t number = 0;
    for (int i = 0; i < size; i++) number = number << 8 | (uint8_t)fgetc(file);
    return number;
}

/* Moves into the first box of that type within the next `size` bytes, and sets `size` to that of its content. */
static bool enter_box(FILE *file, const char *type, uint64_t *size) {
    for (uint64_t left = *size; left >= BOX_HEADER_BYTES;) {
        char found[4];
        uint64_t header = BOX_HEADER_BYTES, length = read_number(file, 4);
        if (fread(found, sizeof found, 1, file) != 1) return false;
        if (length == 1) {
            length = read_number(file, 8);
            header += 8;
        }
        if (length < header || length > left) return false;
        *size = length - header;
        if (memcmp(found, type, sizeof found) == 0) return true;
        if (fseeko(file, (off_t)*size, SEEK_CUR) != 0) return false;
        left -= length;
    }
    return false;
}

json_t *split_read_stem_box(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) return NULL;
    uint64_t size = INT64_MAX;
    json_t *description = NULL;
    if (enter_box(file, "moov", &size) && enter_box(file, "udta", &size) && enter_box(file, "stem", &size) &&
        size <= MAX_DESCRIPTION_BYTES) {
        char *text = memory_new(size + 1, 1);
        description = json_loadb(text, fread(text, 1, size, file), JSON_DISABLE_EOF_CHECK, NULL);
        free(text);
    }
    fclose(file);
    return description;
}

static bool run(draft *work, const track *whole, const char *const words[], const char *output, failure *why) {
    const program_result result = program_run(words, output, &work->meter, why);
    if (result == PROGRAM_MISSING)
        return FAIL(why, "%s: needs the ffmpeg program; install it (on Debian: sudo apt install ffmpeg), or export WAV",
                    whole->label);
    if (result == PROGRAM_FAILED)
        return FAIL(why, "%s: cannot be read as audio: it is damaged, cut off, or of a kind that ffmpeg lacks",
                    whole->label);
    return result == PROGRAM_SUCCEEDED;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool decode_stream(draft *work, const track *whole, const char *input, const json_t *stream, const char *path,
                          failure *why) {
    if (names_has_suffix(whole->file_name, " m4p ") ||
        names_is_one_of(text_at(stream, "codec_tag_string"), " drms enca aavd "))
        return FAIL(why, "%s: is copy-protected; use the files that it was made from", whole->label);
    const double seconds = strtod(text_at(stream, "duration"), NULL);
    if (!draft_check_length(work, seconds * SONG_RATE, why)) return false;
    char map[32], trim[64];
    snprintf(map, sizeof map, "0:%d", (int)json_integer_value(json_object_get(stream, "index")));
    /* ffmpeg removes the encoder's delay, but not the padding of the last packet. */
    snprintf(trim, sizeof trim, "atrim=end_sample=%.0f",
             round((seconds > 0 ? seconds : SONG_MAX_HOURS * 3600) * strtod(text_at(stream, "sample_rate"), NULL)));
    char *output = text_format("file:%s", path);
    const char *const words[] = {"ffmpeg", "-nostdin",  "-xerror", ONLY_THIS_FILE, input, "-map", map,    "-af", trim,
                                 "-c:a",   "pcm_f32le", "-rf64",   "auto",         "-f",  "wav",  output, NULL};
    const bool ok = run(work, whole, words, "/dev/null", why);
    free(output);
    return ok;
}

static json_t *probe(draft *work, const track *whole, const char *input, const char *base, failure *why) {
    char *path = text_format("%s.json", base);
    const char *const words[] = {
        "ffprobe", "-select_streams", "a", "-show_streams", "-of", "json", ONLY_THIS_FILE, input, NULL};
    json_t *report = NULL;
    if (run(work, whole, words, path, why)) {
        report = json_load_file(path, 0, NULL);
        if (!report) failure_set(why, "%s: ffprobe's report of it cannot be read", whole->label);
    }
    free(path);
    return report;
}

/* NULL unless the stem box or the stream itself has one. Muxers name every stream after themselves. */
static char *stream_name(const json_t *stem, const json_t *stream) {
    const json_t *tags = json_object_get(stream, "tags");
    const char *name = *text_at(stem, "name") ? text_at(stem, "name") : text_at(tags, "title");
    if (!*name && !names_has_one_of(text_at(tags, "handler_name"), " handler media "))
        name = text_at(tags, "handler_name");
    return *name && strlen(name) <= SONG_MAX_NAME_BYTES / 2 ? names_tidy(name) : NULL;
}

bool split_mp4(draft *work, const track *whole, const char *base, split_pieces *pieces, failure *why) {
    char *input = text_format("file:%s", whole->path);
    json_t *report = probe(work, whole, input, base, why), *description = split_read_stem_box(whole->path);
    const json_t *streams = json_object_get(report, "streams"), *stems = json_object_get(description, "stems");
    const int count = (int)json_array_size(streams);
    bool ok = report && (count || FAIL(why, "%s: holds no audio", whole->label)) &&
              (count <= SONG_MAX_LAYERS ||
               FAIL(why, "%s: has %d streams; the limit is %d", whole->label, count, SONG_MAX_LAYERS));
    pieces->has_mix = count > 1 && (stems || strcasestr(whole->file_name, ".stem."));
    for (int i = pieces->has_mix; ok && i < count; i++) {
        const json_t *stream = json_array_get(streams, i);
        char *path = split_piece_path(base, pieces->count);
        pieces->names[pieces->count] = count > 1 ? stream_name(json_array_get(stems, pieces->count), stream) : NULL;
        pieces->count++;
        ok = decode_stream(work, whole, input, stream, path, why) && progress_add(&work->meter, 1.0 / count, why);
        free(path);
    }
    json_decref(description);
    json_decref(report);
    free(input);
    return ok;
}
