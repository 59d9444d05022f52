/* Allocation that never returns NULL: callers bound their sizes, so running out is not recoverable. */
#pragma once

#include <stddef.h>

/* Zeroed room for `count` items. */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);

/* Grows or shrinks to `count` items; new room is not zeroed. */
__attribute__((returns_nonnull)) void *memory_resize(void *items, size_t count, size_t size);

__attribute__((returns_nonnull)) void *memory_checked(void *allocated);

/* Returns to the system what has been freed, which the C library would otherwise keep. */
void memory_give_back(void);

/* From now on all threads share one heap, and a block of that size or more is given back as it is freed. */
void memory_keep_small(int own_mapping_bytes);
