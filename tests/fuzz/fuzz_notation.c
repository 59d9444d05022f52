/* The composer's bars, one to a line. */
#include <stdlib.h>

#include "studio/notation.h"
#include "tests/fuzz/fuzz.h"

/* In place of the song's harmony, which would bring all of its instruments with it. */
const chord *score_chord_at(int step) {
    static const chord MINOR = {"C#2", {"C#4", "E4", "G#4", "B4"}};
    REQUIRE(step >= 0 && step < SCORE_STEPS);
    return &MINOR;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    char *bars[SCORE_BARS];
    for (int i = 0; i < SCORE_BARS; i++) bars[i] = fuzz_take_text(&input, '\n');
    static phrase notes;
    failure why = {0};
    if (fuzz_explained(notation_read(&(part){.bars = (const char *const *)bars}, &notes, &why), &why))
        for (int i = 0; i < notes.count; i++) REQUIRE(notes.events[i].step + notes.events[i].steps <= SCORE_STEPS);
    for (int i = 0; i < SCORE_BARS; i++) free(bars[i]);
    return 0;
}
