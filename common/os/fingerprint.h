/* Tells a file or a folder from others by what is in it, wherever it is, without reading all of it. */
#pragma once

#include "os/hash.h"

/* Of the names and sizes of up to `max_files` files, but for hidden ones, and a sample of the first few. Blocks. */
hash fingerprint_of(const char *path, int max_files);
