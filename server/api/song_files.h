/* Serves manifests and segments. Their names are their hashes, so any cache may keep them for good. */
#pragma once

#include "server/http/http.h"

void song_files_send(http_request *request, const char *song_id, const char *file);

/* The sound effects are built into the server: effects.json, and the audio by the name that it gives. */
void song_files_send_effects(http_request *request, const char *file);
