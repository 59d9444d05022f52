/* Makes and compares 128-bit names: for content, and for secrets. */
#pragma once

#include <stddef.h>

#include "core/hash_text.h"

/* The first half of the SHA-256. */
hash hash_of(const void *bytes, size_t size);

/* Whether these are the bytes that the name was made from. */
bool hash_matches(const hash *name, const void *bytes, size_t size);

/* The first half of the HMAC-SHA256 of a text, with the secret's digits as its key. */
__attribute__((format(printf, 2, 3))) hash hash_sign(const hash *secret, const char *format, ...);

hash hash_random(void);

/* In constant time. */
bool hash_equal(const hash *a, const hash *b);
