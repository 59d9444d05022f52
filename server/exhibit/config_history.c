#include "server/exhibit/config_history.h"

#include <stdlib.h>
#include <string.h>

#include "json/fields.h"
#include "json/json_text.h"

/* As text, which is a tenth of the size. */
static struct {
    hash name;
    char *before, *after;
} edits[CONFIG_HISTORY_EDITS];
static int newest;

/* A part of the config at three times. Each is NULL where it was absent. */
typedef struct {
    const json_t *before, *after, *now;
} versions;

hash config_history_add(const json_t *before, const json_t *after) {
    newest = (newest + 1) % CONFIG_HISTORY_EDITS;
    free(edits[newest].before);
    free(edits[newest].after);
    edits[newest].before = json_text_dump(json_deep_copy(before));
    edits[newest].after = json_text_dump(json_deep_copy(after));
    return edits[newest].name = hash_random();
}

static bool are_same(const json_t *a, const json_t *b) { return a == b || json_equal(a, b); }

// NOLINTBEGIN(misc-no-recursion): no deeper than the config
static bool revert(const char *key, versions of, json_t **result);

/* A member that comes back does so after the one that it used to follow. */
static bool revert_members(versions of, json_t **result) {
    json_t *order = json_object(), *before = (json_t *)of.before, *value;
    const char *key;
    void *gone = json_object_iter(before);
    json_object_foreach((json_t *)of.now, key, value) {
        for (; gone && !json_object_get(of.now, json_object_iter_key(gone)); gone = json_object_iter_next(before, gone))
            json_object_set(order, json_object_iter_key(gone), value);
        json_object_set(order, key, value);
        if (gone && json_object_get(before, key)) gone = json_object_iter_next(before, gone);
    }
    json_object_update_missing(order, before);
    *result = json_object();
    bool ok = true;
    json_object_foreach(order, key, value) {
        const versions member = {json_object_get(before, key), json_object_get(of.after, key),
                                 json_object_get(of.now, key)};
        json_t *reverted = NULL;
        ok = ok && revert(key, member, &reverted);
        if (reverted) json_object_set_new(*result, key, reverted);
    }
    json_decref(order);
    return ok;
}

/* Sessions, speakers and sounds are known by their names, and outputs by their channels. */
static json_t *by_identity(const json_t *list, const char *identity_key) {
    json_t *members = json_object();
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *member = json_array_get(list, i);
        char *identity = json_text_dump(json_pack("[O?]", json_object_get(member, identity_key)));
        json_object_set(members, identity, member);
        free(identity);
    }
    return members;
}

static bool revert_list(const char *identity_key, versions of, json_t **result) {
    json_t *before = by_identity(of.before, identity_key), *after = by_identity(of.after, identity_key),
           *now = by_identity(of.now, identity_key), *members, *member;
    const char *identity;
    const bool ok = revert_members((versions){before, after, now}, &members);
    *result = json_array();
    json_object_foreach(members, identity, member) json_array_append(*result, member);
    json_decref(json_pack("[oooo]", before, after, now, members));
    return ok;
}

/* Sets a new value, or NULL for a part that goes. False if it has been changed since. */
static bool revert(const char *key, versions of, json_t **result) {
    const bool is_untouched = are_same(of.before, of.after) || are_same(of.before, of.now);
    if (is_untouched || are_same(of.after, of.now)) {
        *result = json_deep_copy(is_untouched ? of.now : of.before);
        return true;
    }
    if (strcmp(key, "sounds") == 0) return revert_list("name", of, result); /* an empty list is left out */
    if (!of.now || !of.after) return false;
    if (strcmp(key, "hours") == 0 || (json_is_object(of.before) && json_is_object(of.now)))
        return revert_members(of, result);
    if (strcmp(key, "sessions") == 0 || strcmp(key, "speakers") == 0) return revert_list("name", of, result);
    return strcmp(key, "outputs") == 0 && of.before && revert_list("channel", of, result);
}
// NOLINTEND(misc-no-recursion)

json_t *config_history_revert(const char *edit, const json_t *current, failure *why) {
    int found = 0;
    while (found < CONFIG_HISTORY_EDITS && (!*edit || strcmp(edits[found].name.text, edit) != 0)) found++;
    if (found == CONFIG_HISTORY_EDITS) {
        failure_set_as(why, "nothing_to_undo", "that change is too old to undo, or the server has restarted since");
        return NULL;
    }
    json_t *before = json_loads(edits[found].before, 0, NULL), *after = json_loads(edits[found].after, 0, NULL);
    json_t *reverted = NULL;
    const bool ok = revert("", (versions){before, after, current}, &reverted);
    json_decref(before);
    json_decref(after);
    if (ok) return reverted;
    json_decref(reverted);
    failure_set_as(why, "edited_meanwhile", "that cannot be undone, because it has been changed again since");
    return NULL;
}

void config_history_free(void) {
    for (int i = 0; i < CONFIG_HISTORY_EDITS; i++) {
        free(edits[i].before);
        free(edits[i].after);
    }
    memset(edits, 0, sizeof edits);
}
