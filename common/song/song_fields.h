/* The fields that the typed form and the packed form of song.json share. They are read as in json/fields.h. */
#pragma once

#include "song/song.h"
#include "json/fields.h"

/* The top object, if its version is one that we read. NULL on failure. */
json_t *song_fields_load(const char *bytes, size_t size, failure *why);

/* What song_parse() does once it has the JSON and its hash. */
song *song_read(json_t *manifest, const hash *id, failure *why);

bool song_fields_metre(const json_t *object, int *beats_per_bar, int *beat_unit, failure *why);

/* Looks up the arrangements that "order" lists or gives weights to, and sets the song's order. */
bool song_fields_order(const json_t *object, song *named, failure *why);

/* The keys of "race", in the order of the song's race_arrangements, and then NULL. */
extern const char *const SONG_RACE_KEYS[];

/* Looks up the arrangements that "race" names, and sets all of the song's race_arrangements. */
bool song_fields_race(const json_t *object, song *named, failure *why);

/* Sets the song's rules from "scatter". It must have its cues' names. */
bool song_fields_scatter(const json_t *object, song *named, failure *why);

/* Refuses a rule of the song's that would have over SCATTER_MAX_OVERLAP of the bank's cues sounding at once. */
bool song_fields_check_overlap(const song *named, const song_shape *bank, failure *why);

/* False unless it is [x, y], on the floor plan. */
bool song_fields_point(const json_t *pair, floor_point *point);
