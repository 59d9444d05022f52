/* What a config makes a session play: its playlist, and each listed speaker's part of a state. The server and
 * `tutti render` both go by this. */
#pragma once

#include "exhibit/config.h"

/* The items of one round, in which a song and the pauses after it come as often as its weight says. */
int config_count_round(const config_session *setup);

/* Not yet running, and with no seed. An item has no song if the library lacks it. `setup` may be NULL. */
playlist config_playlist(const config_session *setup, const config_songs *songs,
                         playlist_item items[PLAYLIST_MAX_ITEMS]);

/* Songs that a speaker may come to play, each once. Zero is empty. */
typedef struct {
    int count;
    const song *songs[ROUTING_MAX_SONGS];
} song_set;

/* Unless it is NULL or there already, or there is no room. */
void song_set_add(song_set *self, const song *packed);

/* A layer or a cue, and where it is. */
typedef struct {
    const char *name;
    const sound_path *path;
} named_path;

/* With no "seconds" it goes at a walking pace. */
sound_path config_path(const config_place *place, bool loops);

/* The "outputs" and "pins" of a state's "speaker". `gains` has a factor for each output, or is NULL. */
json_t *config_describe_outputs(const config_speaker *entry, const float *gains, const song_set *songs);

/* The layout of the outputs that have a position, on the listed speakers for which `is_there` is true, or on all
 * if that is NULL. */
panning_layout config_layout(const config_session *setup, const bool is_there[]);

/* The "floor" of a state's "session"; NULL if no output has a position, or `setup` is NULL. The `moved` sounds outrank
 * the config's. */
json_t *config_describe_floor(const config_session *setup, const bool is_there[], const named_path *moved,
                              int moved_count, const song_set *songs);

/* The "floor_points" of a speaker that is there: each output's number in that layout from 1, or 0. NULL if none has a
 * position, or `entry` is NULL. */
json_t *config_describe_points(const config_session *setup, const bool is_there[], const config_speaker *entry);

bool config_has_position(const config_speaker *entry);
