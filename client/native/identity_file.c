#include "client/native/identity_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "json/fields.h"
#include "json/json_text.h"
#include "json/saved.h"

enum { IDENTITY_VERSION = 1 };

static hash hash_if_given(const char *text) { return text ? hash_of(text, strlen(text)) : (hash){0}; }

identity_options identity_options_of(const char *name, const char *device) {
    char *both = text_format("%s\n%s", name ? name : "", device ? device : "");
    const identity_options options = {hash_if_given(both), hash_if_given(name), hash_if_given(device)};
    free(both);
    return options;
}

char *identity_file_path(const char *folder) { return text_format("%s/identity.json", folder); }

static const char *unless_empty(const hash *value) { return *value->text ? value->text : NULL; }

char *identity_file_text(const identity_file *self) {
    json_t *lenders = self->lender_count ? json_array() : NULL;
    for (int i = 0; i < self->lender_count; i++) json_array_append_new(lenders, json_string(self->lenders[i].text));
    return json_text_dump(json_pack("{si ss ss* ss ss* ss* so*}", "version", IDENTITY_VERSION, "token",
                                    self->token.text, "pass", *self->pass ? self->pass : NULL, "role",
                                    self->options.role.text, "name", unless_empty(&self->options.name), "device",
                                    unless_empty(&self->options.device), "lenders", lenders));
}

void identity_file_set_pass(identity_file *self, const char *pass) {
    snprintf(self->pass, sizeof self->pass, "%.*s", (int)strspn(pass, "0123456789abcdef"), pass);
}

bool identity_file_read(const char *folder, identity_file *self, failure *why) {
    char *path = identity_file_path(folder);
    json_t *root;
    const bool ok = saved_read(path, IDENTITY_VERSION, "token", &root, why);
    *self = (identity_file){0};
    hash_parse(fields_text(root, "token"), &self->token);
    identity_file_set_pass(self, fields_text(root, "pass"));
    hash_parse(fields_text(root, "role"), &self->options.role);
    hash_parse(fields_text(root, "name"), &self->options.name);
    hash_parse(fields_text(root, "device"), &self->options.device);
    for (size_t i = 0; i < IDENTITY_MAX_LENDERS; i++)
        self->lender_count += hash_parse(json_string_value(json_array_get(json_object_get(root, "lenders"), i)),
                                         &self->lenders[self->lender_count]);
    json_decref(root);
    free(path);
    return ok || FAIL(why, "%s; remove it to start without it", why->text);
}
