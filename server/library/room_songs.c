#include "server/library/room_songs.h"

#include <dirent.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "net/loop.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/state_file.h"
#include "os/text.h"
#include "server/library/folder_size.h"
#include "song/importer/packed_folder.h"
#include "json/fields.h"
#include "json/json_text.h"
#include "json/saved.h"

#define RECORD_FILE "room.json"

enum { RECORD_VERSION = 1 };

static const double MB = 1e6;
/* A manifest stays in memory. Music's is under a thousandth of its song, so only a crafted one is charged this. */
static const double BYTES_PER_MANIFEST_BYTE = 100;

typedef struct {
    char room[SESSION_MAX_NAME_BYTES + 1];
    room_song **songs; /* the removed ones last */
    int count, listed_count;
    double bytes;
} room_list;

static char *folder;
static room_quota quota;
static room_list *lists;
static int list_count, most_layers;
static double all_bytes; /* with what is reserved */
static void *by_id, *by_key;

static const hash *id_of(const void *self) { return &((const room_song *)self)->imported.packed->id; }

static int compare_ids(const void *a, const void *b) { return strcmp(id_of(a)->text, id_of(b)->text); }

/* A song starts with its key, so either will do to search by. */
static int compare_keys(const void *a, const void *b) { return strcmp(a, b); }

room_song *room_songs_find(const hash *id) {
    static song wanted;
    wanted.id = *id;
    room_song **found = tfind(&(room_song){.imported.packed = &wanted}, &by_id, compare_ids);
    return found ? *found : NULL;
}

room_song *room_songs_find_key(const hash *key) {
    room_song **found = tfind(key, &by_key, compare_keys);
    return found ? *found : NULL;
}

const imported_song *room_songs_find_cues(const hash *bank_id) {
    for (int i = 0; i < list_count; i++) {
        for (int k = 0; k < lists[i].listed_count; k++) {
            const imported_song *bank = lists[i].songs[k]->imported.cues;
            if (bank && hash_equal(&bank->packed->id, bank_id)) return bank;
        }
    }
    return NULL;
}

int room_songs_most_layers(void) { return most_layers; }

static room_list *find_list(const char *room) {
    for (int i = 0; i < list_count; i++)
        if (strcmp(lists[i].room, room) == 0) return &lists[i];
    return NULL;
}

int room_songs_count(const char *room) {
    const room_list *list = find_list(room);
    return list ? list->listed_count : 0;
}

room_song *room_songs_at(const char *room, int index) { return find_list(room)->songs[index]; }

room_quota room_songs_quota(void) { return quota; }

double room_songs_used_bytes(const char *room) {
    const room_list *list = find_list(room);
    return list ? list->bytes : 0;
}

double room_songs_left_bytes(const char *room) {
    return fmax(0, fmin(quota.each_bytes - room_songs_used_bytes(room), quota.all_bytes - all_bytes));
}

bool room_songs_check_fit(const char *room, const char *what, double bytes, failure *why) {
    const double left_bytes = fmax(0, quota.each_bytes - room_songs_used_bytes(room));
    if (bytes > left_bytes)
        return FAIL_AS(why, "over_quota", "%s takes %.1f MB, and the room has %.1f MB left of its %.0f MB", what,
                       bytes / MB, left_bytes / MB, quota.each_bytes / MB);
    return bytes <= room_songs_left_bytes(room) ||
           FAIL_AS(why, "disk_full", "the server has no space left for rooms' songs; try again later");
}

void room_songs_reserve(double bytes) { all_bytes += bytes; }

static char *folder_of(const hash *key) { return text_format("%s/%s", folder, key->text); }

char *room_songs_work_folder(const hash *id) { return text_format("%s/work/%s", folder, id->text); }

double room_songs_measure(const char *packed_folder, const imported_song *imported) {
    const size_t manifest_bytes = imported->song_file.size + (imported->cues ? imported->cues->song_file.size : 0);
    return fmax(folder_size_bytes(packed_folder) + DISK_BLOCK_BYTES /* for its record */,
                BYTES_PER_MANIFEST_BYTE * (double)manifest_bytes);
}

/* Whoever knows a song's id can fetch it, and the id is the hash of the manifest. So the random key is added to that,
 * and two rooms with the same file get different ids. It goes in as white space, since speakers refuse unknown keys. */
static void make_id_secret(room_song *self) {
    enum { KEY_BITS = 4 * HASH_DIGITS };
    blob *manifest = &self->imported.manifest;
    song *packed = self->imported.packed;
    manifest->bytes = memory_resize(manifest->bytes, manifest->size + KEY_BITS + 1, 1);
    for (int bit = 0; bit < KEY_BITS; bit++) {
        const long digit = strtol((char[]){self->key.text[bit / 4], 0}, NULL, 16);
        manifest->bytes[manifest->size++] = digit >> bit % 4 & 1 ? '\t' : ' ';
    }
    manifest->bytes[manifest->size] = 0;
    self->content_id = packed->id;
    packed->id = hash_of(manifest->bytes, manifest->size);
    packed->shape.id = MAX(hash_prefix(&packed->id), 1);
}

