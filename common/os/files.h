/* Whole files, and the folders that Tutti keeps them in. These block: keep them off an event loop. */
#pragma once

#include <stddef.h>

#include "os/failure.h"

typedef struct {
    char *bytes; /* followed by a zero byte; the owner frees it */
    size_t size;
} blob;

/* Reads a regular file of at most `max_size` bytes. On failure errno is ENOENT if there is no such file. */
bool files_read(const char *path, size_t max_size, blob *content, failure *why);

typedef enum {
    FILES_CACHE, /* can be made again, so not worth a flush to the disk */
    FILES_STATE, /* survives a power cut, and only its owner can read it */
} files_kind;

/* Replaces the file in one step, making its folder if need be: a reader sees the old content or the new. */
bool files_write(const char *path, const void *bytes, size_t size, files_kind kind, failure *why);

/* Adds to the end of a file that exists, and flushes it to the disk. After a failure the file may end with a part. */
bool files_append(const char *path, const void *bytes, size_t size, failure *why);

/* Whether the name in an open folder is that of an unfinished files_write(). It is removed if its writer has died. */
bool files_remove_draft(int folder, const char *name);

/* Removes as much as it can of a folder and all that is in it. Links are not followed. */
void files_remove_tree(const char *path);

/* Whether the path still leads to this open file, which another program may have moved before it was locked. */
bool files_is_still_at(int descriptor, const char *path);

/* As realpath(), but the end of the path need not exist. For the caller to free. */
char *files_absolute_path(const char *path);

/* Waits until all that has been written to the folder's file system is on its disk. */
void files_flush_disk(const char *folder);

/* Makes the folder and its missing parents. */
bool files_make_folder(const char *path, failure *why);

/* `name` inside Tutti's XDG state or cache folder, for the caller to free. */
char *files_state_folder(const char *name);
char *files_cache_folder(const char *name);

/* Makes the folder and locks it until the process ends. False only if another process has it. */
bool files_claim_folder(const char *path);

/* Makes the file and its folder, and waits until no other process has it locked. Returns a descriptor whose closing
 * unlocks it, or -1 if it cannot be made. */
int files_wait_for_lock(const char *path);
