#include "song/importer/packed_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/audio_file.h"
#include "song/importer/cover.h"
#include "song/importer/manifest.h"
#include "song/song_fields.h"

static char *segment_path(const char *segment_folder, const char *name) {
    return text_format("%s/%s" SONG_SEGMENT_SUFFIX, segment_folder, name);
}

/* The song's segments, each once, as the keys of an object. */
static json_t *segment_names(const song *packed) {
    const song_shape *shape = &packed->shape;
    json_t *names = json_object();
    for (int stem = 0; stem < shape->arrangement_count * shape->layer_count; stem++) {
        const int arrangement = stem / shape->layer_count;
        for (int i = 0; i < song_shape_stem_count(shape, arrangement, stem % shape->layer_count); i++) {
            const hash *name = song_segment(packed, arrangement, stem % shape->layer_count, i);
            if (name) json_object_set_new(names, name->text, json_null());
        }
    }
    return names;
}

bool packed_folder_check_segment(const char *segment_folder, const char *name, failure *why) {
    char *path = segment_path(segment_folder, name);
    struct stat info;
    /* A link could make a server give out any file. */
    const bool ok = (lstat(path, &info) == 0 || FAIL(why, "%s: %s; pack the song again", path, strerror(errno))) &&
                    ((S_ISREG(info.st_mode) && info.st_size > 0 && info.st_size <= SONG_MAX_SEGMENT_BYTES) ||
                     FAIL(why, "%s: damaged; pack the song again", path));
    free(path);
    return ok;
}

static bool check_segments(const song *packed, const char *segment_folder, failure *why) {
    struct stat folder;
    if (lstat(segment_folder, &folder) == 0 && S_ISLNK(folder.st_mode))
        return FAIL(why, "%s: is a link; a packed song must hold its own segments", segment_folder);
    json_t *names = segment_names(packed);
    bool ok = true;
    for (void *pair = json_object_iter(names); ok && pair; pair = json_object_iter_next(names, pair))
        ok = packed_folder_check_segment(segment_folder, json_object_iter_key(pair), why);
    json_decref(names);
    return ok;
}

/* tutti-speaker 0.1.0 refuses a key that it does not know, and no speaker needs these. A song that gains cues, and does
 * not scatter them, keeps its manifest to the byte, and so its id. */
static blob manifest_for_speakers(blob song_file) {
    json_t *root = song_fields_load(song_file.bytes, song_file.size, &(failure){0});
    const json_t *arrangements = json_object_get(root, "arrangements");
    const bool hides_cues = !json_array_size(json_object_get(root, "scatter")) && json_object_del(root, "cues") == 0;
    if (hides_cues) json_object_del(json_object_get(root, "packed"), "cue_bank");
    bool differs = json_object_del(root, "artist") == 0;
    for (size_t i = 0; i < json_array_size(arrangements); i++)
        differs |= json_object_del(json_array_get(arrangements, i), "section") == 0;
    char *text = differs      ? memory_checked(json_dumps(root, JSON_COMPACT))
                 : hides_cues ? manifest_format(root).bytes
                              : text_format("%s", song_file.bytes);
    json_decref(root);
    return (blob){text, strlen(text)};
}

char *packed_folder_cover_path(const imported_song *imported) {
    return text_format("%s/../" COVER_FILE, imported->segment_folder);
}

static hash hash_of_cover(const imported_song *imported) {
    char *path = packed_folder_cover_path(imported);
    const blob picture = cover_read(path);
    const hash name = picture.bytes ? hash_of(picture.bytes, picture.size) : (hash){""};
    free(picture.bytes);
    free(path);
    return name;
}

static bool read_song_file(const char *folder, blob *song_file, failure *why) {
    char *path = text_format("%s/" SONG_FILE, folder);
    const bool ok = files_read(path, SONG_MAX_MANIFEST_BYTES, song_file, why);
    free(path);
    return ok;
}

/* `opened` has its song file. */
static bool open_without_cues(const char *folder, imported_song *opened, failure *why) {
    opened->segment_folder = text_format("%s/" SONG_SEGMENT_FOLDER, folder);
    opened->packed = song_parse(opened->song_file.bytes, opened->song_file.size, why);
    if (!opened->packed) return FAIL(why, "%s/" SONG_FILE ": %s", folder, why->text);
    opened->manifest = manifest_for_speakers(opened->song_file);
    opened->packed->id = hash_of(opened->manifest.bytes, opened->manifest.size);
    opened->packed->shape.id = MAX(hash_prefix(&opened->packed->id), 1);
    return check_segments(opened->packed, opened->segment_folder, why);
}

