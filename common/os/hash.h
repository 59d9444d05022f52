/* Makes and compares 128-bit names: for content, and for secrets. */
#pragma once

#include <stddef.h>

#include "core/hash_text.h"

/* The first half of the SHA-256. */
hash hash_of(const void *bytes, size_t size);

/* Whether these are the bytes that the name was made from. */
bool hash_matches(const hash *name, const void *bytes, size_t size);

hash hash_random(void);

/* In constant time. */
bool hash_equal(const hash *a, const hash *b);
