/* Stands in for libFuzzer: runs a target once on each file that is named. */
#include <stdio.h>
#include <stdlib.h>

#include "os/files.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_INPUT_BYTES = 1 << 20 };

int main(int argc, char **argv) {
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        blob content;
        fprintf(stderr, "%s\n", argv[i]);
        REQUIRE(files_read(argv[i], MAX_INPUT_BYTES, &content, &(failure){0}));
        uint8_t *exact = fuzz_take_bytes(&(fuzz_input){(uint8_t *)content.bytes, content.size}, &content.size);
        LLVMFuzzerTestOneInput(exact, content.size);
        free(exact);
        free(content.bytes);
    }
    return EXIT_SUCCESS;
}