static bool is_bank_of(const song *bank, const song *owner) {
    const song_shape *shape = &bank->shape;
    bool fits = hash_equal(&bank->id, &owner->cue_bank) && shape->arrangement_count == owner->cue_count &&
                shape->layer_count == 1 && !song_shape_has_tempo(shape) && !song_shape_is_free(shape, 0);
    for (int i = 0; i < shape->arrangement_count; i++) fits &= shape->arrangements[i].frames <= SONG_MAX_CUE_FRAMES;
    return fits;
}

/* Takes over the file, which may have no bytes. */
static bool open_cue_bank(const char *folder, blob bank_file, imported_song *owner, failure *why) {
    char *path = text_format("%s/" SONG_CUE_FOLDER, folder);
    imported_song *bank = owner->cues = memory_new(1, sizeof *bank);
    bank->song_file = bank_file;
    const bool ok = (bank_file.bytes || read_song_file(path, &bank->song_file, why) ||
                     FAIL(why, "%s; pack the song again", why->text)) &&
                    open_without_cues(path, bank, why) &&
                    (is_bank_of(bank->packed, owner->packed) ||
                     FAIL(why, "%s: these are not the cues that " SONG_FILE " names; pack the song again", path)) &&
                    (song_fields_check_overlap(owner->packed, &bank->packed->shape, why) ||
                     FAIL(why, "%s/" SONG_FILE ": %s", folder, why->text));
    free(path);
    return ok;
}

bool packed_folder_open_with(const char *folder, blob song_file, blob bank_file, imported_song *imported,
                             failure *why) {
    imported_song opened = {.song_file = song_file};
    bool ok = open_without_cues(folder, &opened, why);
    if (ok && opened.packed->cue_count)
        ok = open_cue_bank(folder, bank_file, &opened, why);
    else
        free(bank_file.bytes);
    if (!ok) {
        packed_folder_close(&opened);
        return false;
    }
    imported->packed = opened.packed;
    imported->cues = opened.cues;
    imported->song_file = opened.song_file;
    imported->manifest = opened.manifest;
    imported->segment_folder = opened.segment_folder;
    imported->cover = hash_of_cover(imported);
    return true;
}

static void close_without_cues(imported_song *imported) {
    song_free(imported->packed);
    free(imported->song_file.bytes);
    free(imported->manifest.bytes);
    free(imported->segment_folder);
}

void packed_folder_close(imported_song *imported) {
    if (imported->cues) close_without_cues(imported->cues);
    free(imported->cues);
    close_without_cues(imported);
}

bool packed_folder_open(const char *folder, imported_song *imported, failure *why) {
    blob song_file;
    return read_song_file(folder, &song_file, why) &&
           packed_folder_open_with(folder, song_file, (blob){0}, imported, why);
}

bool packed_folder_load_segment(const imported_song *imported, segment_key key, segment_audio *audio, failure *why) {
    const hash *name = song_segment(imported->packed, key.arrangement, key.layer, key.index);
    *audio = (segment_audio){.key = key};
    if (!name) return true;
    char *path = segment_path(imported->segment_folder, name->text);
    blob content = {0};
    const bool ok = files_read(path, SONG_MAX_SEGMENT_BYTES, &content, why) &&
                    segment_decode(imported->packed, key, content.bytes, content.size, audio, why);
    free(content.bytes);
    free(path);
    return ok;
}

bool packed_folder_add_segment(const char *segment_folder, blob encoded, hash *name, failure *why) {
    *name = hash_of(encoded.bytes, encoded.size);
    char *path = segment_path(segment_folder, name->text);
    const bool ok = files_write(path, encoded.bytes, encoded.size, FILES_CACHE, why);
    free(path);
    return ok;
}

static bool write_file(const char *folder, const char *name, blob content, failure *why) {
    char *path = text_format("%s/%s", folder, name);
    const bool ok = files_write(path, content.bytes, content.size, FILES_CACHE, why);
    free(path);
    return ok;
}

bool packed_folder_write_manifests(const char *folder, const imported_song *imported, failure *why) {
    return (!imported->cues || write_file(folder, SONG_CUE_FOLDER "/" SONG_FILE, imported->cues->song_file, why)) &&
           write_file(folder, SONG_FILE, imported->song_file, why);
}

static bool is_packed_manifest(const char *path) {
    blob content = {0};
    failure ignored;
    json_t *root = NULL;
    if (files_read(path, SONG_MAX_MANIFEST_BYTES, &content, &ignored))
        root = song_fields_load(content.bytes, content.size, &ignored);
    const bool packed = json_object_get(root, "packed") != NULL;
    json_decref(root);
    free(content.bytes);
    return packed;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool holds_audio(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries) return false;
    const struct dirent *entry = readdir(entries);
    while (entry && !audio_file_has_suffix(entry->d_name)) entry = readdir(entries);
    const bool found = entry != NULL;
    closedir(entries);
    return found;
}

