/* Every speaker that the server knows, by identity. One with no seat is kept only for its name and settings. */
#pragma once

#include "server/session/speaker.h"

enum { GUESTS_MAX = 50000, GUESTS_MAX_DAYS = 90 };

/* NULL if there is none. */
speaker *guests_find(const hash *identity);
speaker *guests_find_or_make(const hash *identity);

/* The one seen last among those that fit, or NULL. It may look at them all. */
speaker *guests_find_newest(bool (*fits)(const speaker *guest, const void *context), const void *context);

/* Takes "name", "volume", "muted", "side" and "trim_ms" from an object, and changes nothing if one is wrong. `host_of`
 * is the session whose host asks, or NULL if the guest does. With `is_lasting` the guest is never forgotten. What a
 * host asks without it holds in that session alone, since anybody can be the host of a room. */
bool guests_change(speaker *self, const json_t *changes, const char *host_of, bool is_lasting, failure *why);
bool guests_check_change(const json_t *changes, failure *why);

/* It is joining this session, where it is muted only if it was muted there, and has what a room's host has set. */
void guests_enter(speaker *self, const char *session_name);

/* Gives it back its own name and settings, until it enters a session. */
void guests_drop_room_settings(speaker *self);

/* What the host of a room has set on its guests, to be stored with the room; or NULL. */
json_t *guests_save_room(const char *session_name);

/* Before the room's seats are restored. With NULL it forgets them, as the room has ended. */
void guests_restore_room(const char *session_name, const json_t *saved);

/* It has taken a seat or, if it has none, given one up. Then it is freed, unless it has settings to keep. */
void guests_note_seen(speaker *self);

/* Forgets those who have not been seen for GUESTS_MAX_DAYS, and the oldest beyond GUESTS_MAX, unless the host has set
 * something of theirs or they are listed. `day` counts from 1970, and is 0 if it is not known. Call it often. */
void guests_forget_old(int day, bool (*is_listed)(const speaker *guest));

void guests_free_all(void);

/* What is stored of a speaker. */
typedef struct {
    hash identity;
    char name[SPEAKER_MAX_NAME_BYTES + 1];
    bool renamed, set_by_host;
    int seen_day;
    speaker_settings settings;
    char muted_in[SESSION_MAX_NAME_BYTES + 1];
} guest_record;

typedef struct {
    bool is_whole; /* so they replace all that is stored, and do not follow it */
    int count;
    guest_record *records; /* for the taker to free */
} guest_changes;

/* What is to be stored since the last call. There may be nothing. */
guest_changes guests_take_changes(void);

/* What is stored cannot be added to, so the next changes are whole. */
void guests_store_anew(void);

/* Any thread. */
json_t *guests_describe(const guest_record *record);

/* Takes one stored record, which outranks any earlier one of that identity. */
bool guests_restore(const json_t *saved, failure *why);
