/* Imports the songs on the server's own disk: all of them at the start and when asked, and those that come late or
 * whose cached segments are damaged. One whose files are unchanged comes from the cache and stays as it is. */
#pragma once

#include "server/library/library.h"

/* With the uploads. Blocks. It fails for a bad song on the command line, unless nobody is there to mend it and the song
 * has been good before. Any other bad song is left out, or its last good version is used. */
bool rescan_load(bool is_unattended, failure *why);

void rescan_start(void);
void rescan_repair(const hash *song_id);

/* Starts the next import, if none is running. While songs are lacking it also watches for them. */
void rescan_tick(bool lacks_songs, double now_s);

bool rescan_is_running(void);

/* By path, why each song could not be imported. */
json_t *rescan_failures(void);

void rescan_free(void);
