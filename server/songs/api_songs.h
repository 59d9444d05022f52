/* The API's calls for looking into, uploading, editing and removing songs. */
#pragma once

#include "server/api.h"
#include "server/library.h"

/* In api_songs.c. */
api_handler api_get_song, api_edit_song, api_remove_song, api_get_import, api_cancel_import;

/* In api_preview.c. */
api_handler api_get_waveform, api_audition;

/* In api_upload.c. The body of api_add_upload_bytes is not JSON. */
api_handler api_begin_upload, api_add_upload_file, api_add_upload_bytes, api_import_upload, api_cancel_upload;

/* How large a body the host may send to that path, if it is one of these; otherwise 0. */
size_t api_songs_body_limit(const char *path);

/* The song that the path names, or NULL after failing the call. */
library_entry *api_find_song(api_call *call);

/* False after failing the call. */
bool api_check_no_import(api_call *call);

/* Has the request wait for work off the loop. `*slot` becomes NULL if its connection closes first. */
json_t *api_answer_later(api_call *call, http_request **slot, void (*work)(void *), void (*done)(void *), void *job);

/* On the loop again: the request in that slot, if it still waits. */
http_request *api_take_waiting(http_request **slot);
