/* A song on its way from a user's files to its packed form. The steps fill it in, in the order they are listed. */
#pragma once

#include "song/importer/progress.h"
#include "song/importer/pulse.h"
#include "song/importer/recipe.h"
#include "song/importer/track.h"

enum {
    DRAFT_MAX_TRACKS = 4096,
    DRAFT_HALF_BAR_SLACK_FRAMES = SONG_RATE / 100,
    DRAFT_MAX_OPEN_TRACKS = 400, /* in one arrangement: all are read abreast, each on two descriptors */
};

/* The code of a failure that no edit is to blame for. */
#define DRAFT_BAD_AUDIO "bad_audio"

/* A track's share in a stem. */
typedef struct {
    const track *source;
    int64_t offset_frames; /* where in the track the arrangement starts; negative if before it */
    int loop_beats;        /* 0 unless it repeats to fill the arrangement */
    int tail_frames;       /* that ring on after each pass through it */
} draft_part;

typedef struct {
    draft_part *parts; /* none where the layer is missing from the arrangement */
    int part_count;
    bool has_tail;
} draft_stem;

typedef struct {
    const char *path;   /* as the user gave it */
    const char *label;  /* what messages call it */
    const char *member; /* as in import_options, as are the next three */
    json_t *edits, *earlier_edits, *known_tracks;
    bool is_archive, has_song_file_inside;
    hash listed; /* of the files, with their sizes and times */
    progress meter;
    struct cache_entry *scratch; /* NULL until it is needed */
    char *title;                 /* unless song.json gives one */
    char *wrappings;             /* the names of the archive and folders round the files */
    char *song_file_path;        /* NULL if there is none */
    recipe wishes;               /* after layout, it lists every layer and arrangement */
    track *tracks;
    int track_count;
    pulse heard;
    double downbeat_seconds; /* where bar 1 starts in the tracks */
    bool is_one_piece;       /* one arrangement, which starts on the last bar line before the music does */
    bool is_finished_song;   /* one file, which takes its title from its tags and is matched in loudness */
    bool has_title_in_names, may_be_songs;
    song *packed;
    draft_stem *stems;                /* in the order of the song's */
    song *cue_bank;                   /* NULL if there are no cues */
    const track *cues[SONG_MAX_CUES]; /* in the order of the bank's */
    json_t *skipped;                  /* objects with "file", "code" and "reason" */
    json_t *guesses;                  /* strings */
    json_t *unused_edits;             /* objects with "key", "reason" and, for an item of a list, "name" */
    json_t *absent_tracks;            /* the known ones that were not found */
} draft;

struct listing;
struct layer_store;

/* `path` and the options' contents must outlive the draft. */
draft *draft_new(const char *path, const import_options *options);

/* Makes a track of each file, or one of each of its channels or streams. */
bool draft_open_tracks(draft *work, const struct listing *found, failure *why);

/* Puts the song's cover into the folder, if it has one. */
bool draft_keep_cover(draft *work, const struct listing *found, const char *folder, failure *why);

/* Finds each track's length and sound, and the pulse of them all. */
bool draft_survey(draft *work, failure *why);

/* Whether the source is one mono or stereo file, or a member of several songs. It is known before the survey. */
bool draft_is_lone(const draft *work);

/* The files, if each is a song of its own. Otherwise NULL, and it sets `is_finished_song`. */
json_t *draft_find_songs(draft *work);

/* Takes the steps from here to draft_tell_unused(), none of which reads audio. */
bool draft_plan(draft *work, failure *why);

/* Reads titles, layers, arrangements and pairs out of the tracks' names, and puts the tracks in order. */
void draft_name_tracks(draft *work);

/* Sets each track's short_name. */
void draft_foresee_names(draft *work);

/* Finds the tracks that the edits were made on. */
void draft_recall_tracks(draft *work);

/* Leaves out what song.json does not want, what is silent or no music, and, by draft_leave_out_doubles(), what would
 * sound twice. */
bool draft_select(draft *work, failure *why);
void draft_leave_out_doubles(draft *work);

