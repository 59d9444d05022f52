/* The songs and cue banks that a session's speakers are told of, and so have or are fetching. */
#pragma once

#include "exhibit/config_score.h"
#include "server/exhibit/exhibit_state.h"

typedef struct {
    timeline line; /* as transport_forecast() gives these two */
    playlist rest;
    song_set songs; /* what is heard now comes first */
} repertoire;

repertoire repertoire_of(const struct session *session, frame_time now);

/* The bank that has a cue of that name, and its index there. The songs' cues outrank the built-in ones.
 * NULL after failing with a list of the names. */
const song *repertoire_find_cue(const repertoire *self, const char *name, int *index, failure *why);

/* Speakers fetch them only where there is a use for them. */
bool repertoire_has_built_in_cues(const exhibit *show);

/* The names of the songs' cues, each once. */
json_t *repertoire_cue_names(const repertoire *self);

/* Adds "playlist", "cue_banks" and "standby" to the "session" of a state. */
void repertoire_describe(const repertoire *self, const struct session *session, json_t *shared, frame_time now);

/* Tells speakers if a song's cues, or the song of a scene, have changed. */
void repertoire_follow_library(struct session *session, frame_time now);
