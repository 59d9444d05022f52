/* jansson would give each number of a position a line of its own. */
#include <stdio.h>

#include "exhibit/config.h"
#include "os/memory.h"

/* A speaker is at the fourth level, and a note could be nested for ever. */
enum { FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15), WIDEST = 160, FIRST_SHORT_LEVEL = 3, LAST_LEVEL = 6 };

static void print_value(FILE *out, json_t *value, int level) { // NOLINT(misc-no-recursion)
    const size_t count = json_object_size(value) + json_array_size(value);
    if (!count || level == LAST_LEVEL || (level >= FIRST_SHORT_LEVEL && json_dumpb(value, NULL, 0, FLAGS) <= WIDEST)) {
        json_dumpf(value, out, FLAGS);
        return;
    }
    void *pair = json_object_iter(value);
    fputc(pair ? '{' : '[', out);
    for (size_t i = 0; i < count; i++, pair = json_object_iter_next(value, pair)) {
        fprintf(out, "%s\n%*s", i ? "," : "", 2 * level + 2, "");
        if (pair) {
            json_t *key = json_string(json_object_iter_key(pair));
            json_dumpf(key, out, FLAGS);
            json_decref(key);
            fputs(": ", out);
        }
        print_value(out, pair ? json_object_iter_value(pair) : json_array_get(value, i), level + 1);
    }
    fprintf(out, "\n%*s%c", 2 * level, "", json_is_object(value) ? '}' : ']');
}

char *config_print(const json_t *root) {
    char *text;
    size_t size;
    FILE *out = memory_checked(open_memstream(&text, &size));
    print_value(out, (json_t *)root, 0);
    fputc('\n', out);
    fclose(out);
    return memory_checked(text);
}
