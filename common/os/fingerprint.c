#include "os/fingerprint.h"

#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/memory.h"

enum { SAMPLED_FILES = 8, SAMPLE_BYTES = 4096 };

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

/* From the middle, since audio files start alike. */
static void add_sample(FILE *summary, const FTSENT *file) {
    char sample[SAMPLE_BYTES];
    const int descriptor = open(file->fts_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    const ssize_t size = pread(descriptor, sample, sizeof sample, file->fts_statp->st_size / 2);
    if (size > 0) fwrite(sample, 1, (size_t)size, summary);
    close(descriptor);
}

hash fingerprint_of(const char *path, int max_files) {
    char *bytes;
    size_t size;
    FILE *summary = memory_checked(open_memstream(&bytes, &size));
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
    int sampled = 0;
    for (FTSENT *entry; tree && max_files-- && (entry = fts_read(tree));) {
        const char *name = entry->fts_level ? entry->fts_name : "";
        if (*name == '.') fts_set(tree, entry, FTS_SKIP);
        if (*name == '.' || entry->fts_info != FTS_F) continue;
        fprintf(summary, "%s %lld\n", name, (long long)entry->fts_statp->st_size);
        if (sampled++ < SAMPLED_FILES) add_sample(summary, entry);
    }
    if (tree) fts_close(tree);
    fclose(summary);
    const hash print = hash_of(bytes, size);
    free(bytes);
    return print;
}
