/* What the shared readers expect of common/os, and memory for JavaScript's strings. */
#include <stdlib.h>

#include "os/failure.h"
#include "os/memory.h"
#include "web/export.h"

/* The page has words of its own for a message that it cannot read, and formatting these would add 8 kB to it. */
void failure_set_as(failure *why, const char *code, const char *format, ...) { (void)why, (void)code, (void)format; }

void *memory_checked(void *allocated) {
    if (!allocated) abort();
    return allocated;
}

void *memory_new(size_t count, size_t size) { return memory_checked(calloc(count ? count : 1, size)); }

char *EXPORT(text_new)(size_t size) { return memory_new(size + 1, 1); }

void EXPORT(text_free)(char *text) { free(text); }
