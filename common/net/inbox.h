/* Collects a message or a body that arrives in pieces. */
#pragma once

#include "os/files.h"

/* Zero is empty. */
typedef struct {
    blob content;
    size_t room;
} inbox;

/* False, adding nothing, if the whole would pass `max_size`. */
bool inbox_add(inbox *box, const void *bytes, size_t size, size_t max_size);

void inbox_clear(inbox *box);
