#include "server/library/library.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "os/memory.h"
#include "server/library/room_songs.h"
#include "server/library/song_store.h"
#include "json/fields.h"

/* Long enough for a speaker on a poor link to learn of the new timeline. */
static const double UNLISTED_GRACE_S = 60;

static library_entry **entries; /* the listed ones, and then the others */
static int song_count, entry_count, revision;

int library_revision(void) { return revision; }

int library_count(void) { return song_count; }

const imported_song *library_at(int index) { return &entries[index]->imported; }

int library_entry_count(void) { return entry_count; }

int library_most_layers(void) {
    int most = room_songs_most_layers();
    for (int i = 0; i < song_count; i++) most = MAX(most, library_at(i)->packed->shape.layer_count);
    return most;
}

static int index_of_id(const hash *id, int end) {
    for (int i = 0; i < end; i++)
        if (hash_equal(&entries[i]->imported.packed->id, id)) return i;
    return -1;
}

const imported_song *library_find(const hash *id) {
    const int index = index_of_id(id, entry_count);
    if (index >= 0) return library_at(index);
    const room_song *own = room_songs_find(id);
    return own ? &own->imported : NULL;
}

const imported_song *library_find_cues(const hash *bank_id) {
    for (int i = 0; i < entry_count; i++)
        if (library_at(i)->cues && hash_equal(&library_at(i)->cues->packed->id, bank_id)) return library_at(i)->cues;
    return room_songs_find_cues(bank_id);
}

library_entry *library_find_entry(const hash *id) {
    const int index = index_of_id(id, song_count);
    return index < 0 ? NULL : entries[index];
}

const hash *library_key_of(const song *packed) {
    const room_song *own = room_songs_find(&packed->id);
    return own ? &own->key : &entries[index_of_id(&packed->id, entry_count)]->source.key;
}

static int index_of_key(const hash *key) {
    for (int i = 0; i < song_count; i++)
        if (hash_equal(&entries[i]->source.key, key)) return i;
    return -1;
}

library_entry *library_find_key(const hash *key) {
    const int index = index_of_key(key);
    return index < 0 ? NULL : entries[index];
}

static bool is_member_of(const library_entry *entry, const hash *whole) {
    return *whole->text && strcmp(fields_text(entry->source.record, "whole"), whole->text) == 0;
}

const song *library_find_latest_version(const hash *key) {
    const room_song *own = room_songs_find_key(key);
    if (own) return own->is_removed ? NULL : own->imported.packed;
    const library_entry *entry = library_find_key(key);
    for (int i = 0; !entry && i < song_count; i++)
        if (is_member_of(entries[i], key)) entry = entries[i];
    return entry ? entry->imported.packed : NULL;
}

const song *library_find_song(const hash *id) {
    const imported_song *found = library_find(id);
    return found ? found->packed : NULL;
}

static bool is_called(const song *packed, const char *title_or_id) {
    return strcmp(packed->id.text, title_or_id) == 0 || strcasecmp(packed->title, title_or_id) == 0;
}

static const song *find_called(const char *title_or_id, int *count, failure *why) {
    const library_entry *found = NULL;
    for (library_entry **entry = entries; entry && entry < entries + song_count; entry++) {
        if (!is_called((*entry)->imported.packed, title_or_id)) continue;
        if (!(*count)++ || fields_number_or_0((*entry)->source.record, "arrived") >=
                               fields_number_or_0(found->source.record, "arrived"))
            found = *entry;
    }
    if (!found) failure_set_as(why, "unknown_song", "no song is called \"%s\"", title_or_id);
    return found ? found->imported.packed : NULL;
}

const song *library_find_latest(const char *title_or_id, failure *why) {
    return find_called(title_or_id, &(int){0}, why);
}

const song *library_find_by_name(const char *title_or_id, const char *room, failure *why) {
    int count = 0;
    const song *found = NULL;
    for (int i = room ? room_songs_count(room) - 1 : -1; i >= 0; i--) {
        const song *own = room_songs_at(room, i)->imported.packed;
        if (is_called(own, title_or_id) && !count++) found = own;
    }
    if (!found) found = find_called(title_or_id, &count, why);
    if (count > 1) failure_set_as(why, "ambiguous", "several songs are called \"%s\"; give the id", title_or_id);
    return count > 1 ? NULL : found;
}

void library_free_source(library_source *source) {
    free(source->path);
    json_decref(source->record);
}

bool library_is_upload(const library_source *source) { return json_object_get(source->record, "upload"); }

