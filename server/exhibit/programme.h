/* What a session plays by itself: its playlist, and songs that speakers fetch before they play. */
#pragma once

#include "server/session.h"

/* After the session's config has changed. What is playing plays to its end. */
void programme_take_config(session *group);

/* Chooses the playlist's song for a session that is silent, so that speakers fetch it. */
void programme_cue(session *group);

/* Moves the playlist's items that begin by `frame` into the timeline. Returns whether there were any. */
bool programme_commit(session *group, int64_t frame);

/* The timeline with as much of the playlist after it as fits. */
timeline programme_timeline(const session *group);

/* Changes to the song once every native speaker has its layers of it. NULL calls that off. */
void programme_prepare(session *group, const song *packed);

void programme_tick(session *group);

bool programme_uses(const session *group, const song_shape *shape);

/* Adds "next" and "coming" to a session's status. */
void programme_describe(const session *group, json_t *status);
