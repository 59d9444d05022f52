/* Turns the layout that Tutti 0.1.0 gave a song into edits, so that today's guesses cannot shift an exhibit's layers.
 * `old` is that import's notes, with its song.json as "manifest"; or only its layers, with no manifest. */
#pragma once

#include "song/importer/draft.h"

/* From the cache, or else from a list of its layers' names, which may be NULL. NULL if neither has it. */
json_t *old_layout_find(const char *path, const json_t *layer_names);

/* The edits that bring the old layout back, on top of `edits`, or NULL if the draft has it already. `planned` is NULL
 * if today's guesses made no song. */
json_t *old_layout_edits(const json_t *old, const draft *planned, json_t *edits);

/* For import_options' `known_tracks`. */
json_t *old_layout_tracks(const json_t *old);