/* Returns where it was. */
static int take_out(const library_entry *entry) {
    int index = 0;
    while (entries[index] != entry) index++;
    memmove(&entries[index], &entries[index + 1], (--entry_count - index) * sizeof(library_entry *));
    song_count -= index < song_count;
    return index;
}

static void insert(library_entry *entry, int index) {
    entries = memory_resize(entries, entry_count + 1, sizeof(library_entry *));
    memmove(&entries[index + 1], &entries[index], (entry_count++ - index) * sizeof(library_entry *));
    entries[index] = entry;
    revision++;
}

static void free_superseded(library_entry *entry) {
    while (!entry->readers && entry->superseded_count) import_free(&entry->superseded[--entry->superseded_count]);
}

static void free_entry(library_entry *entry) {
    take_out(entry);
    revision++;
    import_free(&entry->imported);
    free_superseded(entry);
    free(entry->superseded);
    library_free_source(&entry->source);
    free(entry);
}

static int unlist(library_entry *entry) {
    const int index = take_out(entry);
    insert(entry, entry_count);
    entry->unlisted_s = 0;
    return index;
}

void library_retire(library_entry *entry) { unlist(entry); }

static void swap_bytes(void *a, void *b, size_t size) {
    for (char *x = a, *y = b; size--; x++, y++) {
        const char first = *x;
        *x = *y;
        *y = first;
    }
}

#define SWAP_FIELD(a, b, field) swap_bytes(&(a)->field, &(b)->field, sizeof(a)->field)

/* What speakers are not told is no part of the id, so it may differ between two imports that have the same. */
static void swap_untold(song *a, song *b) {
    SWAP_FIELD(a, b, artist);
    SWAP_FIELD(a, b, shape.is_section);
    SWAP_FIELD(a, b, shape.cue_bank_id);
    SWAP_FIELD(a, b, cue_bank);
    SWAP_FIELD(a, b, cue_count);
    SWAP_FIELD(a, b, cue_names);
}

/* Timelines tell songs apart by their addresses, so a song that is here already keeps its entry and its `packed`. */
static library_entry *make_entry(imported_song imported) {
    const int same = index_of_id(&imported.packed->id, entry_count);
    library_entry *entry = same < 0 ? memory_new(1, sizeof *entry) : entries[same];
    if (same >= 0) {
        take_out(entry);
        imported_song old = entry->imported;
        swap_untold(old.packed, imported.packed);
        song *kept = old.packed;
        old.packed = imported.packed;
        imported.packed = kept;
        entry->superseded = memory_resize(entry->superseded, entry->superseded_count + 1, sizeof old);
        entry->superseded[entry->superseded_count++] = old;
        free_superseded(entry);
        library_free_source(&entry->source);
    }
    entry->imported = imported;
    return entry;
}

static void unlist_members(const hash *whole, const json_t *but) {
    for (int i = song_count - 1; i >= 0; i--) {
        bool stays = !is_member_of(entries[i], whole);
        for (size_t k = 0; !stays && k < json_array_size(but); k++)
            stays = json_equal(json_array_get(but, k), json_object_get(entries[i]->source.record, "member"));
        if (!stays) unlist(entries[i]);
    }
}

void library_keep_members(const library_source *whole, const json_t *members) {
    unlist_members(&whole->key, members);
    if (library_find_key(&whole->key)) unlist(library_find_key(&whole->key));
    if (library_is_upload(whole))
        json_object_del(song_store_records(), whole->key.text);
    else
        json_object_set(song_store_records(), whole->key.text, whole->record);
}

void library_put(library_source source, imported_song imported) {
    unlist_members(&source.key, NULL);
    const int replaced = index_of_key(&source.key);
    const int index = replaced < 0 ? song_count : unlist(entries[replaced]);
    library_entry *entry = make_entry(imported);
    entry->source = source;
    json_object_set(song_store_records(), source.key.text, source.record);
    insert(entry, index);
    song_count++;
}

void library_tick(bool (*is_in_use)(const song *packed), double now_s) {
    for (int i = 0; i < entry_count; i++) free_superseded(entries[i]);
    for (int i = entry_count - 1; i >= song_count; i--) {
        library_entry *entry = entries[i];
        if (entry->unlisted_s == 0 || entry->readers || is_in_use(entry->imported.packed)) entry->unlisted_s = now_s;
        if (now_s - entry->unlisted_s > UNLISTED_GRACE_S) free_entry(entry);
    }
}

void library_free(void) {
    while (entry_count) free_entry(entries[entry_count - 1]);
    free(entries);
    entries = NULL;
}