static room_song *open_song(const hash *key, failure *why) {
    char *own = folder_of(key), *path = text_format("%s/" RECORD_FILE, own);
    blob content = {0};
    json_t *record =
        files_read(path, DISK_BLOCK_BYTES, &content, why) ? json_text_parse(content.bytes, content.size, why) : NULL;
    room_song opened = {.key = *key, .added_s = fields_number_or_0(record, "added_s")}, *self = NULL;
    snprintf(opened.room, sizeof opened.room, "%s", fields_text(record, "room"));
    if (record && saved_check_version(record, RECORD_VERSION, why) && packed_folder_open(own, &opened.imported, why)) {
        opened.bytes = fields_number_or_0(record, "bytes");
        make_id_secret(&opened);
        *(self = memory_new(1, sizeof *self)) = opened;
    }
    json_decref(record);
    free(content.bytes);
    free(path);
    free(own);
    return self;
}

room_song *room_songs_store(const char *packed_folder, const char *room, double bytes) {
    const hash key = hash_random();
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    char *text = json_text_dump(json_pack("{si ss sf sf}", "version", RECORD_VERSION, "room", room, "bytes", bytes,
                                          "added_s", (double)now.tv_sec + (double)now.tv_nsec / 1e9));
    char *path = text_format("%s/" RECORD_FILE, packed_folder), *own = folder_of(&key);
    failure why;
    const bool is_moved = files_write(path, text, strlen(text), FILES_STATE, &why) && rename(packed_folder, own) == 0;
    room_song *self = is_moved ? open_song(&key, &why) : NULL;
    if (!self) files_remove_tree(own);
    free(own);
    free(path);
    free(text);
    return self;
}

void room_songs_add(room_song *stored) {
    room_list *list = find_list(stored->room);
    if (!list) {
        lists = memory_resize(lists, list_count + 1, sizeof *lists);
        *(list = &lists[list_count++]) = (room_list){0};
        memcpy(list->room, stored->room, sizeof list->room);
    }
    int place = list->listed_count++;
    while (place && list->songs[place - 1]->added_s > stored->added_s) place--;
    list->songs = memory_resize(list->songs, list->count + 1, sizeof(room_song *));
    memmove(&list->songs[place + 1], &list->songs[place], (list->count++ - place) * sizeof(room_song *));
    list->songs[place] = stored;
    list->bytes += stored->bytes;
    all_bytes += stored->bytes;
    most_layers = MAX(most_layers, stored->imported.packed->shape.layer_count);
    memory_checked(tsearch(stored, &by_id, compare_ids));
    memory_checked(tsearch(stored, &by_key, compare_keys));
}

/* The record goes first, so that what a crash leaves is cleared away at the next start. */
static void remove_files(void *own) {
    char *path = text_format("%s/" RECORD_FILE, (char *)own);
    unlink(path);
    files_remove_tree(own);
    free(path);
}

static void unlist(room_list *list, room_song *self) {
    int place = 0;
    while (list->songs[place] != self) place++;
    memmove(&list->songs[place], &list->songs[place + 1], (--list->listed_count - place) * sizeof(room_song *));
    list->songs[list->listed_count] = self;
    self->is_removed = true;
    list->bytes -= self->bytes;
    all_bytes -= self->bytes;
    loop_background(remove_files, free, folder_of(&self->key));
}

static void free_song(room_song *self) {
    tdelete(self, &by_id, compare_ids);
    tdelete(self, &by_key, compare_keys);
    packed_folder_close(&self->imported);
    free(self);
}

void room_songs_remove(room_song *self, bool (*is_in_use)(const song *packed)) {
    room_list *list = find_list(self->room);
    for (int i = list->count - 1; i >= list->listed_count; i--) {
        if (is_in_use(list->songs[i]->imported.packed)) continue;
        free_song(list->songs[i]);
        list->songs[i] = list->songs[--list->count];
    }
    unlist(list, self);
}

static void free_list(room_list *list) {
    for (int i = 0; i < list->count; i++) free_song(list->songs[i]);
    free(list->songs);
    *list = lists[--list_count];
}

void room_songs_tick(bool (*exists)(const char *room)) {
    for (int i = list_count - 1; i >= 0; i--) {
        room_list *list = &lists[i];
        if (exists(list->room)) continue;
        while (list->listed_count) unlist(list, list->songs[list->listed_count - 1]);
        free_list(list);
    }
}

/* One that a later Tutti stored is left as it is. */
static void load(const char *name) {
    hash key;
    failure why = {0};
    room_song *self = hash_parse(name, &key) ? open_song(&key, &why) : NULL;
    if (self) room_songs_add(self);
    if (self || *name == '.') return;
    if (*why.text) log_line("a room's song is skipped: %s", why.text);
    char *path = text_format("%s/%s", folder, name);
    if (!failure_is(&why, STATE_FILE_NEWER)) files_remove_tree(path);
    free(path);
}

void room_songs_open(const char *state_folder, room_quota chosen) {
    char *absolute = files_absolute_path(state_folder);
    folder = text_format("%s/room-songs", absolute);
    free(absolute);
    quota = chosen;
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) load(entry->d_name);
    if (entries) closedir(entries);
}

void room_songs_close(void) {
    while (list_count) free_list(&lists[list_count - 1]);
    free(lists);
    free(folder);
}
