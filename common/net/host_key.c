#include "net/host_key.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/files.h"
#include "os/hash.h"
#include "os/log.h"
#include "os/text.h"

#define VARIABLE "TUTTI_HOST_KEY"
#define STAFF_VARIABLE "TUTTI_STAFF_KEY"

enum { MAX_KEY_BYTES = 256 };

char *host_key_folder(const char *chosen) {
    if (chosen) return text_format("%s", chosen);
    /* Only root can read this folder, which exists while tutti-server.service runs. The service has then claimed its
     * state, so a second server cannot come to share it. */
    const bool service_runs = !getenv("XDG_STATE_HOME") && access("/run/tutti-server", R_OK) == 0;
    return service_runs ? text_format("/var/lib/tutti/server") : files_state_folder("server");
}

static char *checked_copy(const char *text, const char *source, failure *why) {
    int length = (int)strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) length--;
    bool fits_a_header = length > 0 && length <= MAX_KEY_BYTES;
    for (int i = 0; i < length; i++) fits_a_header = fits_a_header && isgraph((unsigned char)text[i]);
    if (fits_a_header) return text_format("%.*s", length, text);
    failure_set(why, "%s: a host key is 1 to %d ASCII characters with no spaces", source, MAX_KEY_BYTES);
    return NULL;
}

static char *load_file(const char *folder, const char *name, bool make, failure *why) {
    char *path = text_format("%s/%s", folder, name), *key = NULL;
    blob saved;
    if (files_read(path, 4096, &saved, why)) {
        key = checked_copy(saved.bytes, path, why);
        free(saved.bytes);
    } else if (errno == ENOENT && make) {
        char *line = text_format("%s\n", hash_random().text);
        if (!files_write(path, line, strlen(line), FILES_STATE, why))
            log_line("the %s lasts only until the server stops: %s", name, why->text);
        key = checked_copy(line, path, why);
        free(line);
    } else if (errno == ENOENT) {
        failure_set(why, "no host key in %s: start tutti-server, or give its --state-dir, or set " VARIABLE, path);
    }
    free(path);
    return key;
}

char *host_key_load(const char *folder, bool make, failure *why) {
    const char *given = getenv(VARIABLE);
    return given && *given ? checked_copy(given, VARIABLE, why) : load_file(folder, "host-key", make, why);
}

char *host_key_load_staff(const char *folder, failure *why) {
    const char *given = getenv(STAFF_VARIABLE);
    return given && *given ? checked_copy(given, STAFF_VARIABLE, why) : load_file(folder, "staff-key", true, why);
}
