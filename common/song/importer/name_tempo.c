#include "song/importer/name_tempo.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "song/song.h"

#define DIGITS "0123456789"
#define MARK "bpm"

/* Leaves out track numbers, and machines such as the 303 and the 808. */
enum { MIN_UNMARKED_BPM = 60, MAX_UNMARKED_BPM = 200, MARK_BYTES = sizeof MARK - 1 };

static bool is_gap(char byte) { return byte == ' ' || byte == '_' || byte == '-'; }

static name_tempo read_number(const char *name, const char *start) {
    const char *end = start + strspn(start, DIGITS);
    if (*end == '.' && isdigit((unsigned char)end[1])) end += 1 + strspn(end + 1, DIGITS);
    char digits[16];
    snprintf(digits, sizeof digits, "%.*s", (int)(end - start), start);
    name_tempo number = {strtod(digits, NULL), false, start, end};
    const char *after = end + is_gap(*end), *before = start - (start > name && is_gap(start[-1]));
    if (strncasecmp(after, MARK, MARK_BYTES) == 0)
        number.end = after + MARK_BYTES;
    else if (before - name >= MARK_BYTES && strncasecmp(before - MARK_BYTES, MARK, MARK_BYTES) == 0)
        number.start = before - MARK_BYTES;
    number.is_marked = number.start != start || number.end != end;
    return number;
}

bool name_tempo_find(const char *name, const char *from, name_tempo *found) {
    for (const char *at = strpbrk(from, DIGITS); at; at = strpbrk(at + strspn(at, DIGITS), DIGITS)) {
        *found = read_number(name, at);
        const bool stands_alone =
            (at == name || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)*found->end);
        if (found->is_marked ? found->bpm >= SONG_MIN_BPM && found->bpm <= SONG_MAX_BPM
                             : stands_alone && found->bpm >= MIN_UNMARKED_BPM && found->bpm <= MAX_UNMARKED_BPM)
            return true;
    }
    return false;
}
