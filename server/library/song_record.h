/* The changes that are made to a song's record, which song_store.h describes. None touches the disk. */
#pragma once

#include "server/library/library.h"

/* Each of these returns the source as it is to become, for song_job_start(). */
library_source song_record_copy(const library_source *source);
library_source song_record_with_edits(const library_entry *entry, const json_t *edits);
library_source song_record_undone(const library_source *source);
library_source song_record_accepted(const library_source *source); /* without its earlier uploads */

/* One of the songs that a source holds, with any edits that it has had. */
library_source song_record_of_member(const library_source *whole, const char *member);

/* The source that a member is of, as the stems of one song. */
library_source song_record_of_whole(const library_source *member);

/* Keeps what the record says now, to undo the next change with. */
void song_record_remember(json_t *record, bool new_upload_follows);

/* "edit", "upload", or NULL if there is nothing to undo. */
const char *song_record_last_change(const json_t *record);

/* Adds the ids of its present and earlier uploads to an object's keys. */
void song_record_list_uploads(const json_t *record, json_t *ids);

bool song_record_has_earlier_upload(const json_t *record);

/* Notes what a successful import found: the tracks that the edits now mean, and any edits that keep an old layout. */
void song_record_take_import(json_t *record, const imported_song *imported);
