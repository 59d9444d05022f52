/* The options of `check` and `pack` that stand for keys of song.json. */
#pragma once

#include "os/arguments.h"
#include "song/import.h"

#define SONG_OPTIONS_USAGE                                                                                             \
    "\nThese take the place of the same keys in song.json:\n"                                                          \
    "  --songs yes|no       whether each file is a song of its own\n"                                                  \
    "  --title TEXT\n"                                                                                                 \
    "  --bpm N|none\n"                                                                                                 \
    "  --metre N/N\n"                                                                                                  \
    "  --bars N             the length of each arrangement\n"                                                          \
    "  --sections BARS|none cut one long piece into arrangements\n"                                                    \
    "  --downbeat SECONDS   where its bar 1 starts\n"                                                                  \
    "  --max-layers N       group the tracks into that many layers\n"                                                  \
    "  --bitrate KBPS       for each stem (160 for stereo, 96 for mono)\n"                                             \
    "  --gain-db DB\n"                                                                                                 \
    "  --keep FILE          play a file that would be skipped; may repeat\n"                                           \
    "  --skip FILE          may repeat\n"

typedef bool song_user(const imported_song *imported, const char *member, void *context, failure *why);

/* Imports the song, or each song of a source that holds several, and passes it to `use`. `member` is its file among
 * those, or NULL. Logs each failure, goes on with the other songs, and returns whether all went well. */
bool song_options_import(const char *path, import_options options, song_user *use, void *context);

/* Likewise with no options, and `keep` takes over each song. */
bool song_options_import_all(const char *path, void (*keep)(imported_song imported));

/* As arguments_parse(), with those options and the command's `own`, which may be {0}. Sets `options->edits`, for
 * the caller to release. */
char **song_options_parse(int argc, char **argv, argument_option own, const char *usage, int *count,
                          import_options *options);
