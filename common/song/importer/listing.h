/* The audio files of a song, and its song.json. */
#pragma once

#include "song/importer/draft.h"

typedef struct {
    char *path;
    char *file; /* tidy, from the song's folder on: a name, or a sub-folder and a name */
    bool is_cue;
} listed_file;

typedef struct listing {
    listed_file *files; /* in natural order, with the cues last */
    int count, cue_count;
    char *cover;         /* the path of a picture beside them, or NULL */
    char *packed_folder; /* set in place of the rest if the song is packed already */
} listing;

/* Fills a zeroed listing, which is to be freed even on failure, from a folder or a lone file: the draft's own path,
 * or what that was unpacked to. Sets the draft's wishes and title, and notes what it skips. */
bool listing_read(draft *work, const char *path, listing *found, failure *why);

/* Of the files' names, sizes and times. */
hash listing_key(const listing *found);

/* Leaves it zeroed. */
void listing_free(listing *found);

/* Whether it is something that systems and music software leave about, which is not worth a word. */
bool listing_is_clutter(const char *name);
