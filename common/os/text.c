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

void text_disarm(char *text) {
    for (; *text; text++) memset(text, '?', control_size(text));
}

bool text_has_controls(const char *text) {
    while (*text && !control_size(text)) text++;
    return *text;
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
