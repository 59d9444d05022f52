/* Manifests and segments on the disk, by hash. These block; any thread may call them. */
#pragma once

#include "os/files.h"
#include "os/hash.h"

bool cache_has(const hash *name);

/* False if it is missing, or damaged. */
bool cache_read(const hash *name, size_t max_size, blob *content);

bool cache_write(const hash *name, const blob *content, failure *why);

/* Removes what was used longest ago until the rest is within the limit. */
void cache_prune(void);
