#include "os/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

char *text_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_checked(size < 0 ? NULL : text);
}

/* Bytes in the C0 or C1 control character that `text` starts with, or 0. */
static size_t control_size(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x20 || bytes[0] == 0x7f) return 1;
    return bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0 ? 2 : 0;
}

/* Bytes in the character that `text` starts with, or 0 if they are not UTF-8, as when a name has been cut short. */
static size_t character_size(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text, lead = bytes[0];
    const size_t size = lead < 0x80 ? 1 : lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    const int low = lead == 0xe0   ? 0xa0
                    : lead == 0xf0 ? 0x90
                                   : 0x80,
              high = lead == 0xed   ? 0x9f
                     : lead == 0xf4 ? 0x8f
                                    : 0xbf;
    for (size_t i = 1; i < size; i++)
        if (bytes[i] < (i == 1 ? low : 0x80) || bytes[i] > (i == 1 ? high : 0xbf)) return 0;
    return size;
}

/* U+202A to U+202E and U+2066 to U+2069, which change the direction of all that follows them. Each has three bytes. */
static bool is_direction_mark(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] == 0xe2 && ((bytes[1] == 0x80 && bytes[2] >= 0xaa && bytes[2] <= 0xae) ||
                                (bytes[1] == 0x81 && bytes[2] >= 0xa6 && bytes[2] <= 0xa9));
}

void text_disarm(char *text) {
    for (size_t size; *text; text += size) {
        const size_t whole = character_size(text);
        size = whole ? whole : 1;
        if (!whole || control_size(text) || is_direction_mark(text)) memset(text, '?', size);
    }
}

void text_copy_name(char *copy, size_t size, const char *name) {
    size_t length = 0;
    for (size_t step; *name && (step = character_size(name)) && length + step < size; name += step) {
        if (is_direction_mark(name)) continue;
        memmove(copy + length, name, step);
        length += step;
    }
    if (!length) copy[length++] = '?';
    copy[length] = 0;
}

bool text_has_controls(const char *text) {
    while (*text && !control_size(text)) text++;
    return *text;
}

bool text_is_blank(const char *text) {
    static const char SPACES[] = " \u00a0\u2002\u2003\u2009\u200b\u200c\u200d\u2060\u3000\ufeff";
    for (size_t size; (size = character_size(text)) && *text && memmem(SPACES, sizeof SPACES, text, size);)
        text += size;
    return !*text;
}

bool text_to_number(const char *text, double low, double high, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && *number >= low && *number <= high;
}

bool text_to_int(const char *text, int low, int high, int *number) {
    double value;
    if (!text_to_number(text, low, high, &value)) return false;
    *number = (int)value;
    return *number == value;
}

int text_to_choice(const char *text, const char *const choices[], const char *what, failure *why) {
    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0) return i;
    failure_set(why, "%s must be", what);
    for (int i = 0; choices[i]; i++)
        failure_set(why, "%s%s %s", why->text, !i ? "" : choices[i + 1] ? "," : " or", choices[i]);
    return -1;
}

int text_columns(const char *text) {
    int columns = 0;
    for (; *text; text++) columns += (*text & 0xc0) != 0x80;
    return columns;
}
