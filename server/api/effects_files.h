/* The sound effects, which are built into the server. */
#pragma once

#include "server/http/http.h"

/* effects.json, or the audio by the name that it gives. */
void effects_files_send(http_request *request, const char *file);
