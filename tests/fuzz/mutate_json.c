/* Changing bytes at random nearly always breaks JSON, and then only jansson is tried. So most changes here put one
 * whole value or line in the place of another. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/random.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);

enum { MAX_PIECE_BYTES = 2048 };

typedef struct {
    size_t from, to;
} stretch;

static const char *const EXTREMES[] = {"0",
                                       "1",
                                       "-1",
                                       "2",
                                       "0.5",
                                       "1e-300",
                                       "1e300",
                                       "-1e300",
                                       "64",
                                       "255",
                                       "4800",
                                       "192000",
                                       "2147483647",
                                       "-2147483648",
                                       "999999999999999",
                                       "2251799813685247",
                                       "-2251799813685247",
                                       "9223372036854775807",
                                       "-9223372036854775808",
                                       "null",
                                       "true",
                                       "false",
                                       "[]",
                                       "{}",
                                       "\"\"",
                                       "\"\\u0007\"",
                                       "\"\\u00e9\""};

static bool is_one_of(uint8_t byte, const char *set) { return byte && strchr(set, byte); }

/* The first value after a ':', '[' or ',' from `at` on. */
static stretch find_value(const uint8_t *bytes, size_t size, size_t at) {
    while (at < size && !is_one_of(bytes[at++], ":[,")) continue;
    stretch value = {at, at};
    bool quoted = false;
    for (int depth = 0; value.to < size; value.to++) {
        const uint8_t byte = bytes[value.to];
        quoted ^= byte == '"';
        if (!quoted && !depth && is_one_of(byte, ",]}")) break;
        if (!quoted) depth += is_one_of(byte, "[{") - is_one_of(byte, "]}");
    }
    /* A member's key is left as it is. */
    const uint8_t *colon = memchr(bytes + at, ':', value.to - at);
    if (colon && at && bytes[at - 1] == ',' && colon[-1] == '"' && !memchr(bytes + at, '{', colon - bytes - at))
        value.from = colon + 1 - bytes;
    return value;
}

static stretch find_line(const uint8_t *bytes, size_t size, size_t at) {
    stretch line = {at, at};
    while (line.from && bytes[line.from - 1] != '\n') line.from--;
    while (line.to < size && bytes[line.to++] != '\n') continue;
    return line;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    enum { EXTREME, NUMBER, OTHER_VALUE, REPEAT, MUTATED_VALUE, OTHER_LINE, ANY_BYTES, KINDS };
    random_source dice = random_from_seed(seed);
    const int kind = random_below(&dice, KINDS);
    if (kind == ANY_BYTES || !size) return LLVMFuzzerMutate(bytes, size, max_size);
    stretch (*const find)(const uint8_t *, size_t, size_t) = kind == OTHER_LINE ? find_line : find_value;
    stretch old = find(bytes, size, random_below(&dice, (int)size));
    const stretch source =
        kind == REPEAT || kind == MUTATED_VALUE ? old : find(bytes, size, random_below(&dice, (int)size));
    char piece[MAX_PIECE_BYTES] = "";
    if (source.to - source.from + 2 > sizeof piece) return size;
    memcpy(piece + (kind == REPEAT), bytes + source.from, source.to - source.from);
    if (kind == REPEAT) *piece = ',';
    if (kind == EXTREME)
        snprintf(piece, sizeof piece, "%s", EXTREMES[random_below(&dice, sizeof EXTREMES / sizeof *EXTREMES)]);
    if (kind == NUMBER) snprintf(piece, sizeof piece, "%.0f", pow(10, 8 * pow(random_share(&dice), 2)));
    if (kind == REPEAT || (kind == OTHER_LINE && random_below(&dice, 2))) old.from = old.to;
    size_t length = strlen(piece);
    if (kind == MUTATED_VALUE && length) length = LLVMFuzzerMutate((uint8_t *)piece, length, sizeof piece);
    const size_t new_size = size - (old.to - old.from) + length;
    if (new_size > max_size) return size;
    memmove(bytes + old.from + length, bytes + old.to, size - old.to);
    memcpy(bytes + old.from, piece, length); // NOLINT(bugprone-not-null-terminated-result)
    return new_size;
}
