/* Which device is which of the speakers that the config lists: the one with its id or, if it has none, the native
 * speaker that calls itself by its name. */
#pragma once

#include "server/exhibit/exhibit_state.h"

/* Of the speakers that the config lists for it. */
int listed_count(const struct session *session);

/* NULL unless it is listed. */
const config_speaker *listed_entry(const speaker *self);

/* After the session's config has changed. */
void listed_match_all(struct session *session, frame_time now);

/* After its mode or its speakers' entries have changed: those with layers of their own play them in any mode. */
void listed_follow_pins(struct session *session, frame_time now);

/* Whether the config lists it, and no other is there in its place. */
bool listed_awaits(const struct session *session, const speaker_hello *hello);

/* It has said hello; it is giving up its seat. */
void listed_admit(speaker *self, frame_time now);
void listed_release(speaker *self);

/* Unlike a name, a guest cannot claim an id. */
bool listed_has_id(const struct session *session, const hash *identity);

/* Whether any session lists one that has no seat, by its id or its name. */
bool listed_anywhere(const speaker *guest);

/* Hands over the entries of boards that have gone, and notices two that go by one name. */
void listed_tick(struct session *session, frame_time now);

/* The speaker of this entry's id or name if it has joined another session, or NULL. */
const speaker *listed_find_stray(const struct session *session, int index);

void listed_note_protocol(const struct session *session, const char *name, int protocol);

/* Those that the config gives it, and not its seat's. */
bool listed_plays_own_layers(const speaker *self);

/* Whichever it plays. */
layer_set listed_layers(const speaker *self, const song *packed);

/* The config's object for a session in a draft, or for one of its speakers, from 1. The first is made if need be. */
json_t *listed_draft_session(json_t *draft, const struct session *session);
json_t *listed_draft_speaker(json_t *draft, const struct session *session, int number);

json_t *listed_id_of(const speaker *self);
