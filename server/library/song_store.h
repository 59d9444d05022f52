/* What the state folder keeps of songs: uploads/ID/ has an upload's files, and songs/KEY.json is a song's record.
 *
 * A record has the host's "edits", and "arrived", which counts up with each new song or version. An upload's has its
 * "upload" id, "name", "source" within it and when it was "added". Any other's has what sources.h knows it by.
 * With edits come the "tracks" that they were made on, and "history" has the earlier states of all that, for undoing.
 * "layout_is_settled" says that any layout from Tutti 0.1.0 has been dealt with, and "has_old_layout" that the edits
 * keep one. One of several songs in a source has its file as "member", and the source's key as "whole".
 * Writing the record is the one step that changes the library. Whatever touches the disk blocks. */
#pragma once

#include <jansson.h>

#include "os/failure.h"
#include "os/hash.h"

/* Reads every record. One from a newer Tutti is logged, and is null among them. */
void song_store_open(const char *state_folder);
void song_store_close(void);

/* By key. For the loop alone, which also puts into it what has been written. */
json_t *song_store_records(void);

/* The names of a song's layers, if a session of Tutti 0.1.0 was saved with it; or NULL. */
json_t *song_store_old_layers(const hash *key);

/* A copy to change, or a new one with no edits. */
json_t *song_store_copy_record(const hash *key);

/* Marks the record as newer than all others. */
void song_store_note_arrival(json_t *record);

bool song_store_write(const hash *key, const json_t *record, failure *why);
bool song_store_forget(const hash *key, failure *why);

/* Puts new uploads on the disk, before a record names them and the old ones go. */
void song_store_flush(void);

/* For the caller to free. */
char *song_store_upload_path(const char *id, const char *within);
void song_store_remove_upload(const char *id);

/* Takes the uploads that a record names out of the keys of `ids`. */
void song_store_keep_unnamed(json_t *ids);

/* Removes the uploads that no record names, which an earlier run left unfinished. */
void song_store_remove_strays(void);

/* Of the state folder's disk. */
double song_store_free_bytes(void);

/* For whoever is sent the failure: names the state folder and the cache in words. The log gets the paths. */
void song_store_hide_paths(failure *why);
