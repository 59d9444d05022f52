/* Which device is which of the speakers that the config lists: the one with its id or, if it has none, the native
 * speaker that calls itself by its name. */
#pragma once

#include "server/exhibit/config.h"
#include "server/session.h"

/* What a session knows of one listed speaker. */
typedef struct listing {
    speaker *holder;    /* NULL while it is missing */
    int wrong_protocol; /* that a speaker of its name was last refused for, or 0 */
} listing;

/* Of the speakers that the config lists for it. */
int listing_count(const session *group);

/* NULL unless it is listed. */
const config_speaker *listing_of(const speaker *self);

/* After the session's config has changed. */
void listing_match_all(session *group);

/* Whether the config lists it, and no other is there in its place. */
bool listing_awaits(const speaker *self);

/* It has said hello, or has been given its seat back. */
void listing_admit(speaker *self);
void listing_release(speaker *self);

/* Unlike a name, a guest cannot claim it. */
bool listing_has_id(session *group, const hash *identity);

/* Hands over the entries of boards that have gone, and notices two that go by one name. */
void listing_tick(session *group);

/* Another session that a speaker of this entry's name has joined, or NULL. */
const session *listing_find_stray(const session *group, int index);

void listing_note_protocol(const session *group, const char *name, int protocol);

/* In the session's mode. */
layer_set listing_layers(const speaker *self, const song *packed);

/* The config's object for a session in a draft, or for one of its speakers, from 1. The first is made if need be. */
json_t *listing_draft_session(json_t *draft, const session *group);
json_t *listing_draft_speaker(json_t *draft, const session *group, int number);

json_t *listing_id_of(const speaker *self);
