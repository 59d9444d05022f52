#include "song/importer/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/cover.h"
#include "song/importer/names.h"
#include "song/importer/unarchive.h"
#include "song/importer/vocabulary.h"
#include "song/song_fields.h"

enum { MAX_WRAPPINGS = 8 };

typedef struct {
    draft *work;
    listing *found;
    const char *top;
    int files_seen;
    bool is_in_cues;
} search;

/* A folder's entries, without the clutter. */
typedef struct {
    struct dirent **entries;
    int count;
} children;

bool listing_is_clutter(const char *name) {
    return *name == '.' || strcmp(name, "__MACOSX") == 0 || strcmp(name, "lost+found") == 0 ||
           names_equal(name, "Thumbs.db") || names_equal(name, "desktop.ini") ||
           names_has_suffix(name, " asd reapeaks pkf pk sfk peak ovw jpg jpeg png gif bmp webp tif tiff ");
}

static int is_wanted(const struct dirent *entry) { return !listing_is_clutter(entry->d_name); }

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    const int order = names_compare((*a)->d_name, (*b)->d_name);
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static void free_children(children *list) {
    for (int i = 0; i < list->count; i++) free(list->entries[i]);
    free(list->entries);
}

/* The list is to be freed even on failure. */
static bool read_children(search *self, const char *folder, children *list, failure *why) {
    *list = (children){0};
    const int count = scandir(folder, &list->entries, is_wanted, compare_entries);
    if (count < 0) return FAIL(why, "%s%s: %s", self->work->label, folder + strlen(self->top), strerror(errno));
    list->count = count;
    for (int i = 0; i < count; i++) self->files_seen += list->entries[i]->d_type != DT_DIR;
    return (self->files_seen <= IMPORT_MAX_FILES && count <= 2 * IMPORT_MAX_FILES) ||
           FAIL(why, "%s: holds more than %d files; choose the folder of one song", self->work->label,
                IMPORT_MAX_FILES);
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* `file` is the end of `path` that people see. */
static bool add_file(search *self, const char *path, const char *file, failure *why) {
    struct stat info;
    const char *cause = stat(path, &info) != 0 ? strerror(errno) : S_ISREG(info.st_mode) ? NULL : "not a regular file";
    if (cause) return FAIL(why, "%s%s: %s", self->work->label, path + strlen(self->top), cause);
    listing *found = self->found;
    found->files = memory_resize(found->files, found->count + 1, sizeof *found->files);
    found->files[found->count++] = (listed_file){text_format("%s", path), names_tidy(file), self->is_in_cues};
    found->cue_count += self->is_in_cues;
    return true;
}

static bool take_file(search *self, const char *path, const char *file, failure *why) {
    if (is_folder(path))
        draft_skip(self->work, file, "too_deep",
                   self->is_in_cues ? "a folder among the cues" : "a folder inside an arrangement");
    else if (audio_file_has_suffix(file))
        return add_file(self, path, file, why);
    else if (unarchive_accepts(path))
        draft_skip(self->work, file, "archive", "an archive among other files");
    else if (strchr(file, '/') && names_equal(basename(file), SONG_FILE))
        draft_skip(self->work, file, "not_audio", "only the one at the top of the song is read");
    else if (!names_equal(file, SONG_FILE))
        draft_skip(self->work, file, "not_audio", "not " IMPORT_FILE_KINDS);
    return true;
}

static bool take_sub_folder(search *self, const char *folder, size_t root_size, failure *why) {
    const int count_before = self->found->count;
    children list;
    bool ok = read_children(self, folder, &list, why);
    for (int i = 0; ok && i < list.count; i++) {
        char *path = text_format("%s/%s", folder, list.entries[i]->d_name);
        ok = take_file(self, path, path + root_size, why);
        free(path);
    }
    free_children(&list);
    if (self->found->count == count_before)
        draft_skip(self->work, folder + root_size, "not_audio", "a folder with no audio files");
    return ok;
}

/* One with a song.json is a song that happens to have that name. */
static bool is_cue_folder(const search *self, const char *path) {
    if (!recipe_takes_cues(&self->work->wishes, basename(path))) return false;
    DIR *entries = opendir(path);
    bool has_audio = false, is_song = false;
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        has_audio |= is_wanted(entry) && audio_file_has_suffix(entry->d_name);
        is_song |= strcasecmp(entry->d_name, SONG_FILE) == 0;
    }
    if (entries) closedir(entries);
    return has_audio && !is_song;
}

