#include "net/host_key.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "os/hash.h"
#include "os/text.h"

#define VARIABLE "TUTTI_HOST_KEY"

enum { MAX_KEY_BYTES = 256 };

char *host_key_folder(const char *chosen) { return chosen ? text_format("%s", chosen) : files_state_folder("server"); }

static char *checked_copy(const char *text, const char *source, failure *why) {
    int length = (int)strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) length--;
    bool fits_a_header = length > 0 && length <= MAX_KEY_BYTES;
    for (int i = 0; i < length; i++) fits_a_header = fits_a_header && isgraph((unsigned char)text[i]);
    if (fits_a_header) return text_format("%.*s", length, text);
    failure_set(why, "%s: a host key is 1 to %d ASCII characters with no spaces", source, MAX_KEY_BYTES);
    return NULL;
}

char *host_key_load(const char *folder, bool make, failure *why) {
    const char *given = getenv(VARIABLE);
    if (given && *given) return checked_copy(given, VARIABLE, why);

    char *path = text_format("%s/host-key", folder), *key = NULL;
    blob saved;
    if (files_read(path, 4096, &saved, why)) {
        key = checked_copy(saved.bytes, path, why);
        free(saved.bytes);
    } else if (errno == ENOENT && make) {
        char *line = text_format("%s\n", hash_random().text);
        if (files_write(path, line, strlen(line), FILES_STATE, why)) key = checked_copy(line, path, why);
        free(line);
    } else if (errno == ENOENT) {
        failure_set(why, "no host key in %s: start tutti-server, or give its --state-dir, or set " VARIABLE, path);
    }
    free(path);
    return key;
}
