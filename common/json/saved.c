#include "json/saved.h"

#include "os/hash.h"
#include "os/state_file.h"
#include "json/fields.h"
#include "json/json_text.h"

enum { MAX_FILE_BYTES = 4096 };

typedef struct {
    int version;
    const char *hash_key;
    json_t *root;
} reading;

bool saved_check_version(const json_t *root, int newest, failure *why) {
    const json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (version < 1) return FAIL(why, "it has no format version");
    return version <= newest ||
           FAIL_AS(why, STATE_FILE_NEWER, "its format version is %lld, and this Tutti reads up to version %d", version,
                   newest);
}

static bool read_object(blob content, void *context, failure *why) {
    reading *self = context;
    json_t *root = json_text_parse(content.bytes, content.size, why);
    if (root && saved_check_version(root, self->version, why) &&
        (!self->hash_key || hash_parse(fields_text(root, self->hash_key), &(hash){0}) ||
         FAIL(why, "\"%s\" must be %d lower-case hexadecimal digits", self->hash_key, HASH_DIGITS)))
        self->root = json_incref(root);
    json_decref(root);
    return self->root;
}

bool saved_read(const char *path, int version, const char *hash_key, json_t **root, failure *why) {
    reading self = {version, hash_key, NULL};
    const bool ok = state_file_read(path, MAX_FILE_BYTES, read_object, &self, why);
    *root = self.root;
    return ok;
}
