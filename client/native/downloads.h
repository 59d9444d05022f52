/* Does a follower's fetches: gets a file from the cache or else from the server, checks it, and reads or decodes it off
 * the loop. */
#pragma once

#include "core/follower/follower.h"

/* False if there is no such file. Otherwise `done` is called later, on the loop; a failure has then been logged. */
bool downloads_start(const follower *owner, fetch_job *job, void (*done)(fetch_job *job, bool ok));

/* Whether the latest write to the cache has failed. */
bool downloads_are_not_kept(void);
