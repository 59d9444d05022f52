/* A stem as it is to sound: the sum of its parts. */
#pragma once

#include "song/importer/draft.h"

typedef struct stem_reader stem_reader;

/* The draft must outlive the reader. */
stem_reader *stem_reader_new(const draft *work, int arrangement, int layer);

/* Reads exactly `count` frames. After the arrangement's last frame comes the tail, and then silence. */
bool stem_reader_read(stem_reader *reader, stereo *frames, int count, failure *why);

/* Accepts NULL. */
void stem_reader_free(stem_reader *reader);
