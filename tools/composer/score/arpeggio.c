/* A sequencer running through the chords, with a dotted echo filling its gaps. */
#include "score/score.h"

/* clang-format off */

const layer arpeggio_layer = {.name = "arpeggio", .lufs = -21.5, .crest_db = 14, .reverb_s = 1.6, .parts = {
    [INTRO] = {
        {&pluck,    0, .usual = ">2. 4. >6. 4. 3. >7. 6. 4.", .sweep = {-0.4, 0.5, -0.4}, .bars = BARS(
                          [7] = ">2. 4. >6. 4. >8. 7. 6 4 3 2")},
    },
    [VERSE] = {
        {&squelch,  0, .usual = ">1 1 3 >5  1 3 >6 1  3 >7 1 3  >6 1 >4 3", .sweep = {-0.5, 0.8, -0.5}, .bars = BARS(
                          [3] = ">1 1 3 >5  1 3 >6 1  >/8 - 7 6  >4 3 2 1",
                          [7] = ">1 1 3 >5  1 3 >6 1  >/8 - 7 6  >4 3 2 1")},
    },
    [BUILD] = {
        {&squelch,  0, .usual = ">1 2 3 4  >1 2 3 4  >1 2 3 4  >2 3 4 6", .sweep = {-0.7, 0.3, 1.5}, .bars = BARS(
                          [4] = ">2 3 4 6  >2 3 4 6  >2 3 4 6  >3 4 6 7",
                          [5] = ">3 4 6 7  >3 4 6 7  >3 4 6 7  >4 6 7 8",
                          [6] = ">4 6 7 8  >4 6 7 8  >4 6 7 8  >4 6 7 8",
                          [7] = ">6 7 8 >6  7 8 >6 7  >1 2 3 4  >5 6 7 >8")},
    },
    [CHORUS] = {
        {&pluck,    0, .usual = ">8 6 3 >7  4 2 >6 3  >8 6 3 >7  4 2 >6 7", .sweep = {0.2, 1.1, 0.3}, .bars = BARS(
                          [7] = ">8 6 3 >7  4 2 >6 3  >1 2 3 4  >5 6 7 8")},
    },
    [FINALE] = {
        {&pluck,    0, .usual = ">5 6 7 >8  7 6 >8 4  >5 6 7 >8  7 6 >8 7", .sweep = {0.7, 1.3, 0.9}},
        {&squelch, -4, .usual = "1 . >1 2  . 1 >3 .  1 . >1 2  . 3 >4 3", .sweep = {1.2, 0, 1.4}},
        {&bell,    -5, .usual = ". . >8 .  . 7 . .  6 . . >7  . . 6 .", .transpose = 12},
    },
}};

/* clang-format on */
