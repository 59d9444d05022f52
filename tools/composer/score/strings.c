/* A string machine: a pad that breathes with the kick, and violins that answer the tune. */
#include "score/score.h"

/* clang-format off */

#define WHOLE  "x--- ---- ---- ----"
#define HALVES "x--- ---- x--- ----"

static const char *const held_chords[SCORE_BARS] = {WHOLE, WHOLE, WHOLE, WHOLE, WHOLE, WHOLE, HALVES, HALVES};

static const char *const descant[SCORE_BARS] = {
    " B5 - - -   - - - -    -   - - -   A5 - G5 -",
    " A5 - - -   - - - -   >C6  - - -   -  - -  -",
    " A5 - - -   - - - -    -   - - -   C6 - A5 -",
    " B5 - - -   - - - -   >D6  - - -   -  - -  -",
    " B5 - - -   - - - -    -   - - -   C6 - D6 -",
    ">E6 - - -   - - - -    D6  - - -   -  - -  -",
    " C6 - - -   - - - -    B5  - - -   -  - -  -",
    " A5 - - -   - - - -    G#5 - - -   -  - -  -",
};

static const char *const bowed_climb[SCORE_BARS] = {
    ">E5 . E5 E5   >E5 . E5 E5   >E5 .  E5 E5   >E5 .  E5 E5",
    ">A5 . A5 A5   >A5 . A5 A5   >A5 .  A5 A5   >A5 .  A5 A5",
    ">A5 . A5 A5   >A5 . A5 A5   >C6 .  C6 C6   >C6 .  C6 C6",
    ">B5 . B5 B5   >B5 . B5 B5   >D6 .  D6 D6   >B5 .  B5 B5",
    ">C6 . C6 C6   >C6 . C6 C6   >E6 .  E6 E6   >E6 .  E6 E6",
    ">E6 . E6 E6   >E6 . E6 E6   >G6 .  G6 G6   >G6 .  G6 G6",
    ">A6 - -  -     -  - -  -    >G6 -  -  -     -  -  -  -",
    ">A6 - -  -     -  - -  -   >G#6 -  -  -     -  -  -  .",
};

/* Moves where the hook holds a note, and holds where the hook moves. */
static const char *const answer[SCORE_BARS] = {
    ">A5 - -   -    -   -  -  -    -   - -  -    -  -  .   .",
    " .  . >E6 .   >E6  D6 C6 -    -   - -  -    A5 -  -   -",
    ">C6 - -   -    -   -  -  -    -   - -  -    -  -  .   .",
    " .  . >E6 .   >E6  D6 B5 -    -   - -  .    G5 A5 B5  D6",
    ">E6 - -   -    -   -  -  -    -   - -  -    -  -  -   -",
    " D6 E6 >G6 -   -   -  -  -    E6  - -  -    -  -  -   -",
    ">C6 - -   -    -   -  -  -   >D6  - -  -    -  -  -   -",
    ">E6 - -   -    -   -  -  -    -   . B4 C5   D5 E5 F#5 G#5",
};

const layer strings_layer = {.name = "strings", .lufs = -21.5, .crest_db = 14, .reverb_s = 2.4, .parts = {
    [INTRO] = {
        {&pad,      0, .bars = held_chords, .transpose = 12, .sweep = {-1.1, 0.1, -1.1}},
    },
    [VERSE] = {
        {&pad,     -3, .bars = held_chords, .sweep = {-0.5, 0.2, -0.5}},
        {&violins,  0, .bars = descant, .sweep = {-0.6, -0.2, -0.6}},
    },
    [BUILD] = {
        {&pad,     -3, .bars = held_chords, .sweep = {-1.2, 0, 1.4}},
        {&violins,  0, .bars = bowed_climb, .sweep = {-0.7, -0.2, 0.3}},
    },
    [CHORUS] = {
        {&pad,     -4, .bars = held_chords, .sweep = {0.3, 0.8, 0.3}},
        {&violins,  0, .bars = answer},
    },
    [FINALE] = {
        {&pad,     -1, .bars = held_chords, .transpose = 12, .sweep = {0.5, 1.1, 0.7}},
        {&violins,  0, .bars = answer, .sweep = {0.4, 0.6, 0.4}},
        {&violins, -4, .bars = answer, .transpose = -12},
    },
}};

/* clang-format on */
