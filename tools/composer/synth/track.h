/* Mono audio whose end joins its start, so that whatever rings past the end is heard at the beginning.
 * A one-shot sound is a track with enough silence after it. */
#pragma once

enum {
    TRACK_OUTPUT_RATE = 48000,
    /* Sound is made this much faster, so that what oscillators and saturation fold back is out of earshot. */
    TRACK_OVERSAMPLING = 4,
    SYNTH_RATE = TRACK_OUTPUT_RATE * TRACK_OVERSAMPLING,
};

typedef struct {
    double *samples;
    int frames;
    int rate;
} track;

/* Silence, for the caller to free with track_free(). */
track track_new(int frames, int rate);
void track_free(track *audio);

/* The sample at `frame`, wrapped round. `frame` is at least minus the track's length. */
static inline double *track_at(const track *audio, int frame) {
    return &audio->samples[(frame + audio->frames) % audio->frames];
}

void track_scale(track *audio, double gain);

/* Adds `source`, which is as long as `sum`. */
void track_mix(track *sum, const track *source, double gain);

/* Takes one sample, at `phase` from 0 to 1 through the track, and returns what replaces it. */
typedef double track_effect(void *state, double input, double phase);

/* Runs the effect in place as if the track had always been looping, provided that it forgets within 6 s. */
void track_apply(track *audio, track_effect *effect, void *state);

/* A new track at TRACK_OUTPUT_RATE from one at SYNTH_RATE, with no delay. */
track track_decimate(const track *audio);
