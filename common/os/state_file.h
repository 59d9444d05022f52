/* Files that a program needs in order to start. Each is written twice, as NAME and NAME.good, so that one which the
 * disk damages costs nothing. These block. */
#pragma once

#include "os/files.h"

/* The code of a reader's failure when a later Tutti wrote the file. */
#define STATE_FILE_NEWER "newer_version"

/* Takes what it needs from `content`. If it fails it must leave nothing behind, since it is called again. */
typedef bool state_file_reader(blob content, void *context, failure *why);

/* Passes the file to `read`. A damaged one is renamed NAME.damaged, and the good copy takes its place. A missing file
 * is no failure, and nor is a damaged one with no good copy: then no call of `read` has succeeded. It fails only for a
 * file that is not ours to replace, because this user may not read it or a later Tutti wrote it. */
bool state_file_read(const char *path, size_t max_size, state_file_reader *read, void *context, failure *why);

bool state_file_write(const char *path, const void *bytes, size_t size, failure *why);

/* Adds to a file that state_file_write() has made. After a failure, write it whole again. */
bool state_file_append(const char *path, const void *bytes, size_t size, failure *why);

/* With its good copy. A missing file is no failure. */
bool state_file_remove(const char *path, failure *why);

/* Calls `visit` with a sentence about each damaged file that this run has found and nobody has deleted since. */
void state_file_visit_damage(void (*visit)(const char *sentence, void *context), void *context);
