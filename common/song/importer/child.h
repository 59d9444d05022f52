/* Runs fill_entry() in a process of its own, so that a decoder that crashes, hangs or is taken over by a file costs one
 * import and nothing else. */
#pragma once

#include "song/importer/fill.h"

/* Does not return if the arguments are those of child_fill()'s process. */
void child_run_if_asked(int argc, char **argv);

/* As fill_entry(). */
json_t *child_fill(const fill_order *order, failure *why);

/* From now on this process runs at low priority and with bounded memory. It has no network and sends no signals, and
 * where the kernel has Landlock it reads only the song and the system's programs, and writes only the order's folders.
 * Call it before any thread is started. */
bool child_limit(const fill_order *order, failure *why);
