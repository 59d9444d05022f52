/* Memory for JavaScript's strings, and the allocation that the shared readers expect. */
#include "os/memory.h"

#include <stdlib.h>

#include "web/export.h"

void *memory_checked(void *allocated) {
    if (!allocated) abort();
    return allocated;
}

void *memory_new(size_t count, size_t size) { return memory_checked(calloc(count ? count : 1, size)); }

char *EXPORT(text_new)(size_t size) { return memory_new(size + 1, 1); }

void EXPORT(text_free)(char *text) { free(text); }
