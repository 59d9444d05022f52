#include "os/memory.h"

#include <malloc.h>
#include <stdlib.h>

#include "os/log.h"

void *memory_checked(void *allocated) {
    if (allocated) return allocated;
    log_error("out of memory");
    abort();
}

void *memory_new(size_t count, size_t size) { return memory_checked(calloc(count ? count : 1, size)); }

void *memory_resize(void *items, size_t count, size_t size) {
    return memory_checked(reallocarray(items, count ? count : 1, size));
}

void memory_give_back(void) { malloc_trim(0); }

void memory_keep_small(int own_mapping_bytes) {
    mallopt(M_MMAP_THRESHOLD, own_mapping_bytes);
    mallopt(M_ARENA_MAX, 1);
}