static int has_cue_name(const struct dirent *entry) { return strcasecmp(entry->d_name, SONG_CUE_FOLDER) == 0; }

/* From the song's own folder and from those that wrap it, since a user may put them beside either. */
static bool take_cues(search *self, const char *root, failure *why) {
    char *folder = text_format("%s", root);
    bool ok = self->is_in_cues = true;
    for (; ok; *strrchr(folder, '/') = 0) {
        children list = {0};
        list.count = scandir(folder, &list.entries, has_cue_name, compare_entries);
        for (int i = 0; ok && i < list.count; i++) {
            char *path = text_format("%s/%s", folder, list.entries[i]->d_name);
            ok = !is_cue_folder(self, path) || take_sub_folder(self, path, strlen(folder) + 1, why);
            free(path);
        }
        free_children(&list);
        if (strlen(folder) <= strlen(self->top)) break;
    }
    self->is_in_cues = false;
    free(folder);
    return ok;
}

static bool refuse_no_audio(const draft *work, failure *why) {
    for (size_t i = 0; i < json_array_size(work->skipped); i++) {
        const json_t *each = json_array_get(work->skipped, i);
        const char *code = fields_text(each, "code"), *file = fields_text(each, "file");
        if (strcmp(code, "archive") == 0)
            return FAIL(why, "%s: holds no audio but the archive %s; add each archive by itself", work->label, file);
        if (strcmp(code, "too_deep") == 0)
            return FAIL(why, "%s: has no audio in it or one folder down; if the song is in %s, choose that",
                        work->label, file);
    }
    return FAIL(why, "%s: no " IMPORT_FILE_KINDS " files in it or in its sub-folders", work->label);
}

/* The innermost name that says something is the title. */
static void note_wrapping(draft *work, const char *name) {
    char *tidy = names_tidy(name), *all = text_format("%s/%s", tidy, work->wrappings ? work->wrappings : "");
    free(work->wrappings);
    work->wrappings = all;
    if (!work->title || !vocabulary_is_plain_folder(tidy)) {
        free(work->title);
        work->title = text_format("%s", *tidy ? tidy : "song");
    }
    free(tidy);
}

/* One song of several is that file alone, as if it lay at the top. */
static bool keep_member(search *self, failure *why) {
    draft *work = self->work;
    listing *found = self->found, all = *found;
    *found = (listing){0};
    bool ok = true;
    for (const listed_file *each = all.files; ok && each < all.files + all.count; each++)
        if (strcmp(each->file, work->member) == 0) ok = add_file(self, each->path, basename(each->file), why);
    listing_free(&all);
    json_array_clear(work->skipped);
    char *bare = names_without_suffix(basename(work->member));
    note_wrapping(work, bare);
    free(bare);
    return ok && (found->count || FAIL(why, "%s: no longer holds %s", work->label, work->member));
}

static int is_cover(const struct dirent *entry) { return cover_has_name(entry->d_name); }

/* A member may lie in an album's folder of its own. */
static void find_cover(search *self, const char *root) {
    char *file = text_format("%s", self->work->member ? self->found->files[0].path : "");
    const char *folder = self->work->member ? file : root;
    if (*file) *strrchr(file, '/') = 0;
    children list = {0};
    list.count = scandir(folder, &list.entries, is_cover, compare_entries);
    if (list.count > 0) self->found->cover = text_format("%s/%s", folder, list.entries[0]->d_name);
    free_children(&list);
    free(file);
}

