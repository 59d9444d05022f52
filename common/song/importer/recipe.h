/* The song.json that a user types, with any edits laid over it. Whatever it leaves out is 0 or NULL here. */
#pragma once

#include <jansson.h>

#include "song/importer/track.h"
#include "song/song.h"

/* For a guess that song.json may settle either way. */
typedef enum { WISH_GUESS, WISH_YES, WISH_NO } wish;

typedef struct {
    char *name;
    json_t *files; /* a list of names or patterns */
    int bitrate_kbps;
    wish repeats, runs_free;
} recipe_layer;

typedef struct {
    char *name;
    char *folder;
    int bars;
    bool is_cut;   /* out of longer tracks */
    int start_bar; /* if so; the downbeat is bar 1 */
} recipe_arrangement;

typedef struct {
    json_t *root;        /* "order", "race" and "scatter" are read from it once what they name is known */
    json_t *typed;       /* the file alone, or NULL */
    json_t *blamed;      /* a string: the key that a failure was last put down to */
    const json_t *edits; /* the keys that did not come from the file */
    char *text, *label;  /* of the file, to point into */

    char *title, *artist;
    double bpm;
    bool has_no_tempo;
    int beats_per_bar, beat_unit;
    int bars, bitrate_kbps; /* for the items that give none */
    bool has_gain, has_downbeat, has_no_sections, has_mp3_delay;
    double gain_db, downbeat_seconds;
    int mp3_delay_frames, section_bars, max_layers;
    wish tails, pairs, split_names, split_folders, loop_points, songs, rest, cues;
    wish runs_free; /* for the layers that do not say */
    bool adds_unlisted;
    json_t *keep, *skip; /* lists of names or patterns */
    int layer_count, arrangement_count;
    recipe_layer layers[SONG_MAX_LAYERS];
    recipe_arrangement arrangements[SONG_MAX_ARRANGEMENTS];
} recipe;

/* Fills a zeroed recipe, which is to be freed even on failure. `typed` was parsed from `text`, of the file that
 * messages call `label`; those three may be NULL, and so may `edits`. */
bool recipe_read(recipe *wishes, json_t *typed, const char *text, const char *label, json_t *edits, failure *why);

/* Leaves it zeroed. */
void recipe_free(recipe *wishes);

/* Puts the file and the line of a key, or of an item of its list unless `item` is -1, before the failure's text.
 * Returns false. */
bool recipe_blame(const recipe *wishes, const char *key, int item, failure *why);

/* The same, for one field of that item. */
bool recipe_blame_field(const recipe *wishes, const char *key, int item, const char *field, failure *why);

/* Whether one of a list of names or patterns, which may be NULL, means the track. */
bool recipe_names(const json_t *list, const track *candidate);

/* The same, with no patterns. */
bool recipe_names_exactly(const json_t *list, const track *candidate);

/* Bit n is set if the track plays in listed layer n. It plays in each layer that names it, or else in the first with a
 * pattern for it, so that "*" is the rest. */
uint64_t recipe_layers_of(const recipe *wishes, const track *candidate);

/* Whether "arrangements", "order" or "race" has that name or folder. */
bool recipe_mentions_arrangement(const recipe *wishes, const char *name);

bool recipe_frees_layer(const recipe *wishes, int layer);

/* Whether every layer that the track will play in is free. */
bool recipe_frees_track(const recipe *wishes, const track *candidate);

/* Whether a sub-folder of that name holds cues, which it does unless the song has it as an arrangement. */
bool recipe_takes_cues(const recipe *wishes, const char *folder);

/* In the file's own frames, for an MP3 that does not record it. */
int recipe_mp3_delay(const recipe *wishes);

bool recipe_uses_loop_points(const recipe *wishes);

/* Whether arrangements are to be cut out of longer tracks. */
bool recipe_cuts(const recipe *wishes);

/* The first arrangement that plays the folder's tracks, or NULL. */
const recipe_arrangement *recipe_find_folder(const recipe *wishes, const char *folder);
