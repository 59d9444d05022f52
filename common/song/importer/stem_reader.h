/* A stem as it is to sound, from the first frame of its arrangement to the last: padded, or repeated on the grid. */
#pragma once

#include "song/importer/draft.h"
#include "song/importer/stereo.h"

typedef struct stem_reader stem_reader;

/* The stem must have a file, and the draft must outlive the reader. */
stem_reader *stem_reader_new(const draft *work, int arrangement, int layer);

/* Reads exactly `count` frames, which must not pass the arrangement's end. */
bool stem_reader_read(stem_reader *reader, stereo *frames, int count, failure *why);

/* Accepts NULL. */
void stem_reader_free(stem_reader *reader);