static bool take_root(search *self, const char *root, failure *why) {
    const size_t root_size = strlen(root) + 1;
    children list;
    bool ok = read_children(self, root, &list, why);
    for (int i = 0; ok && i < list.count; i++) {
        char *path = text_format("%s/%s", root, list.entries[i]->d_name);
        ok = is_folder(path) ? is_cue_folder(self, path) || take_sub_folder(self, path, root_size, why)
                             : take_file(self, path, path + root_size, why);
        free(path);
    }
    free_children(&list);
    ok = ok && (!self->work->member || keep_member(self, why)) && take_cues(self, root, why) &&
         (self->found->count || refuse_no_audio(self->work, why));
    if (ok) find_cover(self, root);
    return ok;
}

/* Whether there is audio or a song.json anywhere in it, as far as `budget` entries tell. */
static bool holds_song(const char *folder, int *budget) {
    FTS *tree =
        fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    bool found = !tree;
    for (FTSENT *each; !found && (each = fts_read(tree));) {
        if (listing_is_clutter(each->fts_name))
            fts_set(tree, each, FTS_SKIP);
        else
            found = --*budget < 0 || audio_file_has_suffix(each->fts_name) || names_equal(each->fts_name, SONG_FILE);
    }
    if (tree) fts_close(tree);
    return found;
}

/* The path of the folder's only sub-folder with audio, if there is no audio beside it and it is not meant as an
 * arrangement. */
static char *find_wrapped(const search *self, const char *folder) {
    children list;
    char *inner = NULL;
    int candidates = 0, budget = IMPORT_MAX_FILES;
    const bool ok = read_children(&(search){.work = self->work, .top = self->top}, folder, &list, &(failure){0});
    for (int i = 0; ok && i < list.count && candidates < 2; i++) {
        char *path = text_format("%s/%s", folder, list.entries[i]->d_name);
        const bool nested =
            is_folder(path) && !is_cue_folder(self, path) && (list.count == 1 || holds_song(path, &budget));
        candidates += nested ? 1 : 2 * audio_file_has_suffix(path);
        if (nested && !inner)
            inner = path;
        else
            free(path);
    }
    free_children(&list);
    const recipe *wishes = &self->work->wishes;
    bool is_wrapped = candidates == 1 && inner && vocabulary_section_rank(basename(inner)) < 0;
    for (int i = 0; is_wrapped && i < wishes->arrangement_count; i++) {
        const recipe_arrangement *listed = &wishes->arrangements[i];
        is_wrapped = !names_equal(listed->folder ? listed->folder : listed->name, basename(inner));
    }
    if (is_wrapped) return inner;
    free(inner);
    return NULL;
}

/* Reads the file, if it is there, into the draft's wishes unless they came from another. `folder` may be NULL. */
static bool read_song_file(search *self, const char *path, const char *label, const char *folder, failure *why) {
    if (access(path, F_OK) != 0) return true;
    recipe *wishes = &self->work->wishes;
    blob content = {0};
    if (!files_read(path, SONG_MAX_MANIFEST_BYTES, &content, why)) return false;
    json_t *typed = song_fields_load(content.bytes, content.size, why);
    bool ok = typed || FAIL(why, "%s: %s", label, why->text);
    if (folder && json_object_get(typed, "packed")) {
        self->found->packed_folder = text_format("%s", folder);
    } else if (ok && !wishes->text) {
        if (self->work->member) json_object_del(typed, "title");
        recipe_free(wishes);
        free(self->work->song_file_path);
        self->work->song_file_path = text_format("%s", path);
        self->work->has_song_file_inside = self->work->is_archive && folder;
        ok = recipe_read(wishes, typed, content.bytes, label, self->work->edits, why);
    }
    json_decref(typed);
    free(content.bytes);
    return ok;
}

