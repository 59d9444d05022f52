/* How much of a disk a folder takes. */
#pragma once

enum { DISK_BLOCK_BYTES = 4096 };

/* Of it and all that is in it, each in whole blocks. A file's holes count. Blocks; any thread. */
double folder_size_bytes(const char *path);
