#include "server/api/effects_files.h"

#include <string.h>

#include "effects_bytes.h"
#include "song/effects.h"

void effects_files_send(http_request *request, const char *file) {
    if (strcmp(file, EFFECTS_INDEX_FILE) == 0)
        http_send(request, (http_answer){HTTP_OK, "application/json", "no-cache", (const char *)INDEX_BYTES,
                                         sizeof INDEX_BYTES, NULL, NULL});
    else if (strcmp(file, AUDIO_NAME EFFECTS_AUDIO_SUFFIX) == 0)
        http_send(request, (http_answer){HTTP_OK, "audio/ogg", "public, max-age=31536000, immutable",
                                         (const char *)AUDIO_BYTES, sizeof AUDIO_BYTES, NULL, NULL});
    else
        http_send_error(request, "not_found", "the server has no such effects file");
}
