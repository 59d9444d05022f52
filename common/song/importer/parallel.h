/* Runs jobs on every core, at a priority that never delays a server's answers. */
#pragma once

#include "os/failure.h"

typedef bool parallel_job(void *context, int index, failure *why);

/* Starts jobs 0 to count - 1 in that order, so a job may wait for an earlier one. Starts no more once one has failed,
 * and reports the earliest that did. */
bool parallel_run(int count, parallel_job *job, void *context, failure *why);
