/* Prints the digests that replay.js holds WebAssembly to. */
#include <stdio.h>

#include "tests/race/replay/replay.h"

int main(void) {
    for (uint32_t seed = 0; seed < 52; seed++) printf("%u\n", replay(seed));
    return 0;
}
