/* Changes the library while the server runs, one source at a time and off the loop. */
#pragma once

#include "server/library/library.h"

/* No job may start while it is. */
bool song_job_is_busy(void);

/* Called on the loop when a job ends, with NULL for a success. */
typedef void song_job_listener(const failure *why);

/* Imports the source as its record says, and puts the song in the place of any with the same key; or each song, if it
 * holds several. Takes over `source`. With no listener it is the host's change, which counts only if its record can be
 * kept. Uploads that no record names afterwards are removed. */
void song_job_start(library_source source, song_job_listener *listener);

/* The same for the host's edits, of which those that the song did not have before must fit. */
void song_job_edit(const library_entry *entry, const json_t *edits);

/* Removes an uploaded song and its files. */
void song_job_remove(const library_entry *entry, song_job_listener *listener);

/* The running import, or how the last one ended, as the API gives it. */
json_t *song_job_status(void);

/* Asks the running import to end as soon as it can. */
void song_job_cancel(void);

void song_job_free(void);
