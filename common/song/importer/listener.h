/* Reads one track from start to end, a stretch at a time, and sets its length and its sound. */
#pragma once

#include "song/importer/draft.h"

typedef struct listener listener;

/* NULL on failure. The track must outlive it. */
listener *listener_open(const draft *work, track *each, failure *why);

/* Gives the next `count` samples in mono at ONSETS_RATE, in whole steps. After the end they are silent. */
bool listener_read(listener *self, float *samples, int count, failure *why);

bool listener_has_ended(const listener *self);

/* Accepts NULL. */
void listener_close(listener *self);
