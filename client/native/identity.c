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
    char *text = text_format("{\"version\": %d, \"token\": \"%s\", \"role\": \"%s\"}\n", IDENTITY_VERSION, token.text,
                             self->role.text);
    self->token = token;
    if (!files_write(self->path, text, strlen(text), FILES_STATE, &why))
        log_line("this speaker will be a new one after a restart: %s", why.text);
    free(text);
}

/* A missing file is no failure, and leaves the token empty. */
static bool read_saved(const char *base, int instance, identity *saved, failure *why) {
    *saved = (identity){.instance = instance, .path = text_format("%s/%d/identity.json", base, instance)};
    blob content;
    if (!files_read(saved->path, MAX_FILE_BYTES, &content, why)) return errno == ENOENT || errno == ENOTDIR;
    json_t *root = wire_parse(content.bytes, content.size, why);
    const bool ok = json_integer_value(json_object_get(root, "version")) == IDENTITY_VERSION &&
                    hash_parse(wire_text(root, "token"), &saved->token);
    hash_parse(wire_text(root, "role"), &saved->role);
    json_decref(root);
    free(content.bytes);
    return ok || FAIL(why, "%s: not an identity of format version %d; remove it to become a new speaker", saved->path,
                      IDENTITY_VERSION);
}

static bool claim(const char *base, int instance) {
    char *folder = text_format("%s/%d", base, instance);
    const bool claimed = files_claim_folder(folder);
    free(folder);
    return claimed;
}

static int claim_instance(const char *base, const hash *role) {
    identity saved = {0};
    for (int instance = 1; instance == 1 || *saved.token.text; instance++) {
        read_saved(base, instance, &saved, &(failure){""});
        free(saved.path);
        if (hash_equal(&saved.role, role) && claim(base, instance)) return instance;
    }
    int instance = 1;
    while (!claim(base, instance)) instance++;
    return instance;
}

bool identity_load(identity *self, const char *folder, const char *name, const char *device, failure *why) {
    char *base = folder ? text_format("%s", folder) : files_state_folder("speaker");
    char *started_as = text_format("%s\n%s", name ? name : "", device ? device : "");
    const hash role = hash_of(started_as, strlen(started_as));
    const bool ok = read_saved(base, claim_instance(base, &role), self, why);
    free(started_as);
    free(base);
    if (!ok || hash_equal(&self->role, &role)) return ok;
    self->role = role;
    identity_replace(self, *self->token.text ? self->token : hash_random());
    return true;
}
