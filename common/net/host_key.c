#include "net/host_key.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/hash.h"
#include "os/log.h"
#include "os/state_file.h"
#include "os/text.h"

#define VARIABLE "TUTTI_HOST_KEY"
#define STAFF_VARIABLE "TUTTI_STAFF_KEY"

enum { MAX_KEY_BYTES = 256, MAX_FILE_BYTES = 4096 };

char *host_key_folder(const char *chosen) {
    if (chosen) return text_format("%s", chosen);
    /* Only root can read this folder, which exists while tutti-server.service runs. The service has then claimed its
     * state, so a second server cannot come to share it. */
    const bool service_runs = !getenv("XDG_STATE_HOME") && access("/run/tutti-server", R_OK) == 0;
    return service_runs ? text_format("/var/lib/tutti/server") : files_state_folder("server");
}

static char *checked_copy(const char *text, failure *why) {
    int length = (int)strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) length--;
    bool fits_a_header = length > 0 && length <= MAX_KEY_BYTES;
    for (int i = 0; i < length; i++) fits_a_header = fits_a_header && isgraph((unsigned char)text[i]);
    if (fits_a_header) return text_format("%.*s", length, text);
    failure_set(why, "a host key is 1 to %d ASCII characters with no spaces", MAX_KEY_BYTES);
    return NULL;
}

static bool read_key(blob content, void *key, failure *why) {
    return (*(char **)key = checked_copy(content.bytes, why)) != NULL;
}

static char *load_file(const char *folder, const char *name, failure *why) {
    char *path = text_format("%s/%s", folder, name), *key = NULL;
    if (state_file_read(path, MAX_FILE_BYTES, read_key, &key, why) && !key) {
        key = text_format("%s", hash_random().text);
        char *line = text_format("%s\n", key);
        if (!state_file_write(path, line, strlen(line), why))
            log_line("the %s lasts only until the server stops: %s", name, why->text);
        free(line);
    }
    free(path);
    return key;
}

static char *load_variable(const char *name, const char *value, failure *why) {
    char *key = checked_copy(value, why);
    if (!key) failure_set(why, "%s: %s", name, why->text);
    return key;
}

char *host_key_read(const char *folder, failure *why) {
    const char *value = getenv(VARIABLE);
    if (value && *value) return load_variable(VARIABLE, value, why);
    char *path = text_format("%s/host-key", folder), *key = NULL;
    blob saved = {0};
    if (files_read(path, MAX_FILE_BYTES, &saved, why) && !read_key(saved, &key, why))
        failure_set(why, "%s: %s", path, why->text);
    else if (!saved.bytes && errno == ENOENT)
        failure_set(why, "no host key in %s: start tutti-server, or give its --state-dir, or set " VARIABLE, path);
    free(saved.bytes);
    free(path);
    return key;
}

char *host_key_load(const char *folder, failure *why) {
    const char *value = getenv(VARIABLE);
    return value && *value ? load_variable(VARIABLE, value, why) : load_file(folder, "host-key", why);
}

char *host_key_load_staff(const char *folder, failure *why) {
    const char *value = getenv(STAFF_VARIABLE);
    return value && *value ? load_variable(STAFF_VARIABLE, value, why) : load_file(folder, "staff-key", why);
}

char *host_key_load_for_passes(const char *folder, failure *why) { return load_file(folder, "pass-key", why); }
