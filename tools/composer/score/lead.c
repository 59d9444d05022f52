/* The tune. The intro hints at the hook, the chorus states it, and the finale harmonises it. */
#include "score/score.h"

/* clang-format off */

static const char *const hint[SCORE_BARS] = {
    ">E5 -  .  E5   -  .  D5 .    E5  -  -  -    -  -  .   .",
    " .  .  .  .    .  .  G5 .    E5  -  .  C5   -  -  .   .",
    ">E5 -  .  E5   -  .  D5 .    E5  -  -  -    -  -  .   .",
    " .  .  .  .    .  .  E5 .    D5  -  .  B4   -  -  .   .",
    ">E5 -  .  E5   -  .  D5 .    E5  -  G5 -    -  .  /A5 -",
    " -  -  -  -    -  -  .  .    G5  -  -  -    E5 -  -   .",
    " C5 -  -  -    -  -  A4 .    B4  -  -  -    -  -  D5  .",
    " B4 -  -  -    -  -  A4 .    G#4 -  -  -    B4 -  D5  .",
};

static const char *const verse[SCORE_BARS] = {
    ">A4 .  .   A4  C5 .  A4 .   >E5  -  .  D5   -  .  C5 .",
    " A4 -  -   -   -  -  .  .    .   .  G4 .    A4 .  C5 .",
    ">D5 .  .   D5  E5 .  D5 .   >A5  -  .  F5   -  .  E5 .",
    " D5 -  /E5 -   -  -  -  .    .   .  D5 .    B4 .  G4 .",
    ">A4 .  .   A4  C5 .  A4 .   >E5  -  .  D5   -  .  C5 .",
    "/G5 -  -   -   -  .  E5 .    .   .  D5 .    E5 .  G5 .",
    ">A5 -  .   E5  -  .  C5 .   >D5  -  .  B4   -  .  G4 .",
    " A4 -  -   -   -  .  B4 .    G#4 -  -  -    .  .  E4 G#4",
};

static const char *const climb[SCORE_BARS] = {
    " >A4 -  .  A4   -  .  A4 .   >A4 -  .  A4   -  .  B4  .",
    " >C5 -  .  C5   -  .  C5 .   >C5 -  .  C5   -  .  A4  .",
    " >D5 -  .  D5   -  .  D5 .   >D5 -  .  D5   -  .  C5  .",
    " >E5 -  .  E5   -  .  E5 .   >E5 -  .  E5   -  .  G5  .",
    " >A5 .  E5 A5   .  E5 A5 .   >A5 .  E5 A5   .  E5 A5  .",
    " >G5 .  E5 G5   .  E5 G5 .   >C6 .  G5 C6   .  G5 C6  .",
    " >C6 .  A5 C6   .  A5 C6 .   >D6 .  B5 D6   .  B5 D6  .",
    ">/E6 -  -  -    -  -  -  -    -  -  -  -    D6 B5 G#5 E5",
};

static const char *const hook[SCORE_BARS] = {
    ">E5 -  .  >E5  -  .  D5 .    E5  -  >G5 -   -  .  >/A5 -",
    " -  -  -  -    -  .  G5 .   >E5  -  .   C5  -  .  D5   .",
    ">E5 -  .  >E5  -  .  D5 .    E5  -  >A5 -   -  .  >/G5 -",
    " -  -  -  -    -  .  E5 .   >D5  -  .   B4  -  .  D5   .",
    ">E5 -  .  >E5  -  .  D5 .    E5  -  >G5 -   -  .  >/A5 -",
    " -  -  -  .    B5 -  .  >C6  -   .  B5  -   G5 -  E5   .",
    ">A5 -  .  A5   -  .  C6 .   >B5  -  .   G5  -  .  D5   .",
   ">/A5 -  -  -    -  -  B5 A5  >G#5 -  -   -   E5 .  D5   .",
};

static const char *const under_hook[SCORE_BARS] = {
    ">C5 -  .  >C5  -  .  B4 .    C5  -  >E5 -   -  .  >E5  -",
    " -  -  -  -    -  .  E5 .   >C5  -  .   A4  -  .  A4   .",
    ">C5 -  .  >C5  -  .  A4 .    C5  -  >F5 -   -  .  >/E5 -",
    " -  -  -  -    -  .  B4 .   >B4  -  .   G4  -  .  B4   .",
    ">C5 -  .  >C5  -  .  B4 .    C5  -  >E5 -   -  .  >E5  -",
    " -  -  -  .    G5 -  .  >G5  -   .  G5  -   E5 -  C5   .",
    ">F5 -  .  F5   -  .  A5 .   >G5  -  .   D5  -  .  B4   .",
   ">/E5 -  -  -    -  -  -  -   >E5  -  -   -   B4 .  B4   .",
};

const layer lead_layer = {.name = "lead", .lufs = -18.8, .crest_db = 13, .reverb_s = 2, .parts = {
    [INTRO] = {
        {&soft_lead,  0, .bars = hint, .sweep = {-0.2, 0.4, -0.2}},
    },
    [VERSE] = {
        {&soft_lead,  0, .bars = verse, .sweep = {0.4, 0.9, 0.4}},
    },
    [BUILD] = {
        {&saw_lead,   0, .bars = climb, .sweep = {-0.9, -0.3, 0.5}},
    },
    [CHORUS] = {
        {&saw_lead,   0, .bars = hook, .sweep = {0, 0.4, 0.1}},
        {&soft_lead, -8, .bars = hook, .transpose = -12},
    },
    [FINALE] = {
        {&saw_lead,   0, .bars = hook, .sweep = {0.4, 0.7, 0.5}},
        {&saw_lead,  -5, .bars = under_hook},
        {&soft_lead, -7, .bars = hook, .transpose = 12},
    },
}};

/* clang-format on */
