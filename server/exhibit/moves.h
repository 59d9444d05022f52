/* Layers and cues that are moved about the floor plan live. A move outranks the config's place for that sound, until
 * it is released or the config says something new of the sound. */
#pragma once

#include "exhibit/config_score.h"
#include "server/exhibit/triggered.h"

/* Where a move or else the config has put it. It has no points if neither has. */
config_place moves_find_place(const struct session *session, const char *name, frame_time now);

/* The song's layers that have a place, which every output with a position plays. */
layer_set moves_placed_layers(const struct session *session, const song *packed);

/* All that a speaker plays: listed_layers(), and those if it has a position. */
layer_set moves_heard_layers(const speaker *self, const song *packed);

/* Whether outputs with a position have something of the song to play, even with no layers of their own. */
bool moves_floor_plays(const struct session *session, const song *packed);

/* To one point it glides, and speakers are told of many such moves together. Along a path it goes once, and stays at
 * the end. */
bool moves_place(struct session *session, const char *name, const config_place *place, frame_time now, failure *why);

void moves_release(struct session *session, const char *name, frame_time now);

void moves_follow_config(struct session *session, frame_time now);

/* Tells speakers of moves that have waited, and of outputs that have come to the floor plan or gone. */
void moves_tick(struct session *session, frame_time now);

/* The "floor" of a state's "session", and the "floor_points" of its "speaker". Either may be NULL. */
json_t *moves_describe_floor(const struct session *session, const song_set *songs, frame_time now);
json_t *moves_describe_points(const speaker *self);

/* For a console: each sound that has a place, with what the config says of it and where it has been `moved_to`. */
json_t *moves_describe(const struct session *session, frame_time now);
