/* A request for a part of a file, by which a speaker fetches its first segment over several connections at once. */
#pragma once

#include "server/http/http.h"

enum { BYTE_RANGE_TEXT_BYTES = 80 };

/* Cuts a whole answer down to "bytes=FIRST-LAST" or "bytes=FIRST-", and writes its Content-Range. Any other `range` is
 * ignored, as HTTP allows, and then this returns false. */
bool byte_range_cut(const char *range, http_answer *answer, char content_range[BYTE_RANGE_TEXT_BYTES]);
