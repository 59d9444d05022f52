/* Drums and bass: the whole track when there is one speaker. */
#include "score/score.h"

/* clang-format off */

#define FOUR_ON_THE_FLOOR "X... X... X... X..."
#define BACKBEAT          ".... X... .... X..."
#define OFFBEATS          "..X. ..X. ..X. ..X."
#define DOWNBEAT          "X... .... .... ...."

const layer groove_layer = {.name = "groove", .lufs = -14.4, .crest_db = 10.5, .reverb_s = 1.1, .parts = {
    [INTRO] = {
        {&kick,        -1, .usual = FOUR_ON_THE_FLOOR},
        {&bass,         0, .usual = "r- >R. r- >R. r- >R. r. >Rr", .sweep = {-0.5, 0.1, -0.3}, .bars = BARS(
                              [3] = "r- >R. r- >R. E2- >G2. B2. >G2.",
                              [7] = "r- >R. r- >R. E2- >D3. B2. >G#2.")},
        {&clap,        -7, .usual = BACKBEAT, .bars = BARS([7] = ".... X... .... X.xX")},
        {&closed_hat, -11, .usual = "..X. ..X. ..X. ..Xo"},
        {&open_hat,   -13, .bars = BARS([3] = ".... .... .... ..X.", [7] = ".... .... ..X. ..X.")},
    },
    [VERSE] = {
        {&kick,        -1, .usual = FOUR_ON_THE_FLOOR, .bars = BARS([3] = "X... X... X... X..x")},
        {&bass,         0, .usual = "r. >RR r. >RR r. >RR r. >fR", .sweep = {-0.3, 0.3, -0.1}, .bars = BARS(
                              [3] = "r. >RR r. >RR >D3. B2 G2 . E2 >G2.",
                              [7] = "r. >RR r. >RR >E3. D3 B2 . E2 >G#2.")},
        {&clap,        -6, .usual = BACKBEAT},
        {&snare,       -9, .usual = BACKBEAT, .bars = BARS([3] = ".... X... .... X.ox", [7] = ".... X..o .x.. X...")},
        {&closed_hat,  -9, .usual = "ooXo ooXo ooXo oo.."},
        {&open_hat,   -12, .usual = ".... .... .... ..X."},
        {&high_tom,    -5, .bars = BARS([7] = ".... .... ..Xx ....")},
        {&low_tom,     -5, .bars = BARS([7] = ".... .... .... .xXx")},
    },
    [BUILD] = {
        {&kick,        -1, .usual = FOUR_ON_THE_FLOOR, .bars = BARS([7] = "X... X... X.x. X.x.")},
        {&bass,         0, .usual = "rr >Rr rr >Rr rr >Rr r >Rr >R", .sweep = {-0.7, 0.1, 1.2}, .bars = BARS(
                              [7] = ">Rr >Rr >Rr >Rr >E2 E2 >G#2 G#2 >B2 B2 >D3 >E3")},
        {&clap,        -7, .usual = BACKBEAT},
        {&snare,       -5, .usual = "o... x... o... x..o", .bars = BARS(
                              [3] = "o... x... o.o. x.oo",
                              [4] = "o.o. x.o. o.o. x.o.",
                              [5] = "x.o. x.o. x.o. x.oo",
                              [6] = "xooo xooo xoxo xoxo",
                              [7] = "xoxx Xxxx XxXx XXXX")},
        {&closed_hat,  -9, .usual = "xoXo xoXo xoXo xoXo"},
    },
    [CHORUS] = {
        {&kick,        -1, .usual = FOUR_ON_THE_FLOOR},
        {&bass,         0, .usual = "r- >Rr . r >R. r- >Rr . f >Rf", .sweep = {0.2, 0.5, 0.2}, .bars = BARS(
                              [3] = "r- >Rr . r >R. >G2- /A2 B2 . >D3 B2 G2",
                              [7] = "r- >Rr . r >R. >E3- D3 B2 . >G#2 E2 B1")},
        {&clap,        -5, .usual = BACKBEAT, .bars = BARS([3] = ".... X... .... X.X.")},
        {&snare,       -7, .usual = BACKBEAT, .bars = BARS([7] = ".... X..x Xx.. ...X")},
        {&closed_hat, -12, .usual = "xo.o xo.o xo.o xo.o"},
        {&open_hat,    -8, .usual = OFFBEATS},
        {&crash,       -7, .bars = BARS(DOWNBEAT)},
        {&high_tom,    -4, .bars = BARS([7] = ".... .... ..Xx ....")},
        {&low_tom,     -4, .bars = BARS([7] = ".... .... .... XxX.")},
    },
    [FINALE] = {
        {&kick,        -1, .usual = FOUR_ON_THE_FLOOR, .bars = BARS([3] = "X... X... X... X.x.")},
        {&bass,         0, .usual = "rr >RR rr >RR rr >RR rf >Rf", .sweep = {0.4, 0.7, 1}, .bars = BARS(
                              [3] = "rr >RR rr >RR >E3 D3 B2 >D3 B2 G2 >E2 G2",
                              [7] = "rr >RR rr >RR >E2 G#2 B2 >D3 E3 D3 >B2 G#2")},
        {&clap,        -5, .usual = ".... X... .... X..o"},
        {&snare,       -6, .usual = ".... X..o .o.. X...", .bars = BARS(
                              [3] = ".... X..o .o.x XxXX",
                              [7] = ".... X.xx X... ..XX")},
        {&closed_hat, -12, .usual = "xx.x xx.x xx.x xx.x"},
        {&open_hat,    -8, .usual = OFFBEATS},
        {&ride,       -11, .usual = "X.x. X.x. X.x. X.x."},
        {&crash,       -6, .bars = BARS(DOWNBEAT, [4] = DOWNBEAT, [6] = "x... .... x... ....")},
        {&high_tom,    -4, .bars = BARS([1] = ".... .... .... ..x.", [7] = ".... .... .XxX ....")},
        {&low_tom,     -4, .bars = BARS([1] = ".... .... .... ...x", [7] = ".... .... .... XX..")},
    },
}};

/* clang-format on */
