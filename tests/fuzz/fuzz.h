/* What the fuzz targets share. A target aborts where the code under test breaks a promise. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "os/failure.h"

/* Each target defines it. libFuzzer or replay.c calls it. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
__attribute__((noreturn)) void fuzz_fail(const char *condition, const char *file, int line);

/* What is left of an input. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} fuzz_input;

/* Lowest byte first, and zeros after the end. */
uint64_t fuzz_take_number(fuzz_input *input, int bytes);

/* At most `size` bytes, in a block of just their size so that reading past them is noticed. The caller frees it. */
void *fuzz_take_bytes(fuzz_input *input, size_t *size);

/* Up to the next `end`, for the caller to free. NULL once nothing is left. */
char *fuzz_take_text(fuzz_input *input, char end);

/* Passes `ok` on, and requires a refusal to give its reason. */
bool fuzz_explained(bool ok, failure *why);

/* An empty folder, which is also the home and holds the cache. Each call empties it, and it goes at exit. */
const char *fuzz_fresh_folder(void);

/* Writes a file into that folder, and returns its path until the next call. */
const char *fuzz_write_file(const char *name, const void *bytes, size_t size);

/* Corrects the checksums of any Ogg pages, which no mutation would get past. */
void fuzz_mend_ogg(uint8_t *bytes, size_t size);
