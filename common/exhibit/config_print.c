/* jansson would give each number of a position a line of its own. */
#include <stdio.h>
#include <stdlib.h>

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

static json_t *with_plain_numbers(const json_t *value) {
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_t *plain = text ? json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    free(text);
    return plain;
}

bool config_equal(const json_t *a, const json_t *b) {
    json_t *first = with_plain_numbers(a), *second = with_plain_numbers(b);
    const bool is_equal = json_equal(first, second) || (!a && !b);
    json_decref(first);
    json_decref(second);
    return is_equal;
}
