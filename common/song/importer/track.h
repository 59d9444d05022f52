/* One mono or stereo recording: a user's file, or one channel or stream of it. */
#pragma once

#include "song/importer/audio_file.h"

#define TRACK_TOP_FOLDER "."

typedef enum { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT } track_side;

typedef struct {
    char *path;      /* where its audio is */
    char *file;      /* for people, from the song's folder on */
    char *label;     /* for failures, with the song's own name */
    char *folder;    /* what stands for its arrangement, or TRACK_TOP_FOLDER */
    char *file_name; /* of the user's file */
    char *bare_name; /* that without its suffix, or the name of the channel or stream */
    char *name;      /* of its layer, unless song.json says otherwise */
    char *sort_name; /* the same, with any number that orders it */
    track_side side;
    audio_format format; /* of `path`, but with the tempo and loop points of the user's file */
    bool left_out;

    int64_t origin;         /* the frame of the file, at its own rate, that counts as the first */
    int64_t frames;         /* from there, at SONG_RATE, as are the next three */
    int64_t silent_frames;  /* before the first sound */
    int64_t audible_frames; /* up to where only silence follows; 0 if all is silent */
    int slack_frames;       /* how far rounding and padding may have moved its end */
    bool is_stereo;         /* its channels differ */
    double own_bpm;         /* what it says of itself and its length agrees with, or 0 */
} track;

/* -78 dB: just above the dither of a 16-bit file. */
#define TRACK_AUDIBLE_SAMPLE (1.0f / 8192)
