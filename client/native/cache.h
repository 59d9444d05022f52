/* Manifests and segments on the disk, by hash, within a limit. Any thread may call these. */
#pragma once

#include "os/files.h"
#include "os/hash.h"

enum { CACHE_DEFAULT_LIMIT_MB = 1000 }; /* fourteen hours of one stereo layer */

/* Before the others. */
void cache_set_limit(int megabytes);

/* Takes over the hash_prefix() of each file that must not make way for another. Only this call does not block. */
void cache_protect(uint64_t *prefixes, size_t count);

/* False if it is missing, or damaged. */
bool cache_read(const hash *name, size_t max_size, blob *content);

/* What was marked longest ago is the first to make way. */
void cache_mark_used(const hash *name);

/* Fails if there is no room without removing what is protected. */
bool cache_write(const hash *name, const blob *content, failure *why);
