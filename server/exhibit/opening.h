/* A session's day: opening and closing by its hours, and the hooks and the attract mode that go with them. */
#pragma once

#include <jansson.h>

#include "os/failure.h"

typedef struct {
    bool closed;
    bool kept_open;  /* the host has pressed play out of hours, which holds until the hours next change */
    int stopped_on;  /* the date of the host's stop, as YYYYMMDD: a session with hours plays again the next day */
    double opened_s; /* or when the server started */
    bool attracting;
    enum { ANNOUNCED_NOTHING, ANNOUNCED_START, ANNOUNCED_STOP } announced;
} opening;

struct session;

/* For a new session, before it can start. */
void opening_init(struct session *group);

json_t *opening_save(const struct session *group);

/* `saved` may be NULL. Call it after `stopped` is back. */
bool opening_restore(struct session *group, const json_t *saved, failure *why);

void opening_tick(struct session *group);

/* The host has asked it to play, or to stop. */
void opening_note_wish(struct session *group, bool to_play);

/* "playing", "pause", "closed", "stopped", or "waiting" for a first speaker. */
const char *opening_state(const struct session *group);
