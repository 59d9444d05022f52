/* Unpacks a zip or another archive, which is untrusted. */
#pragma once

#include "song/importer/draft.h"

/* Whether the path is a file that is named like an archive. */
bool unarchive_accepts(const char *path);

/* Writes the audio and the song.json of the draft's archive into `folder`, and any other file as an empty one, to be
 * listed as skipped. Makes nothing but plain files and folders, and nothing outside `folder`. */
bool unarchive(draft *work, const char *folder, failure *why);
