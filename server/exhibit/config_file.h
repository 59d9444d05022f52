/* The config that is in force, and its file. The file is the one source: edits from the console are written to it,
 * and a change to it is taken up. One that has a mistake or has gone leaves the last good one running, even after a
 * restart. That copy is in the state folder, which is so a backup of the config too. */
#pragma once

#include "exhibit/config.h"

/* `path` NULL is exhibit.json in the state folder, which need not exist until it has. `changed` is called with each
 * config before the one that it replaces is freed, but not with the first. */
bool config_file_open(const char *path, const char *state_folder, void (*changed)(void), failure *why);
void config_file_close(void);

extern const config_songs LIBRARY_SONGS;

const config *config_file_current(void);
const char *config_file_path(void);

/* Why the file is not the config in force; and why an edit is not in the file. Each is NULL if all is well. */
const failure *config_file_error(void);
const char *config_file_unsaved(void);

/* Reads it again if it has changed, or had a mistake that a change to the library may have mended. */
void config_file_watch(void);

/* Reads it in any case, in place of edits that could not be saved. That counts as an edit. */
void config_file_reload(void);

/* A copy to change and pass to config_file_edit(). NULL while the file has a mistake, which would be written over. */
json_t *config_file_draft(failure *why);

/* Takes over `draft`. A file that cannot be written is no failure: the edit lasts for this run. */
bool config_file_edit(json_t *draft, failure *why);

/* The name of the edit that the latest of these calls has made, or NULL; and the way to take one back. */
const char *config_file_last_edit(void);
bool config_file_undo(const char *edit, failure *why);

/* Takes all from `text` but the hooks and the ceiling, and adds the names of those that differ to `ignored`.
 * The file that it replaces is kept beside it. */
bool config_file_restore(const char *text, size_t size, json_t *ignored, failure *why);
