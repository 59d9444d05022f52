/* Splits a file that holds several tracks, or that needs another program, into plain WAV files. */
#pragma once

#include "song/importer/draft.h"

/* Zero is empty. Piece n is written to BASE-n.wav, from 0. */
typedef struct {
    int count;
    char *names[SONG_MAX_LAYERS]; /* NULL where the file gives none; the caller frees them */
    bool has_mix;                 /* the file has its pieces mixed too, which was not written */
} split_pieces;

/* One piece for each channel. */
bool split_channels(draft *work, const track *whole, const char *base, split_pieces *pieces, failure *why);

/* One piece for each audio stream of an MP4 or a compressed CAF, through ffmpeg. */
bool split_mp4(draft *work, const track *whole, const char *base, split_pieces *pieces, failure *why);

/* A stem file names its stems in JSON, in a box that ffmpeg does not show. NULL if there is none. */
json_t *split_read_stem_box(const char *path);

/* For the caller to free. */
char *split_piece_path(const char *base, int index);