/* Takes off the names what the tracks that are left have in common. */
void draft_shorten_names(draft *work);

/* Sets the song's tempo and metre, and leaves out loops at another tempo. */
bool draft_settle_tempo(draft *work, failure *why);

/* Settles the layers and the arrangements, and the tracks of each stem. */
bool draft_lay_out(draft *work, failure *why);

/* Settles the length of each arrangement, and how each track fills it. */
bool draft_fit(draft *work, failure *why);

/* Names the song's cues, and gives its cue bank their lengths. */
bool draft_plan_cues(draft *work, failure *why);

/* Whether "skip" has the cue. */
bool draft_skips_cue(const draft *work, const track *cue);

/* Notes what song.json or an edit says in vain. */
void draft_tell_unused(draft *work);

/* Or the encoder's memory would come on top of the survey's. draft_describe_tracks() needs them. */
void draft_forget_sounds(draft *work);

/* Writes the segments that `stored` lacks into `segment_folder`, sets their names, and sets the peak in `stored`. */
bool draft_encode(draft *work, struct layer_store *stored, const char *segment_folder, failure *why);

/* For import_options' `known_tracks`. */
json_t *draft_describe_tracks(const draft *work);

/* For imported_song's `layout`. */
json_t *draft_describe_layout(const draft *work);

void draft_free(draft *work);

/* Loops over the tracks that are not left out. */
#define DRAFT_EACH_TRACK(each, work)                                                                                   \
    for (track * (each) = draft_next_track(work, NULL); (each); (each) = draft_next_track(work, each))

track *draft_next_track(const draft *work, const track *after);

/* And over the cues, whether or not "skip" has them. */
#define DRAFT_EACH_CUE(each, work)                                                                                     \
    for (track * (each) = draft_next_cue(work, NULL); (each); (each) = draft_next_cue(work, each))

track *draft_next_cue(const draft *work, const track *after);

static inline int draft_stem_count(const draft *work) {
    return work->packed->shape.arrangement_count * work->packed->shape.layer_count;
}

static inline draft_stem *draft_stem_at(const draft *work, int arrangement, int layer) {
    return &work->stems[arrangement * work->packed->shape.layer_count + layer];
}

/* Any bytes, as a string that JSON can hold. */
json_t *draft_tidy_string(const char *text);

/* A copy that is short enough for a manifest. */
char *draft_fit_name(const char *name);

/* Notes something that the user did not state and may want to correct. */
__attribute__((format(printf, 2, 3))) void draft_guess(draft *work, const char *format, ...);

/* `code` is for programs, and never changes. `reason` is for people. */
void draft_skip(draft *work, const char *file, const char *code, const char *reason);

void draft_skip_track(draft *work, track *unwanted, const char *code, const char *reason);

/* Whether "keep" has it, or a layer names it with no pattern. An edit asks only for what played when it was made. */
bool draft_is_asked_for(const draft *work, const track *each);

/* Skips the track for a guessed reason, unless it is asked for. Returns whether it did. */
bool draft_leave_out(draft *work, track *unwanted, const char *code, const char *reason);

/* Notes that a key, or the item of its list that has that name, has no effect. */
__attribute__((format(printf, 4, 5))) void draft_unused_item(draft *work, const char *key, const char *name,
                                                             const char *format, ...);

#define draft_unused(work, key, ...) draft_unused_item(work, key, NULL, __VA_ARGS__)

/* The other half of a stereo pair, or NULL. */
track *draft_partner_of(const draft *work, const track *half);

/* Whether the earlier edits had a section that starts there. */
bool draft_had_section(const draft *work, const recipe_arrangement *section);

/* Whether the arrangement was cut from right after the one before it. */
bool draft_carries_on(const draft *work, int arrangement);

/* Checks the length of all arrangements together against the limit. */
bool draft_check_length(const draft *work, double frames, failure *why);

/* A folder for files on their way, which goes with the draft. NULL on failure. */
const char *draft_scratch(draft *work, failure *why);
