#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <limits.h>
#include <ogg/ogg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "os/files.h"
#include "os/memory.h"

enum { MAX_OPEN_FOLDERS = 16, OGG_HEADER_BYTES = 27 };

static char folder[] = "/dev/shm/tutti-fuzz-XXXXXX";

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

uint64_t fuzz_take_number(fuzz_input *input, int bytes) {
    uint64_t number = 0;
    for (int i = 0; i < bytes && input->size; i++, input->size--) number |= (uint64_t)*input->bytes++ << 8 * i;
    return number;
}

void *fuzz_take_bytes(fuzz_input *input, size_t *size) {
    *size = MIN(*size, input->size);
    void *copy = memcpy(memory_new(*size, 1), input->bytes, *size);
    *input = (fuzz_input){input->bytes + *size, input->size - *size};
    return copy;
}

char *fuzz_take_text(fuzz_input *input, char end) {
    if (!input->size) return NULL;
    const uint8_t *found = memchr(input->bytes, end, input->size);
    const size_t size = found ? (size_t)(found - input->bytes) : input->size, taken = size + (found != NULL);
    char *text = memory_checked(strndup((const char *)input->bytes, size));
    *input = (fuzz_input){input->bytes + taken, input->size - taken};
    return text;
}

bool fuzz_explained(bool ok, failure *why) {
    REQUIRE(ok || *why->text);
    *why->text = 0;
    return ok;
}

static int remove_inner(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind;
    if (walk->level) remove(path);
    return 0;
}

static void empty_folder(void) { nftw(folder, remove_inner, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS); }

static void remove_folder(void) {
    empty_folder();
    rmdir(folder);
}

const char *fuzz_fresh_folder(void) {
    static bool is_made;
    if (!is_made) {
        REQUIRE(mkdtemp(folder));
        setenv("HOME", folder, 1);
        unsetenv("XDG_CACHE_HOME");
        unsetenv("XDG_STATE_HOME");
        atexit(remove_folder);
        is_made = true;
    }
    empty_folder();
    return folder;
}

const char *fuzz_write_file(const char *name, const void *bytes, size_t size) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    REQUIRE(files_write(path, bytes, size, FILES_CACHE, &(failure){0}));
    return path;
}

void fuzz_mend_ogg(uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size;
    for (uint8_t *at = bytes; (at = memmem(at, end - at, "OggS", 4)) && end - at >= OGG_HEADER_BYTES;) {
        ogg_page page = {.header = at, .header_len = OGG_HEADER_BYTES + at[OGG_HEADER_BYTES - 1]};
        if (page.header_len > end - at) return;
        page.body = at + page.header_len;
        for (long i = OGG_HEADER_BYTES; i < page.header_len; i++) page.body_len += at[i];
        if (page.body_len > end - page.body) return;
        ogg_page_checksum_set(&page);
        at = page.body + page.body_len;
    }
}
