#include "client/native/identity.h"

#include <stdlib.h>
#include <string.h>

#include "net/wire.h"
#include "os/log.h"
#include "os/machine.h"
#include "os/state_file.h"
#include "os/text.h"
#include "json/saved.h"

#define FILE_NAME "identity.json"

enum { IDENTITY_VERSION = 1 };

static bool save(const identity *self, failure *why) {
    char *path = text_format("%s/" FILE_NAME, self->folder);
    char *text = text_format("{\"version\": %d, \"token\": \"%s\", \"role\": \"%s\"}\n", IDENTITY_VERSION,
                             self->token.text, self->role.text);
    const bool ok = state_file_write(path, text, strlen(text), why);
    free(text);
    free(path);
    return ok;
}

void identity_replace(identity *self, hash token) {
    failure why;
    self->token = token;
    if (!save(self, &why)) log_line("this speaker will be taken for its twin again after a restart: %s", why.text);
}

/* A missing file is no failure, and leaves the token empty. */
static bool read_saved(const char *base, int instance, identity *saved, failure *why) {
    *saved = (identity){.instance = instance, .folder = text_format("%s/%d", base, instance)};
    char *path = text_format("%s/" FILE_NAME, saved->folder);
    json_t *root;
    const bool ok = saved_read(path, IDENTITY_VERSION, "token", &root, why);
    hash_parse(fields_text(root, "token"), &saved->token);
    hash_parse(fields_text(root, "role"), &saved->role);
    json_decref(root);
    free(path);
    return ok || FAIL(why, "%s; remove it to become a new speaker", why->text);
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
        read_saved(base, instance, &saved, &(failure){0});
        free(saved.folder);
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
    const bool is_new = !*self->token.text;
    if (is_new) self->token = hash_random();
    if (save(self, why) || !is_new) return true;
    log_line("this speaker's identity is not being saved, so it is made from the machine's id: %s", why->text);
    char *purpose = text_format("speaker %d %s", self->instance, role.text);
    self->token = machine_name_for(purpose);
    free(purpose);
    return true;
}
