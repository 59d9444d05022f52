#include "net/saved.h"

#include <errno.h>
#include <stdlib.h>

#include "net/wire.h"
#include "os/files.h"

enum { MAX_FILE_BYTES = 4096 };

bool saved_read(const char *path, int version, json_t **root, failure *why) {
    blob content;
    *root = NULL;
    if (!files_read(path, MAX_FILE_BYTES, &content, why)) return errno == ENOENT || errno == ENOTDIR;
    json_t *parsed = wire_parse(content.bytes, content.size, why);
    free(content.bytes);
    if (json_integer_value(json_object_get(parsed, "version")) == version)
        *root = parsed;
    else
        json_decref(parsed);
    return *root || FAIL(why, "%s: not a JSON object of format version %d", path, version);
}
