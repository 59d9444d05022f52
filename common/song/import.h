/* Turns what a user points at into a packed song. */
#pragma once

#include "song/import_types.h"

/* Opens a packed song where it is, or encodes a folder, an archive or a file into the cache unless it is there
 * already. Blocks, and uses every core; any thread may call it. */
bool import_song_with(const char *path, const import_options *options, imported_song *imported, failure *why);

/* The same with the defaults, and then import_log_notes(). */
bool import_song(const char *path, imported_song *imported, failure *why);

/* The song as it was when it was last imported from there, if the cache still has it. */
bool import_earlier(const char *path, imported_song *imported);

/* Has all later imports read audio in a confined process, which is this program again. Call it first in main(): in that
 * process it does not return. */
void import_use_child(int argc, char **argv);

/* Logs each guess and each skipped file. */
void import_log_notes(const imported_song *imported);

/* Accepts a zeroed song, which is what a failed import leaves. */
void import_free(imported_song *imported);
