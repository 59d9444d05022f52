/* What is kept of a track's audio once it has been heard, to decide by. It holds no pointers, so it can be stored. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/music/song_shape.h"
#include "os/hash.h"
#include "song/importer/spectrum.h"

enum {
    SOUND_STEP_FRAMES = SONG_RATE / 250,
    SOUND_STEP_SAMPLES = 64, /* the same 4 ms at ONSETS_RATE */
    SOUND_BLOCKS = 32,
    SOUND_SKETCH_SIZE = SOUND_BLOCKS * SOUND_STEP_SAMPLES,
    SOUND_ENDING_STEPS = 34 * 250, /* twice the longest tail, and what leads up to it */
    SOUND_OUTLINE_STEPS = 8,       /* in one point of the outline */
    SOUND_OUTLINE_SIZE = 8192,     /* over four minutes */
    SOUND_LEVELS_PER_DB = 2,
};

typedef struct {
    /* The mono waveform with random signs, added up in blocks that each cover some stretches of time. All tracks get
     * the same signs, so sketches add up as their tracks do, and are as alike as their tracks are. */
    float sketch[SOUND_SKETCH_SIZE];
    spectrum spectrum;
    /* Levels, from 0 for silence. */
    uint8_t outline[SOUND_OUTLINE_SIZE]; /* from the start */
    uint8_t ending[SOUND_ENDING_STEPS];  /* a ring, of the steps before `sounding_steps` */
    int outline_size;
    int64_t sounding_steps;
    double lag_sums[3]; /* the waveform's autocorrelation, which tells a pure tone and its pitch */
} sound;

uint8_t sound_level_of(double mean_square);

double sound_mean_square(uint8_t level);

/* Over some steps near the end of the sound. */
double sound_ending_level(const sound *self, int64_t first_step, int count);

/* Differs in few bits between exports of one performance, in any format and at any level. */
hash sound_fingerprint(const sound *self);

bool sound_fingerprints_match(const hash *a, const hash *b);

/* How many notes start clearly above what comes before them. */
int sound_count_notes(const sound *self);

/* The share of the outline that is within 40 dB of its loudest. */
double sound_busy_share(const sound *self);

/* Whether it is nothing but many notes at even intervals. */
bool sound_is_even(const sound *self);

/* Whether it is nothing but short pure tones at even intervals. */
bool sound_is_metronome(const sound *self);

/* The correlation of one sound's level with that of the others together, or of their rises; 0 if either is steady. */
double sound_follows(const sound *self, const sound *const others[], int count, bool by_rises);

/* The highest correlation of the level of the others together, in their first 8 s, with any stretch of this sound. */
double sound_holds(const sound *self, const sound *const others[], int count);
