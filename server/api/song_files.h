/* Serves manifests and segments. Their names are their hashes, so any cache may keep them for good. */
#pragma once

#include "server/http/http.h"

void song_files_send(http_request *request, const char *song_id, const char *file);
