/* Reads the score's bars. A bar is sixteen steps; spaces are only for the eye.
 *
 *     .        rest                     -        hold the note before, also over a bar line
 *     X x o    loud, medium and soft: a drum hit, or the whole chord
 *     G#4      that note                1 to 4   the chord's tones from the bottom; 5 to 8 an octave up
 *     r f R    the chord's bass root, its fifth and its octave
 *     >        accent the next note     /        slide into the next note from the one before
 */
#pragma once

#include "os/failure.h"
#include "score/score.h"

typedef struct {
    int step, steps;
    double velocity;
    int slide_semitones; /* where it starts, from its own pitch */
    int pitch_count;
    int pitches[SCORE_CHORD_TONES]; /* middle C is 60 */
} event;

typedef struct {
    int count;
    event events[SCORE_STEPS];
} phrase;

/* Fails on a bar that is not written as above. */
bool notation_read(const part *line, phrase *notes, failure *why);
