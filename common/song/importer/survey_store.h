/* Keeps what opening and listening found in the song's cache entry, so that an edit need not read the audio again. */
#pragma once

#include "song/importer/cache.h"
#include "song/importer/draft.h"

bool survey_store_save(const draft *work, const cache_entry *entry, failure *why);

/* False if there is no survey that suits the draft's wishes. Tracks whose audio was unpacked come back with no path. */
bool survey_store_load(draft *work, const cache_entry *entry);
