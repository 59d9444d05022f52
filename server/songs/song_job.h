/* Changes the library while the server runs, one song at a time and off the loop. */
#pragma once

#include "server/library.h"

bool song_job_is_running(void);

/* Imports the source as its record says. Only if that succeeds is the record kept, and the song put in the place of
 * any with the same key; otherwise a new upload is removed. Takes over `source`. None may be running. */
void song_job_start(library_source source);

/* The running job, or how the last one ended, as the API gives it. */
json_t *song_job_status(void);

/* Asks the running job to end as soon as it can. */
void song_job_cancel(void);
