#include "json/json_place.h"

#include <stdbool.h>
#include <string.h>

static const char *after_space(const char *at) { return at + strspn(at, " \t\r\n"); }

/* From the start of one member of an object or a list to the start of the next. NULL after the last. */
static const char *next_member(const char *at) {
    bool quoted = false;
    for (int depth = 0; *at && depth >= 0; at++) {
        if (quoted && *at == '\\')
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && *at == ',' && depth == 0)
            return after_space(at + 1);
        else if (!quoted)
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
    return NULL;
}

static const char *find_key(const char *object, const char *key) {
    const size_t size = strlen(key);
    const char *at = after_space(object + 1);
    while (at && !(*at == '"' && strncmp(at + 1, key, size) == 0 && at[size + 1] == '"')) at = next_member(at);
    return at;
}

static const char *find_place(const char *top, const char *key, int item, const char *field) {
    const char *member = find_key(top, key);
    if (!member) return top;
    const char *at = item < 0 ? NULL : strchr(member, '[');
    if (at) at = after_space(at + 1);
    for (int i = 0; at && i < item; i++) at = next_member(at);
    if (!at) return member;
    const char *inner = field && *at == '{' ? find_key(at, field) : NULL;
    return inner ? inner : at;
}

static int line_of(const char *text, const char *place) {
    int line = 1;
    for (const char *at = text; at < place; at++) line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

int json_place_line(const char *text, const char *key, int item, const char *field) {
    return line_of(text, find_place(strchr(text, '{'), key, item, field));
}

static const char *after_key(const char *member) {
    for (member++; *member != '"'; member++) member += *member == '\\';
    return after_space(strchr(member, ':') + 1);
}

/* jansson keeps members in the order of the text, so the two are walked together. */
static const char *find_holder(const char *start, json_t *value, const json_t *holder) { // NOLINT(misc-no-recursion)
    if (value == holder) return start;
    if (!json_object_size(value) && !json_array_size(value)) return NULL;
    const char *found = NULL;
    void *pair = json_object_iter(value);
    size_t index = 0;
    for (const char *at = after_space(start + 1); at && !found; at = next_member(at)) {
        found = pair ? find_holder(after_key(at), json_object_iter_value(pair), holder)
                     : find_holder(at, json_array_get(value, index++), holder);
        pair = json_object_iter_next(value, pair);
    }
    return found;
}

int json_place_of(const char *text, json_t *root, const json_t *holder, const char *key) {
    const char *start = find_holder(strchr(text, '{'), root, holder);
    const char *member = start && key && json_object_get(holder, key) ? find_key(start, key) : NULL;
    return line_of(text, member ? member : start ? start : text);
}
