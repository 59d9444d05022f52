#include "json/json_text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "json/fields.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool check_depth(const char *bytes, size_t size, failure *why) {
    bool in_string = false;
    int depth = 0;
    for (size_t i = 0; i < size && depth <= JSON_TEXT_MAX_DEPTH; i++) {
        if (bytes[i] == '"') in_string = !in_string;
        if (!in_string) depth += (bytes[i] == '[' || bytes[i] == '{') - (bytes[i] == ']' || bytes[i] == '}');
        if (bytes[i] == '\\') i++;
    }
    return depth <= JSON_TEXT_MAX_DEPTH ||
           FAIL(why, "the JSON is nested over the limit of %d deep", JSON_TEXT_MAX_DEPTH);
}

json_t *json_text_parse(const char *bytes, size_t size, failure *why) {
    if (!check_depth(bytes, size, why)) return NULL;
    json_error_t error;
    json_t *value = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(value)) return value;
    failure_set(why, "not a JSON object%s%s", value ? "" : ": ", value ? "" : error.text);
    json_decref(value);
    return NULL;
}

char *json_text_dump(json_t *value) {
    char *text = memory_checked(json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15)));
    json_decref(value);
    return text;
}

static bool check_version(const json_t *root, int newest, failure *why) {
    if (!json_is_object(root)) return FAIL(why, "must be an object in { }");
    int version = newest;
    if (!fields_int(root, "version", 1, INT_MAX, &version, why))
        return FAIL(why, "\"version\" must be %d%s", newest,
                    json_is_string(json_object_get(root, "version")) ? ", without quotes" : "");
    if (version > newest)
        return FAIL(why, "format version %d needs a newer Tutti; this one reads version %d", version, newest);
    return true;
}

/* Or somewhat more. jansson has no limit of its own, and 16 MB of "{}," would take it over a gigabyte. */
static size_t count_values(const char *bytes, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += bytes[i] == ',' || bytes[i] == '[' || bytes[i] == '{';
    return count;
}

json_t *json_text_load_file(const char *bytes, size_t size, int newest, failure *why) {
    if (count_values(bytes, size) > JSON_TEXT_MAX_VALUES) {
        failure_set(why, "holds more than the limit of %d values", JSON_TEXT_MAX_VALUES);
        return NULL;
    }
    const size_t mark_size = strlen(BYTE_ORDER_MARK);
    const size_t start = size >= mark_size && memcmp(bytes, BYTE_ORDER_MARK, mark_size) == 0 ? mark_size : 0;
    json_error_t error;
    json_t *root = json_loadb(bytes + start, size - start, JSON_REJECT_DUPLICATES, &error);
    if (root && check_version(root, newest, why)) return root;
    if (root)
        json_decref(root);
    else if (json_error_code(&error) == json_error_invalid_utf8 || memchr(bytes, 0, size))
        failure_set(why, "line %d: not UTF-8 text; save the file as UTF-8", error.line);
    else if (json_error_code(&error) == json_error_null_character)
        failure_set(why, "line %d: text may not hold \\u0000", error.line);
    else if (size == start)
        failure_set(why, "the file is empty; it needs at least { }");
    else if (json_error_code(&error) == json_error_invalid_syntax)
        failure_set(why, "line %d: %s; JSON needs straight double quotes, commas only between items, and no comments",
                    error.line, error.text);
    else
        failure_set(why, "line %d: %s", error.line, error.text);
    return NULL;
}

json_t *json_text_line(const char *format, ...) {
    failure line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    json_t *text = json_string(line.text);
    if (!text) text_disarm(line.text);
    return text ? text : json_string(line.text);
}