/* In whatever letter case it is there. For the caller to free. */
static char *find_song_file(const char *folder) {
    char *path = text_format("%s/" SONG_FILE, folder);
    DIR *entries = access(path, F_OK) == 0 ? NULL : opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (strcasecmp(entry->d_name, SONG_FILE) == 0)
            memcpy(path + strlen(folder) + 1, entry->d_name, sizeof SONG_FILE);
    if (entries) closedir(entries);
    return path;
}

static bool read_folder(search *self, failure *why) {
    char *folder = text_format("%s", self->top);
    bool ok = true;
    for (int depth = 0;; depth++) {
        char *path = find_song_file(folder);
        char *label = text_format("%s%s", self->work->label, path + strlen(self->top));
        ok = read_song_file(self, path, label, folder, why);
        free(label);
        free(path);
        char *inner = ok && !self->found->packed_folder && depth < MAX_WRAPPINGS ? find_wrapped(self, folder) : NULL;
        if (!inner) break;
        note_wrapping(self->work, basename(inner));
        free(folder);
        folder = inner;
    }
    ok = ok && (self->found->packed_folder || take_root(self, folder, why));
    free(folder);
    return ok;
}

/* Set.zip and Set.tar.gz are both "Set", and have their song.json beside them as Set.song.json. */
static bool read_lone_file(search *self, failure *why) {
    const char *name = basename(self->top);
    char *bare = names_without_suffix(name);
    if (names_has_suffix(bare, " tar stem ")) *strrchr(bare, '.') = 0;
    note_wrapping(self->work, bare);
    char *beside = text_format("%.*s%s." SONG_FILE, (int)(name - self->top), self->top, bare);
    char *label = text_format("%s." SONG_FILE, bare);
    const bool ok = add_file(self, self->top, name, why) && read_song_file(self, beside, label, NULL, why);
    free(label);
    free(beside);
    free(bare);
    return ok;
}

static void note_own_folder(draft *work) {
    char *real_path = realpath(work->path, NULL);
    note_wrapping(work, real_path ? basename(real_path) : "");
    free(real_path);
}

bool listing_read(draft *work, const char *path, listing *found, failure *why) {
    search self = {.work = work, .found = found, .top = path};
    if (!work->wishes.root && !recipe_read(&work->wishes, NULL, NULL, NULL, work->edits, why)) return false;
    if (!is_folder(path)) return read_lone_file(&self, why);
    if (!work->title) note_own_folder(work);
    return read_folder(&self, why);
}

hash listing_key(const listing *found) {
    blob text = {0};
    FILE *stream = memory_checked(open_memstream(&text.bytes, &text.size));
    char *path = found->packed_folder ? text_format("%s/" SONG_FILE, found->packed_folder) : NULL;
    blob manifest = {0};
    if (path && files_read(path, SONG_MAX_MANIFEST_BYTES, &manifest, &(failure){0})) fputs(manifest.bytes, stream);
    free(manifest.bytes);
    free(path);
    for (const listed_file *file = found->files; file && file < found->files + found->count; file++) {
        struct stat info;
        if (stat(file->path, &info) != 0) continue;
        /* The time of change too, because copying and unzipping can keep the time of modification. */
        fprintf(stream, "\n%s %lld %lld.%ld %lld.%ld", file->file, (long long)info.st_size,
                (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec, (long long)info.st_ctim.tv_sec,
                info.st_ctim.tv_nsec);
    }
    const blob cover = found->cover ? cover_read(found->cover) : (blob){0};
    if (found->cover) fputs(hash_of(cover.bytes ? cover.bytes : "", cover.size).text, stream);
    free(cover.bytes);
    fclose(stream);
    const hash key = hash_of(text.bytes, text.size);
    free(text.bytes);
    return key;
}

void listing_free(listing *found) {
    for (int i = 0; i < found->count; i++) {
        free(found->files[i].path);
        free(found->files[i].file);
    }
    free(found->files);
    free(found->cover);
    free(found->packed_folder);
    *found = (listing){0};
}
