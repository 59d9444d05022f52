/* Imports the songs on the server's own disk again, and new ones in its library's folder, one at a time. One whose
 * files are unchanged comes from the cache and stays as it is. */
#pragma once

void rescan_start(void);

/* Starts the next import, if none is running. */
void rescan_tick(void);

void rescan_free(void);
