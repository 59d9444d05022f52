/* Rooms: sessions that anybody may start, each with a key of its own. See docs/rooms.md. */
#pragma once

#include "server/http/keys.h"
#include "server/session/session.h"

enum { ROOMS_PER_ADDRESS = 10, ROOM_EMPTY_MINUTES = 30 };

typedef struct room {
    struct session *session;
    known_key key;
    known_key offered; /* to the next host. It takes the key's place when it is first used; until then it may be lost */
    hash network;      /* that it was started from */
    frame_time used_at; /* when it last had a speaker */
    char *saved_line;   /* what app/saved_rooms.c last stored of it, or NULL */
} room;

/* `per_address` is the most that one address may have at once. With 0, as at first, there are no rooms. */
void rooms_open(int per_address);
bool rooms_are_open(void);

int rooms_count(void);
room *rooms_at(int index);

/* NULL if the session is no room. */
room *room_of(const struct session *session);

/* By its code, or NULL. */
room *rooms_find(const char *code);

/* Gives its key, which is not kept. NULL on failure. */
room *rooms_start(const char *sender, hash *key, frame_time now, failure *why);

/* Makes a room of a session from session_make_room(). `offered` may be empty. */
room *rooms_adopt(struct session *session, const hash *secret, const hash *offered, const hash *network,
                  frame_time now);

/* A key for the next host, in the stead of any that is on offer. */
hash room_offer_key(room *self, frame_time now);

/* If that is the key on offer, it becomes the room's only one. Returns whether it has. */
bool room_accept_key(room *self, const known_key *shown, frame_time now);

/* Whether a speaker may try to join the session of that name. It counts wrong codes. */
bool rooms_check_code(const char *name, const hash *identity, const char *sender, frame_time now, failure *why);

/* Ends those that have been empty for too long. */
void rooms_tick(frame_time now);

/* The session is ending. */
void rooms_release(struct session *session);
