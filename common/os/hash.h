/* 128-bit names in lower-case hexadecimal: for content, and for secrets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HASH_DIGITS = 32 };

typedef struct {
    char text[HASH_DIGITS + 1];
} hash;

/* The first half of the SHA-256. */
hash hash_of(const void *bytes, size_t size);

/* Whether these are the bytes that the name was made from. */
bool hash_matches(const hash *name, const void *bytes, size_t size);

hash hash_random(void);

/* False unless `text` is exactly such a name, which makes it safe in a path. `text` may be NULL. */
bool hash_parse(const char *text, hash *parsed);

/* In constant time. */
bool hash_equal(const hash *a, const hash *b);

/* The first 64 bits. */
uint64_t hash_prefix(const hash *name);
