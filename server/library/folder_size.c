#include "server/library/folder_size.h"

#include <fts.h>
#include <math.h>
#include <stddef.h>
#include <sys/stat.h>

double folder_size_bytes(const char *path) {
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    double blocks = 0;
    for (const FTSENT *each; tree && (each = fts_read(tree));)
        if (each->fts_info == FTS_F || each->fts_info == FTS_D)
            blocks += fmax(1, ceil((double)each->fts_statp->st_size / DISK_BLOCK_BYTES));
    if (tree) fts_close(tree);
    return blocks * DISK_BLOCK_BYTES;
}
