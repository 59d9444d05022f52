/* What the state folder keeps of songs: uploads/ID/ has an upload's files, and songs/KEY.json is a song's record.
 * A record has the host's "edits" and, for an upload, its "upload" id, "name", "source" within it and when it was
 * "added". Writing the record is the one step that changes the library. All but the paths block. */
#pragma once

#include <jansson.h>

#include "os/failure.h"
#include "os/hash.h"

void kept_set_folder(const char *state_folder);

/* The key of a song on the server's own disk. An upload's is the id that it first came under. */
hash kept_key_of_path(const char *path);

/* A record with no edits. */
json_t *kept_new_record(void);

/* NULL if there is none, or if it cannot be understood, which is logged. */
json_t *kept_read(const hash *key);

bool kept_write(const hash *key, const json_t *record, failure *why);

/* Puts new uploads on the disk, before a record names them and the old ones go. */
void kept_flush(void);

bool kept_forget(const hash *key, failure *why);

/* The records of uploads, oldest first, each with its "key" added. */
json_t *kept_list_uploads(void);

/* For the caller to free. */
char *kept_upload_path(const char *id, const char *within);

void kept_remove_upload(const char *id);

/* Removes the uploads that no record names, which an earlier run left unfinished. */
void kept_remove_strays(void);

/* Of the state folder's disk. */
double kept_free_bytes(void);
