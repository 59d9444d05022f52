/* A song on its way from a user's files to its packed form. The steps fill it in, in the order they are listed. */
#pragma once

#include "song/importer/progress.h"
#include "song/importer/recipe.h"
#include "song/importer/track.h"

enum {
    DRAFT_MAX_TRACKS = 4096,
    DRAFT_MAX_OPEN_TRACKS = 400, /* in one arrangement: all are read abreast, each on two descriptors */
};

/* A track's share in a stem. */
typedef struct {
    const track *source;
    int64_t offset_frames; /* where in the track the arrangement starts; negative if before it */
    int loop_bars;         /* 0 unless it repeats to fill the arrangement */
    int tail_frames;       /* that ring on after each pass through it */
} draft_part;

typedef struct {
    draft_part *parts; /* none where the layer is missing from the arrangement */
    int part_count;
    bool has_tail;
} draft_stem;

typedef struct {
    const char *path;  /* as the user gave it */
    const char *label; /* what messages call it */
    json_t *edits;
    progress meter;
    struct cache_entry *scratch;
    char *title;     /* unless song.json gives one */
    char *wrappings; /* the names of the archive and folders round the files */
    recipe wishes;   /* after layout, it lists every layer and arrangement */
    track *tracks;
    int track_count;
    song *packed;
    draft_stem *stems; /* in the order of the song's */
    json_t *skipped;   /* objects with "file", "code" and "reason" */
    json_t *guesses;   /* strings */
} draft;

struct listing;

/* `path` and the options' contents must outlive the draft. */
draft *draft_new(const char *path, const import_options *options);

/* Makes a track of each file, or one of each of its channels or streams. */
bool draft_open_tracks(draft *work, const struct listing *found, failure *why);

/* Reads titles, layers, arrangements and pairs out of the tracks' names, and puts the tracks in order. */
void draft_name_tracks(draft *work);

/* Leaves out what song.json does not want, and what would sound twice. */
bool draft_select(draft *work, failure *why);

/* Finds each track's length and where it sounds, and leaves out the silent ones. */
bool draft_survey(draft *work, failure *why);

/* Sets the song's tempo and metre, and leaves out loops at another tempo. */
bool draft_settle_tempo(draft *work, failure *why);

/* Settles the layers and the arrangements, and the tracks of each stem. */
bool draft_lay_out(draft *work, failure *why);

/* Settles the length of each arrangement, and how each track fills it. */
bool draft_fit(draft *work, failure *why);

/* Writes the segments into `segment_folder`, and sets their names and the song's gain. */
bool draft_encode(draft *work, const char *segment_folder, failure *why);

/* For imported_song's `layout`. */
json_t *draft_describe_layout(const draft *work);

void draft_free(draft *work);

/* Loops over the tracks that are not left out. */
#define DRAFT_EACH_TRACK(each, work)                                                                                   \
    for (track * (each) = draft_next_track(work, NULL); (each); (each) = draft_next_track(work, each))

track *draft_next_track(const draft *work, const track *after);

static inline int draft_stem_count(const draft *work) {
    return work->packed->shape.arrangement_count * work->packed->shape.layer_count;
}

static inline draft_stem *draft_stem_at(const draft *work, int arrangement, int layer) {
    return &work->stems[arrangement * work->packed->shape.layer_count + layer];
}

/* Notes something that the user did not state and may want to correct. */
__attribute__((format(printf, 2, 3))) void draft_guess(draft *work, const char *format, ...);

/* `code` is for programs, and never changes. `reason` is for people. */
void draft_skip(draft *work, const char *file, const char *code, const char *reason);

/* Skips the track for a guessed reason, unless song.json asks for it by name. Returns whether it did. */
bool draft_leave_out(draft *work, track *unwanted, const char *code, const char *reason);

/* Checks the length of all arrangements together against the limit. */
bool draft_check_length(const draft *work, double frames, failure *why);

/* A folder for files on their way, which goes with the draft. NULL on failure. */
const char *draft_scratch(draft *work, failure *why);
