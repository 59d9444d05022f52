/* A song on its way from a user's files to its packed form. The steps fill it in, in the order they are listed. */
#pragma once

#include <jansson.h>

#include "song/importer/recipe.h"

typedef struct {
    char *path;             /* NULL where the layer is missing from the arrangement */
    const char *file;       /* the end of `path`, from the song's folder on */
    int64_t frames;         /* at SONG_RATE, as are the next two */
    int64_t audible_frames; /* up to where only silence follows */
    int slack_frames;       /* how far rounding and padding may have moved its end */
    int loop_bars;          /* 0 unless it repeats to fill the arrangement */
} draft_stem;

typedef struct {
    const char *path; /* as the user gave it */
    recipe wishes;    /* after layout, it lists every layer and arrangement */
    song *packed;
    draft_stem *stems; /* in the order of the song's */
    json_t *skipped;   /* objects with "file" and "reason" */
    json_t *guesses;   /* strings */
} draft;

/* Finds the layers and arrangements from the names of the files, without opening them. */
bool draft_lay_out(draft *work, failure *why);

/* Reads every file through, for its length, its channels and any damage. */
bool draft_survey(draft *work, failure *why);

/* Settles the tempo, the length of each arrangement, and how each stem fills it. */
bool draft_fit(draft *work, failure *why);

/* Writes the segments into `segment_folder`, and sets their names and the song's gain. */
bool draft_encode(draft *work, const char *segment_folder, failure *why);

void draft_free(draft *work);

static inline int draft_stem_count(const draft *work) {
    return work->packed->shape.arrangement_count * work->packed->shape.layer_count;
}

static inline draft_stem *draft_stem_at(const draft *work, int arrangement, int layer) {
    return &work->stems[arrangement * work->packed->shape.layer_count + layer];
}

/* Notes something that the user did not state and may want to correct. */
__attribute__((format(printf, 2, 3))) void draft_guess(draft *work, const char *format, ...);

void draft_skip(draft *work, const char *file, const char *reason);

/* Checks the length of all arrangements together against the limit. */
bool draft_check_length(const draft *work, double frames, failure *why);

/* A copy of a file's name that JSON can hold and a terminal can show, for the caller to free. */
char *draft_printable(const char *text);
