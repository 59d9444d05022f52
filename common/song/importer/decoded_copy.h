/* Decoding Vorbis costs a third as much as encoding Opus. So what the survey decodes is kept for the encoder, if it is
 * little enough to stay in the system's file cache. A copy that cannot be written is done without. */
#pragma once

#include "song/importer/draft.h"

typedef struct decoded_copy decoded_copy;

/* Gives a `decoded_path` to each track that is to have a copy. */
void decoded_copy_plan(draft *work);

/* NULL if the track is to have none, which the other two accept. */
decoded_copy *decoded_copy_open(track *each);
void decoded_copy_write(decoded_copy *self, const stereo *frames, int count);

/* Takes the track's `decoded_path` away unless the copy is whole. */
void decoded_copy_close(decoded_copy *self);
