/* The songs on the server's own disk. Each is known by what it is, so it keeps its key when it is moved: its record has
 * its "path", where that is "from", and a "fingerprint" of its files. */
#pragma once

#include "server/library/library.h"

/* The songs of the command line, or else the bundled one; and the library's folder, which may be NULL. */
void sources_choose(char **paths, int count, const char *folder);

/* By real path, in order: each song's "given" path, "from" and "fingerprint". Blocks; any thread. */
json_t *sources_survey(bool with_bundle);

/* Changes when a given path or the library's folder comes, goes or gains a file. Far cheaper than a survey. */
hash sources_stamp(void);

/* One song of a survey, with its key and its record brought up to date. */
library_source sources_identify(const json_t *survey, const char *real_path);

/* The key of the command line's first song; "" if it has none. */
const char *sources_first_key(void);

/* What a new session plays. NULL if there is none, or if the command line's is not there. */
const song *sources_first_song(void);

/* A song of the command line or the library's folder, if one does not exist; or NULL. */
const char *sources_missing_path(void);

/* Whether a drive may be missing: as above, or no song has come from the library's folder. */
bool sources_may_be_late(void);

/* Whether a song that the library lacks could still come from where it came before. */
bool sources_may_bring(const hash *key);

/* How to import the source. They point into its record, and `spared` is for the caller to release. */
import_options sources_options(const library_source *source);
