#include "client/native/identity.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "net/wire.h"
#include "os/files.h"
#include "os/log.h"
#include "os/text.h"

enum { IDENTITY_VERSION = 1, MAX_FILE_BYTES = 4096 };

void identity_replace(identity *self, hash token) {
    failure why;
    char *text = text_format("{\"version\": %d, \"token\": \"%s\"}\n", IDENTITY_VERSION, token.text);
    self->token = token;
    if (!files_write(self->path, text, strlen(text), FILES_STATE, &why))
        log_line("this speaker will be a new one after a restart: %s", why.text);
    free(text);
}

static bool parse(identity *self, const blob *saved, failure *why) {
    json_t *root = wire_parse(saved->bytes, saved->size, why);
    const bool ok = json_integer_value(json_object_get(root, "version")) == IDENTITY_VERSION &&
                    hash_parse(wire_text(root, "token"), &self->token);
    json_decref(root);
    return ok || FAIL(why, "%s: not an identity of format version %d; remove it to become a new speaker", self->path,
                      IDENTITY_VERSION);
}

bool identity_load(identity *self, const char *folder, failure *why) {
    char *base = folder ? text_format("%s", folder) : files_state_folder("speaker");
    for (*self = (identity){0}; !self->path;) {
        char *own = text_format("%s/%d", base, ++self->instance);
        if (files_claim_folder(own)) self->path = text_format("%s/identity.json", own);
        free(own);
    }
    free(base);

    blob saved;
    if (!files_read(self->path, MAX_FILE_BYTES, &saved, why)) {
        if (errno != ENOENT && errno != ENOTDIR) return false;
        identity_replace(self, hash_random());
        return true;
    }
    const bool ok = parse(self, &saved, why);
    free(saved.bytes);
    return ok;
}
