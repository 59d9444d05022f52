/* Imports the songs on the server's own disk again, and new ones in its library's folder, one at a time. One whose
 * files are unchanged comes from the cache and stays as it is. */
#pragma once

#include <jansson.h>

void rescan_start(void);

/* Starts the next import, if none is running. */
void rescan_tick(void);

/* The causes for which songs could not be imported, at the start or since the last rescan began. May be NULL. */
const json_t *rescan_failures(void);
void rescan_note_failure(const char *cause);

void rescan_free(void);