bool packed_folder_has_unpacked_cues(const char *folder) {
    char *cues = text_format("%s/" SONG_CUE_FOLDER, folder);
    const bool found = holds_audio(cues);
    free(cues);
    return found;
}

bool packed_folder_check_target(const char *folder, const char *source, failure *why) {
    char *path = text_format("%s/" SONG_FILE, folder);
    struct stat info;
    const bool has_song_file = lstat(path, &info) == 0, packed = is_packed_manifest(path);
    free(path);
    if (packed) return true;
    if (has_song_file) return FAIL(why, "%s: has a " SONG_FILE " that is not packed; pack into another folder", folder);
    if (is_same_file(folder, source) || holds_audio(folder) || packed_folder_has_unpacked_cues(folder))
        return FAIL(why, "%s: holds a song's own audio files; pack into another folder", folder);
    return true;
}

static bool copy_segment(const char *name, const char *from, const char *to, failure *why) {
    char *path = segment_path(from, name);
    blob encoded = {0};
    hash written;
    const bool ok = files_read(path, SONG_MAX_SEGMENT_BYTES, &encoded, why) &&
                    (strcmp(hash_of(encoded.bytes, encoded.size).text, name) == 0 ||
                     FAIL_AS(why, "song_damaged", "%s: damaged: its content does not match its name", path)) &&
                    packed_folder_add_segment(to, encoded, &written, why);
    free(encoded.bytes);
    free(path);
    return ok;
}

/* Only what is named like a segment, or like an unfinished one: anything else is the user's. */
static void remove_other_segments(const char *segment_folder, const json_t *kept) {
    DIR *entries = opendir(segment_folder);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *name = entry->d_name;
        if (strspn(name, "0123456789abcdef") != HASH_DIGITS) continue;
        const char *suffix = name + HASH_DIGITS;
        const bool finished = strcmp(suffix, SONG_SEGMENT_SUFFIX) == 0;
        if (finished ? !json_object_getn(kept, name, HASH_DIGITS)
                     : fnmatch(SONG_SEGMENT_SUFFIX ".*.part", suffix, 0) == 0)
            unlinkat(dirfd(entries), name, 0);
    }
    closedir(entries);
}

/* `packed` may be NULL, to keep none. */
static void keep_only_segments_of(const song *packed, const char *segment_folder) {
    json_t *names = packed ? segment_names(packed) : NULL;
    remove_other_segments(segment_folder, names);
    json_decref(names);
}

void packed_folder_remove_unused(const imported_song *imported) {
    keep_only_segments_of(imported->packed, imported->segment_folder);
    if (imported->cues) keep_only_segments_of(imported->cues->packed, imported->cues->segment_folder);
}

static bool copy_segments(const imported_song *imported, const char *to, failure *why) {
    json_t *names = segment_names(imported->packed);
    bool ok = files_make_folder(to, why);
    for (void *pair = json_object_iter(names); ok && pair; pair = json_object_iter_next(names, pair))
        ok = copy_segment(json_object_iter_key(pair), imported->segment_folder, to, why);
    json_decref(names);
    return ok;
}

/* Of the song that was there before. Whatever else is in the folder is the user's, and stays. */
static void remove_cue_bank(const char *bank_folder, const char *segment_folder) {
    char *manifest = text_format("%s/" SONG_FILE, bank_folder);
    keep_only_segments_of(NULL, segment_folder);
    unlink(manifest);
    rmdir(segment_folder);
    rmdir(bank_folder);
    free(manifest);
}

static bool has_cue_bank(const char *folder) {
    imported_song before = {0};
    const bool found = packed_folder_open(folder, &before, &(failure){0}) && before.cues;
    packed_folder_close(&before);
    return found;
}

bool packed_folder_save(const char *folder, const imported_song *imported, failure *why) {
    char *segments = text_format("%s/" SONG_SEGMENT_FOLDER, folder), *cover = packed_folder_cover_path(imported);
    char *bank = text_format("%s/" SONG_CUE_FOLDER, folder),
         *cue_segments = text_format("%s/" SONG_SEGMENT_FOLDER, bank);
    const bool loses_cues = !imported->cues && has_cue_bank(folder);
    const bool ok = copy_segments(imported, segments, why) &&
                    (!imported->cues || copy_segments(imported->cues, cue_segments, why)) &&
                    cover_copy(cover, folder, why) && packed_folder_write_manifests(folder, imported, why);
    if (ok) keep_only_segments_of(imported->packed, segments);
    if (ok && imported->cues) keep_only_segments_of(imported->cues->packed, cue_segments);
    if (ok && loses_cues) remove_cue_bank(bank, cue_segments);
    free(cue_segments);
    free(bank);
    free(cover);
    free(segments);
    return ok;
}
