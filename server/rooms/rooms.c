#include "server/rooms/rooms.h"

#include <stdlib.h>

#include "os/memory.h"
#include "server/rooms/codes.h"
#include "server/session/guests.h"
#include "server/session/roster.h"

static int most_per_address;

void rooms_open(int per_address) { most_per_address = per_address; }

bool rooms_are_open(void) { return most_per_address; }

int rooms_count(void) { return session_count_all() - session_count(); }

room *rooms_at(int index) { return room_of(session_at(session_count() + index)); }

room *room_of(const struct session *session) { return *session_room(session); }

room *rooms_find(const char *code) {
    const struct session *session = session_find(code, 0); /* a room is never hidden, so the time does not matter */
    return session ? room_of(session) : NULL;
}

/* An empty secret leaves it with none. */
static void set_key(room *self, known_key *key, const hash *secret) {
    if (*key->secret.text) keys_remove(key);
    *key = (known_key){0};
    if (*secret->text) keys_add_for_room(key, secret, session_name(self->session));
}

static hash secret_of(const hash *key) { return hash_of(key->text, HASH_DIGITS); }

room *rooms_adopt(struct session *session, const hash *secret, const hash *offered, const hash *network,
                  frame_time now) {
    room *self = *session_room(session) = memory_new(1, sizeof *self);
    *self = (room){.session = session, .network = *network, .used_at = now};
    set_key(self, &self->key, secret);
    set_key(self, &self->offered, offered);
    session_report(session, SESSION_SET, NULL, now);
    return self;
}

static bool check_address(const hash *network, failure *why) {
    int count = 0;
    for (int i = 0; i < rooms_count(); i++) count += hash_prefix(&rooms_at(i)->network) == hash_prefix(network);
    return count < most_per_address ||
           FAIL_AS(why, "too_many_rooms", "this network has its limit of %d rooms; end one, or try again later",
                   most_per_address);
}

room *rooms_start(const char *sender, hash *key, frame_time now, failure *why) {
    const hash network = codes_network_of(sender);
    if (!check_address(&network, why)) return NULL;
    room_code code = codes_make();
    while (session_find(code.text, now)) code = codes_make();
    struct session *session = session_make_room(code.text, now, why);
    *key = hash_random();
    const hash secret = secret_of(key);
    return session ? rooms_adopt(session, &secret, &(hash){""}, &network, now) : NULL;
}

hash room_offer_key(room *self, frame_time now) {
    const hash key = hash_random(), secret = secret_of(&key);
    set_key(self, &self->offered, &secret);
    session_report(self->session, SESSION_SET, NULL, now);
    return key;
}

bool room_accept_key(room *self, const known_key *shown, frame_time now) {
    if (!hash_equal(&shown->id, &self->offered.id)) return false;
    set_key(self, &self->offered, &(hash){""});
    set_key(self, &self->key, &shown->secret);
    session_report(self->session, SESSION_SET, NULL, now);
    return true;
}

bool rooms_check_code(const char *name, const hash *identity, const char *sender, frame_time now, failure *why) {
    if (!rooms_are_open() || !codes_is_one(name)) return true;
    const struct session *session = session_find(name, now);
    const speaker *known = guests_find(identity);
    if (session && known && known->session == session) return true;
    return codes_count_try(sender, session, (double)now / SONG_RATE, why) &&
           (session || FAIL_AS(why, "unknown", "there is no room with that code"));
}

void rooms_tick(frame_time now) {
    for (int i = rooms_count() - 1; i >= 0; i--) {
        room *self = rooms_at(i);
        if (roster_count(self->session)) self->used_at = now;
        if (now - self->used_at >= SECONDS(60 * ROOM_EMPTY_MINUTES)) session_end(self->session, now);
    }
}

void rooms_release(struct session *session) {
    room *self = room_of(session);
    if (!self) return;
    set_key(self, &self->key, &(hash){""});
    set_key(self, &self->offered, &(hash){""});
    guests_restore_room(session_name(session), NULL);
    free(self->saved_line);
    free(self);
}
