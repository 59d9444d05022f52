/* The server's sessions. Each is a state machine with no I/O: transport.h, song_supply.h, roster.h and mix.h have what
 * can be asked of one, and it reports what follows to the listener in services.h. */
#pragma once

#include "net/address.h"
#include "server/session/services.h"

enum {
    MAX_SESSIONS = 64, /* besides rooms */
    MAX_ROOMS = 4000,
    MAX_GUEST_SESSIONS = 16, /* so that guests cannot use up the host's */
};

/* `epoch` names this run's clock. */
void sessions_start(const session_services *services, uint32_t epoch);
uint32_t sessions_epoch(void);

/* The clock has stood still, so this is as a restart: every speaker is cut off, and positions are recovered. */
void sessions_change_epoch(uint32_t epoch, frame_time now);

/* Several times a second. */
void sessions_tick(frame_time now);

/* Whether a timeline or a playlist points into the song. */
bool sessions_use_song(const song *packed);

/* Seats in use, in all sessions together. */
int sessions_count_seats(void);

/* Whether there are fewer seats than `limit`, if need be once those of parked sessions have been given up. */
bool sessions_make_room(int limit, frame_time now);

/* Also forgets every speaker. */
void sessions_free_all(frame_time now);

/* With the hidden ones, but without rooms, which are no part of the operator's installation. They come after those. */
int session_count(void);
int session_count_all(void);
struct session *session_at(int index);

/* A session that guests made is hidden once they have gone. It is kept in case they were only cut off. */
bool session_is_hidden(const struct session *self, frame_time now);

/* In any letter case. NULL if there is none, or if it is hidden. */
struct session *session_find(const char *name, frame_time now);

/* Likewise, but a hidden session is found by its own speakers' return. */
struct session *session_find_to_join(const char *name, const speaker_hello *hello, frame_time now);

/* Silent, with the library's first song. It replaces a hidden one of that name. NULL on failure. */
struct session *session_make(const char *name, bool permanent, frame_time now, failure *why);

/* Likewise, for a room. It is neither hidden nor ended when it is empty; that is for server/rooms to decide. */
struct session *session_make_room(const char *name, frame_time now, failure *why);
bool session_is_room(const struct session *self);

void session_end(struct session *self, frame_time now);

const char *session_name(const struct session *self);

/* Rises with every change that concerns all its speakers. */
uint64_t session_version(const struct session *self);

/* One that is not permanent lasts as long as it has speakers. */
bool session_is_permanent(const struct session *self);
void session_set_permanent(struct session *self, bool permanent, frame_time now);

/* What a config decides. */
typedef struct {
    bool is_exhibit;  /* so it plays on with no speakers */
    int listed_count; /* of speakers */
    double ceiling;   /* of the master volume */
    uint32_t seed;    /* of what is left to chance; 0 for a new one at each start from the top */
} session_rules;

void session_set_rules(struct session *self, session_rules rules, frame_time now);

/* The state of the policies, which the session only holds for them. */
struct exhibit **session_exhibit(const struct session *self);
struct race **session_race(const struct session *self);
struct room **session_room(const struct session *self);
