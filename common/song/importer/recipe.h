/* The song.json that a user types. Whatever it leaves out is 0 or NULL here. */
#pragma once

#include <jansson.h>

#include "song/song.h"

typedef struct {
    char *name;
    char *source;     /* a layer's file, or an arrangement's folder */
    int bars;         /* of an arrangement */
    int bitrate_kbps; /* of a layer */
    bool plays_once;  /* a layer whose short stems are not loops */
} recipe_item;

typedef struct {
    json_t *root; /* "order" is read from it once the arrangements are known */
    char *title;
    double bpm;
    int beats_per_bar, beat_unit;
    int bars, bitrate_kbps; /* for the items that give none */
    int layer_count, arrangement_count;
    recipe_item layers[SONG_MAX_LAYERS];
    recipe_item arrangements[SONG_MAX_ARRANGEMENTS];
} recipe;

/* Fills a zeroed recipe, which is to be freed even on failure. */
bool recipe_read(json_t *root, recipe *wishes, failure *why);

void recipe_free(recipe *wishes);
