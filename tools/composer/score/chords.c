/* Polysynth stabs, with a clavinet scratching between them like a rhythm guitar. */
#include "score/score.h"

/* clang-format off */

const layer chords_layer = {.name = "chords", .lufs = -20, .crest_db = 14, .reverb_s = 1.7, .parts = {
    [INTRO] = {
        {&brass,     0, .usual = "X--- --x. ..x- -...", .sweep = {-0.7, 0.2, -0.5}, .bars = BARS(
                           [3] = "X--- --x. ..x. x.x.",
                           [7] = "X--- --x. X--- --..")},
    },
    [VERSE] = {
        {&brass,     0, .usual = "X-.x ..X- ..x. .x..", .sweep = {-0.4, 0.3, -0.2}, .bars = BARS(
                           [3] = "X-.x ..X- ..x. X---",
                           [7] = "X-.x ..X- X-.x ..X.")},
        {&clavinet, -7, .usual = ".... Xo.. oo.o X.xo", .sweep = {0, 0.6, 0}},
    },
    [BUILD] = {
        {&brass,     0, .usual = "X.x. x.X. x.x. X.x.", .sweep = {-1, 0, 1.3}, .bars = BARS(
                           [4] = "X.xX .xX. X.xX .xX.",
                           [5] = "X.xX .xX. X.xX .xX.",
                           [6] = "XoxX oxXo XoxX oxXo",
                           [7] = "XxxX xxXx XxXx XXXX")},
    },
    [CHORUS] = {
        {&brass,     0, .usual = "X-.X -.X- ..X- .xX.", .sweep = {0.3, 0.8, 0.4}, .bars = BARS(
                           [6] = "X-.X -.X. X-.X -.X.",
                           [7] = "X--- --x. X--- X.X.")},
        {&clavinet, -6, .usual = "..o. Xo.o xo.o X..o", .sweep = {0.7, 0.1, 0.7}},
    },
    [FINALE] = {
        {&brass,     0, .usual = "X--X --X- X-X- -xX-", .sweep = {0.7, 1, 1.3}, .bars = BARS(
                           [3] = "X--X --X- .xX. XxX.",
                           [6] = "X--X --X- X--X --X-",
                           [7] = "X--- --xx X-.X -.XX")},
        {&clavinet, -5, .usual = "xoXo Xoxo xoXo XoXx", .transpose = 12, .sweep = {0, 0.8, 0.2}},
    },
}};

/* clang-format on */
