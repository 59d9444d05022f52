/* The bundled song as data: who plays what, and how loud. studio/notation.h explains how bars are written. */
#pragma once

#include "score/instruments.h"

enum {
    SCORE_BPM = 125, /* a sixteenth note is a whole number of frames */
    SCORE_BARS = 8,
    SCORE_BEATS_PER_BAR = 4,
    SCORE_STEPS_PER_BEAT = 4,
    SCORE_STEPS_PER_BAR = SCORE_BEATS_PER_BAR * SCORE_STEPS_PER_BEAT,
    SCORE_STEPS = SCORE_BARS * SCORE_STEPS_PER_BAR,
    SCORE_LAYERS = 6,
    SCORE_MAX_PARTS = 10,
    SCORE_CHORD_TONES = 4,
};

enum { INTRO, VERSE, BUILD, CHORUS, FINALE, SCORE_ARRANGEMENTS };

typedef struct {
    const char *root;
    const char *tones[SCORE_CHORD_TONES];
} chord;

/* One instrument's line through one arrangement. */
typedef struct {
    const instrument *player;
    double level_db;         /* loudness while it plays, beside the stem's other parts */
    const char *usual;       /* what it plays in any bar that `bars` leaves out; NULL to rest */
    const char *const *bars; /* SCORE_BARS of them, or NULL */
    int transpose;           /* in semitones */
    double sweep[3];         /* octaves added to the cut-off at the start, the middle and the end */
} part;

#define BARS(...) ((const char *const[SCORE_BARS]){__VA_ARGS__})

typedef struct {
    const char *name;
    double lufs;     /* in the loudest arrangement, before the limiter */
    double crest_db; /* how far peaks may stand above that loudness */
    double reverb_s;
    part parts[SCORE_ARRANGEMENTS][SCORE_MAX_PARTS];
} layer;

typedef struct {
    const char *name;
    double level_db;
} arrangement;

extern const char score_title[];
extern const layer groove_layer, chords_layer, lead_layer, arpeggio_layer, strings_layer, percussion_layer;
extern const layer *const score_layers[SCORE_LAYERS];
extern const arrangement score_arrangements[SCORE_ARRANGEMENTS];

const chord *score_chord_at(int step);
