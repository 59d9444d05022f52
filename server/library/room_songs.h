/* The songs that rooms have uploaded, and their quotas. They are in no list of the library. A room is given by its
 * code.
 *
 * Only the packed song is kept, in room-songs/KEY/ of the state folder, with a room.json that names its room. Uploads
 * and imports that are under way are in room-songs/work/. For the loop alone, unless it says otherwise. */
#pragma once

#include "net/address.h"
#include "song/import_types.h"

enum { ROOM_MAX_SONGS = 200, ROOM_QUOTAS_IN_ALL = 20 /* unless the operator says otherwise */ };

typedef struct {
    double each_bytes, all_bytes; /* 0 if rooms may not upload */
} room_quota;

typedef struct {
    hash key;
    hash content_id; /* the same for the same song in any room, unlike its id */
    char room[SESSION_MAX_NAME_BYTES + 1];
    imported_song imported;
    double bytes, added_s;
    bool is_removed; /* its files are gone, but a timeline may still point into it */
} room_song;

/* Reads those that are stored, and clears away unfinished work. Blocks. */
void room_songs_open(const char *state_folder, room_quota quota);
void room_songs_close(void);

room_quota room_songs_quota(void);
double room_songs_used_bytes(const char *room);

/* What the room may still add, by its own quota and by that of all rooms. */
double room_songs_left_bytes(const char *room);

/* False if that much more does not fit. `what` names it in the failure. */
bool room_songs_check_fit(const char *room, const char *what, double bytes, failure *why);

/* Counts what is on its way toward the quota of all rooms. Give it back with a negative number. */
void room_songs_reserve(double bytes);

/* Oldest first. */
int room_songs_count(const char *room);
room_song *room_songs_at(const char *room, int index);

/* Of any room, even if it is removed; or NULL. */
room_song *room_songs_find(const hash *id);
room_song *room_songs_find_key(const hash *key);
const imported_song *room_songs_find_cues(const hash *bank_id);

/* Of any song that a room has had. */
int room_songs_most_layers(void);

/* For the caller to free. Any thread. */
char *room_songs_work_folder(const hash *id);

/* What a packed song in that folder counts as. Blocks; any thread. */
double room_songs_measure(const char *folder, const imported_song *imported);

/* Moves a packed song into the store, and opens it. NULL on failure. Blocks; any thread. */
room_song *room_songs_store(const char *packed_folder, const char *room, double bytes);

/* Takes over a stored song, which its room can then play. */
void room_songs_add(room_song *stored);

/* Its files go at once. Songs that the room has removed earlier are freed, if they are not in use. */
void room_songs_remove(room_song *self, bool (*is_in_use)(const song *packed));

/* Removes the songs of rooms that have ended. */
void room_songs_tick(bool (*exists)(const char *room));
