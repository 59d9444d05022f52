/* A track as it is to sound in a stem, from the first frame of the arrangement on: padded, or repeated on the grid.
 * After the arrangement's last frame comes the tail, and then silence. In a free layer, the loop
 * takes the place of the arrangement. */
#pragma once

#include "song/importer/draft.h"

typedef struct part_reader part_reader;

/* The part and the shape must outlive the reader. */
part_reader *part_reader_new(const draft_part *part, const song_shape *shape, int arrangement, int layer);

/* Adds exactly `count` frames to those in `sum`. */
bool part_reader_add(part_reader *reader, stereo *sum, int count, failure *why);

void part_reader_free(part_reader *reader);
