/* A 128-bit name in lower-case hexadecimal: for content, and for secrets. os/hash.h makes them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { HASH_DIGITS = 32 };

typedef struct {
    char text[HASH_DIGITS + 1];
} hash;

/* False unless `text` is exactly such a name, which makes it safe in a path. `text` may be NULL. */
static inline bool hash_parse(const char *text, hash *parsed) {
    if (!text || strspn(text, "0123456789abcdef") != HASH_DIGITS || text[HASH_DIGITS]) return false;
    memcpy(parsed->text, text, sizeof parsed->text);
    return true;
}

/* The first 64 bits. */
static inline uint64_t hash_prefix(const hash *name) {
    uint64_t bits = 0;
    for (const char *digit = name->text; *digit && digit < name->text + HASH_DIGITS / 2; digit++)
        bits = bits << 4 | (uint64_t)(*digit <= '9' ? *digit - '0' : *digit - 'a' + 10);
    return bits;
}
