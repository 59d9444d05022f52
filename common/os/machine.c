#include "os/machine.h"

#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "os/text.h"

hash machine_name_for(const char *purpose) {
    blob id = {0};
    hash name = hash_random();
    if (files_read("/etc/machine-id", 4096, &id, &(failure){0}) && id.size >= HASH_DIGITS) {
        char *both = text_format("tutti\n%s\n%s", purpose, id.bytes);
        name = hash_of(both, strlen(both));
        free(both);
    }
    free(id.bytes);
    return name;
}

bool machine_is_container(void) { return getenv("container"); }
