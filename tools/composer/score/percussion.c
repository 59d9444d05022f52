/* Hand percussion and effects, in the gaps that the groove leaves. */
#include "score/score.h"

/* clang-format off */

#define SHAKE "xoXo xoXo xoXo xoXx"
#define TAPS  "X..x ..X. ...x ..x."

static const char *const last_two_bars[SCORE_BARS] = {[6] = ">C4--- ---- ---- ----", [7] = "---- ---- ---- ----"};

const layer percussion_layer = {.name = "percussion", .lufs = -22, .crest_db = 14, .reverb_s = 1.3, .parts = {
    [INTRO] = {
        {&high_conga,  0, .usual = "x..o ..X. ...o X...", .bars = BARS([7] = "x..o ..X. xoXo X...")},
        {&low_conga,  -1, .usual = ".... .... ..x. ..Xx"},
        {&shaker,     -5, .usual = SHAKE},
        {&clave,      -4, .bars = BARS(TAPS, [2] = TAPS, [4] = TAPS, [6] = TAPS)},
        {&zap,         0, .bars = BARS([3] = ".... .... .... X.x.")},
    },
    [VERSE] = {
        {&high_conga,  0, .usual = "xo.X ..oX o.X. o...", .bars = BARS([3] = "xo.X ..oX XxX. Xx..")},
        {&low_conga,  -1, .usual = "..x. .... .x.x ..Xx"},
        {&shaker,     -5, .usual = SHAKE},
        {&tambourine, -6, .usual = ".... X... .... X..."},
        {&clave,      -5, .usual = "..X. .x.. x..x ...."},
        {&zap,         1, .bars = BARS([1] = ".... ..X. x... ....", [5] = ".... .... X.x. ....")},
    },
    [BUILD] = {
        {&cowbell,    -1, .usual = "X... x... X... x...", .bars = BARS(
                             [4] = "X.o. x.o. X.o. x.o.", [5] = "X.o. x.o. X.o. x.o.",
                             [6] = "X.x. X.x. X.x. X.x.", [7] = "X.xx X.xx XxXx XXXX")},
        {&high_conga, -1, .usual = "..xo ..xo ..xo .xXo", .bars = BARS([7] = "xoxo Xoxo XxXx ....")},
        {&low_conga,  -2, .usual = ".... .x.. .... ...x", .bars = BARS([7] = ".... .... .... XxXX")},
        {&shaker,     -4, .usual = SHAKE},
        {&riser,       1, .bars = last_two_bars},
    },
    [CHORUS] = {
        {&cowbell,    -1, .usual = "X..x ..X. x.X. .x.o"},
        {&high_conga,  0, .usual = ".oX. Xo.x .o.X x...", .bars = BARS([7] = ".oX. Xo.x XxXx X...")},
        {&low_conga,  -1, .usual = "x... .... x... ..Xx"},
        {&tambourine, -3, .usual = "ooxo Xoxo ooxo Xoxo"},
        {&zap,         2, .bars = BARS([1] = "..X. x... .... ....", [3] = "..X. x... .... ....")},
    },
    [FINALE] = {
        {&cowbell,     0, .usual = "X.xo X.xX .oX. Xox."},
        {&high_conga,  0, .usual = "oXoX .xX. Xo.X xX..", .bars = BARS([7] = "XxXx .xX. XxXx XX..")},
        {&low_conga,  -1, .usual = "x... x..x .xx. ..XX"},
        {&tambourine, -2, .usual = "xoXo XoXo xoXo XoXx"},
        {&clave,      -5, .usual = TAPS},
        {&zap,         2, .bars = BARS([1] = "..X. X... .... ....", [3] = "..X. X... .... XxXx",
                                       [5] = "X.x. .... .... ....")},
        {&riser,      -1, .bars = last_two_bars},
    },
}};

/* clang-format on */
