#include "score/score.h"

const char score_title[] = "Pocket Mirrorball";

/* In join order: a beat, then harmony, then the tune, and after that whatever makes it bigger. */
const layer *const score_layers[SCORE_LAYERS] = {&groove_layer,   &chords_layer,  &lead_layer,
                                                 &arpeggio_layer, &strings_layer, &percussion_layer};

const arrangement score_arrangements[SCORE_ARRANGEMENTS] = {
    {"intro", -2.8}, {"verse", -2.1}, {"build", -1.5}, {"chorus", -0.8}, {"finale", 0},
};

/* clang-format off */

/* Voiced above 260 Hz for small speakers, with the top voice all but still while the bass moves. */
static const chord Am9    = {"A1", {"C4", "G4",  "B4", "E5"}};
static const chord Fmaj7  = {"F2", {"C4", "F4",  "A4", "E5"}};
static const chord Dm9    = {"D2", {"F4", "A4",  "C5", "E5"}};
static const chord Em7    = {"E2", {"E4", "G4",  "B4", "D5"}};
static const chord Cadd9  = {"C2", {"D4", "G4",  "C5", "E5"}};
static const chord G      = {"G2", {"D4", "G4",  "B4", "D5"}};
static const chord E7sus4 = {"E2", {"E4", "A4",  "B4", "D5"}};
static const chord E7     = {"E2", {"E4", "G#4", "B4", "D5"}};

/* Two chords to a bar. Every arrangement has the same ones, so the host can switch on any beat. */
static const chord *const progression[2 * SCORE_BARS] = {
    &Am9, &Am9,   &Fmaj7, &Fmaj7,   &Dm9,   &Dm9,   &Em7,    &Em7,
    &Am9, &Am9,   &Cadd9, &Cadd9,   &Fmaj7, &G,     &E7sus4, &E7,
};

/* clang-format on */

const chord *score_chord_at(int step) { return progression[2 * step / SCORE_STEPS_PER_BAR]; }
