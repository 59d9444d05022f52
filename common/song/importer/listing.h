/* The audio files in a song's folder and in its sub-folders. */
#pragma once

#include "song/importer/draft.h"

#define LISTING_TOP "."

typedef struct {
    char *path;
    int file_offset; /* where in `path` the part from the song's folder on starts */
    char *folder;    /* a sub-folder's printable name, or LISTING_TOP */
    char *name;      /* printable */
    char *bare_name; /* without its suffix */
    bool used;
} listed_file;

typedef struct {
    listed_file *files; /* those at the top, then folder by folder, all in natural order */
    int count;
    char *title; /* the printable name of the folder, or of a lone file */
} listing;

/* Fills a zeroed listing, which is to be freed even on failure. Notes in the draft what it skips. */
bool listing_read(draft *work, listing *found, failure *why);

void listing_free(listing *found);

/* As strcmp(), but in any ASCII letter case and with 2 before 10. */
int listing_compare(const char *a, const char *b);
