/* A packed song as its manifest describes it: everything but the audio. */
#pragma once

#include <stddef.h>

#include "core/music/timeline.h"
#include "os/failure.h"
#include "os/hash.h"

enum {
    SONG_MAX_MANIFEST_BYTES = 16 << 20,
    SONG_MAX_SEGMENT_BYTES = 1 << 20,
    SONG_FORMAT_VERSION = 1,
    SONG_MAX_NAME_BYTES = 255,
    SONG_MAX_HOURS = 4, /* of all arrangements together, so that the manifest stays within its limit */
    SONG_MAX_FRAMES = SONG_MAX_HOURS * 3600 * SONG_RATE,
    SONG_MAX_TAIL_FRAMES = 16 * SONG_RATE,
    SONG_MAX_BARS = 10000,
    SONG_MIN_BPM = 20,
    SONG_MAX_BPM = 400,
    SONG_MAX_GAIN_DB = 96, /* either way */
};

/* The moments of a race that may each have an arrangement. */
enum { SONG_RACE_LOBBY, SONG_RACE_RACE, SONG_RACE_LAST_LAP, SONG_RACE_PODIUM, SONG_RACE_MOMENTS };

#define SONG_FILE "song.json"
#define SONG_SEGMENT_FOLDER "segments"
#define SONG_CUE_FOLDER "cues" /* of a packed song, its cue bank: another packed song */
#define SONG_SEGMENT_SUFFIX ".opus"

typedef struct {
    int channels;   /* 1 or 2 */
    hash *segments; /* song_shape_stem_count() of them; a silent one has an empty name */
} song_stem;

typedef struct {
    hash id;       /* of the manifest's bytes */
    hash cue_bank; /* its id; empty if the song has no cues */
    int cue_count;
    song_shape shape;
    char *title;
    char *artist;     /* may be NULL */
    double bpm;       /* 0 with no tempo */
    double gain_db;   /* one for the whole song, applied when a segment is decoded */
    int beat_unit;    /* the metre's lower number */
    int guard_frames; /* extra audio at each end of every segment */
    char *layer_names[SONG_MAX_LAYERS];
    char *arrangement_names[SONG_MAX_ARRANGEMENTS];
    int race_arrangements[SONG_RACE_MOMENTS]; /* -1 where the song names none */
    song_stem *stems;                         /* arrangement * layer_count + layer */
    char *cue_names[SONG_MAX_CUES];
} song;

/* Reads a packed manifest, which is untrusted. NULL on failure. */
song *song_parse(const char *manifest, size_t size, failure *why);

/* Accepts NULL. */
void song_free(song *packed);
void song_free_shape(const song_shape *shape); /* frees the song that it is part of */

/* The index of the arrangement with this name, in any ASCII letter case, or -1 and a failure that lists them. */
int song_find_arrangement(const song *packed, const char *name, failure *why);

/* The index of the layer with this name, with or without a track number in front, or with this number from 1; or -1. */
int song_find_layer(const song *packed, const char *name);

bool song_has_segment(const song *packed, const hash *name);

/* The name of a segment, or NULL where the stem is silent. */
const hash *song_segment(const song *packed, int arrangement, int layer, int index);

/* The name of the manifest or the segment that a follower wants, or NULL where the stem is silent. */
struct fetch_job;
const hash *song_file_of_job(const struct fetch_job *job);

/* Where a server has that file, below its root. The caller frees it. */
char *song_path_of_file(const hash *song_id, const hash *name);

/* The length of a segment without its guards. */
int song_segment_frames(const song *packed, int arrangement, int layer, int index);

/* 0 with no tempo. */
int song_bars(const song *packed, int arrangement);

/* The song that a shape is part of. NULL for NULL. */
const song *song_of_shape(const song_shape *shape);
const song *song_of_entry(const timeline_entry *entry);
