/* A packed song on disk: song.json, segments/NAME.opus, and any cue bank in cues/. The manifests are written last, so
 * an interruption leaves the song that was there before. */
#pragma once

#include "song/import_types.h"
#include "song/segment.h"

/* Sets the song, its manifest and its segment folder, if every segment is there. Changes nothing on failure. */
bool packed_folder_open(const char *folder, imported_song *imported, failure *why);

/* The same, with these in place of the folder's song.json and, if the second has bytes, of its cue bank's. Takes them
 * over, even on failure. */
bool packed_folder_open_with(const char *folder, blob song_file, blob bank_file, imported_song *imported, failure *why);

/* For the caller to free. */
char *packed_folder_cover_path(const imported_song *imported);

/* Frees what opening set. */
void packed_folder_close(imported_song *imported);

bool packed_folder_check_segment(const char *segment_folder, const char *name, failure *why);

/* Removes the segments in the song's folder that it and its cues do not use. */
void packed_folder_remove_unused(const imported_song *imported);

/* Reads and decodes a segment, as segment_decode() does. One that is silent has no channels. */
bool packed_folder_load_segment(const imported_song *imported, segment_key key, segment_audio *audio, failure *why);

/* Writes the segment under the name of its content. */
bool packed_folder_add_segment(const char *segment_folder, blob encoded, hash *name, failure *why);

/* Writes the song's file, and its cue bank's. */
bool packed_folder_write_manifests(const char *folder, const imported_song *imported, failure *why);

/* Whether there are audio files in the folder's cues/. */
bool packed_folder_has_unpacked_cues(const char *folder);

/* Checks that packing the song at `source` into `folder` would harm nothing that the user made. */
bool packed_folder_check_target(const char *folder, const char *source, failure *why);

/* Copies the song into the folder, and removes the segments of any song that it replaces. */
bool packed_folder_save(const char *folder, const imported_song *imported, failure *why);
