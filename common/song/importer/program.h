/* Runs another program, with no shell and no input. */
#pragma once

#include "song/importer/progress.h"

typedef enum { PROGRAM_SUCCEEDED, PROGRAM_FAILED, PROGRAM_MISSING, PROGRAM_CANCELLED } program_result;

/* `words` ends with NULL, and its first is looked up in PATH. The program's output goes to the file `output`, and
 * if it fails, `why` is its last complaint. It is stopped if the import is cancelled. */
program_result program_run(const char *const words[], const char *output, progress *meter, failure *why);
