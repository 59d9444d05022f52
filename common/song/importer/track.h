/* One mono or stereo recording: a user's file, or one channel or stream of it. */
#pragma once

#include <string.h>

#include "song/importer/audio_file.h"
#include "song/importer/sound.h"

#define TRACK_TOP_FOLDER "."

enum { TRACK_ROUNDING_FRAMES = SONG_RATE / 1000 };

typedef enum { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT } track_side;

typedef struct {
    char *path;         /* where its audio is; NULL while that is still in an archive or a file of many tracks */
    char *decoded_path; /* a copy that is quicker to read, or NULL */
    char *file;         /* for people, from the song's folder on */
    char *label;        /* for failures, with the song's own name */
    char *folder;       /* what stands for its arrangement, or TRACK_TOP_FOLDER */
    char *file_name;    /* of the user's file */
    char *bare_name;    /* that without its suffix, or the name of the channel or stream */
    char *name;         /* of its layer, unless song.json says otherwise */
    char *sort_name;    /* the same, with any number that orders it */
    char *long_name;    /* the same, before what it shares with the other tracks that play was taken off */
    char *short_name;   /* and after, as far as that can be foreseen; may be NULL */
    track_side side;
    audio_format format; /* of `path`, but with the tempo and loop points of the user's file */
    bool needs_ffmpeg, left_out;
    bool is_cue;  /* once it is open, a cue is left out too, so that it has no say in anything else */
    bool is_free; /* it plays only in free layers; known once the tempo is settled */
    char *damage; /* why it cannot be read, or NULL */

    /* Where edits were made on an earlier export. The two texts are what those call it, and may be NULL. */
    bool is_known, was_skipped;
    bool is_mistakable; /* its present names are those that the edits have for another track */
    char *id, *known_name;

    int64_t origin;         /* the frame of the file, at its own rate, that counts as the first */
    int64_t frames;         /* from there, at SONG_RATE, as are the next three */
    int64_t silent_frames;  /* before the first sound */
    int64_t audible_frames; /* up to where only silence follows; 0 if all is silent */
    int slack_frames;       /* how far rounding and padding may have moved its end */
    bool is_stereo;         /* its channels differ */
    double lufs;            /* only of a lone track */
    sound *sound;           /* NULL once the song is planned */
    double own_bpm;         /* what it says of itself and its length agrees with, or 0 */
} track;

static inline bool track_is_at_top(const track *each) { return strcmp(each->folder, TRACK_TOP_FOLDER) == 0; }

/* What "keep" and "skip" can call it, whatever its file is called later. */
static inline const char *track_id(const track *each) { return each->id ? each->id : each->file; }

/* -78 dB: just above the dither of a 16-bit file. */
#define TRACK_AUDIBLE_SAMPLE (1.0f / 8192)
