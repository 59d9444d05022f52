#include "synth/dynamics.h"

#include <assert.h>
#include <ebur128.h>

#include "os/memory.h"

static const double PUMP_FALL_BEATS = 0.05, PUMP_RISE_BEATS = 0.5;
static const double LIMITER_ATTACK_S = 0.002, LIMITER_RELEASE_S = 0.02;

void dynamics_set_loudness(track *audio, double lufs) {
    ebur128_state *meter = memory_checked(ebur128_init(1, audio->rate, EBUR128_MODE_I));
    double measured_lufs = -INFINITY;
    ebur128_add_frames_double(meter, audio->samples, audio->frames);
    ebur128_loudness_global(meter, &measured_lufs);
    ebur128_destroy(&meter);
    assert(isfinite(measured_lufs));
    track_scale(audio, gain_of_db(lufs - measured_lufs));
}

void dynamics_soften(track *audio, double ceiling_db) {
    double ceiling = gain_of_db(ceiling_db);
    /* A fourth-power knee leaves all but the top 6 dB alone, so that chords stay clean. */
    for (int i = 0; i < audio->frames; i++) {
        double squared = pow(audio->samples[i] / ceiling, 2);
        audio->samples[i] /= sqrt(sqrt(1 + squared * squared));
    }
}

void dynamics_pump(track *audio, int beat_frames, double depth_db) {
    double depth = 1 - gain_of_db(-depth_db);
    for (int frame = 0; frame < beat_frames; frame++) {
        double beats = (double)frame / beat_frames;
        double openness = fmin(1, fmin(beats / PUMP_RISE_BEATS, (1 - beats) / PUMP_FALL_BEATS));
        double gain = 1 - depth * (1 + cos(M_PI * openness)) / 2;
        for (int i = frame; i < audio->frames; i += beat_frames) audio->samples[i] *= gain;
    }
}

/* Lets each reduction die away in one direction. The second lap carries it over the seam. */
static void spread(track *reduction, int direction, double seconds) {
    double decay = exp(-1 / (seconds * reduction->rate)), carried = 0;
    for (int i = 0; i < 2 * reduction->frames; i++) {
        double *here = track_at(reduction, direction * (i % reduction->frames));
        carried = fmax(*here, carried * decay);
        *here = carried;
    }
}

void dynamics_limit_together(track *tracks, int count, double ceiling_db) {
    double ceiling = gain_of_db(ceiling_db);
    track reduction = track_new(tracks[0].frames, tracks[0].rate);
    for (int i = 0; i < reduction.frames; i++) {
        double upward = 0, downward = 0;
        for (int k = 0; k < count; k++) {
            upward += fmax(0, tracks[k].samples[i]);
            downward -= fmin(0, tracks[k].samples[i]);
        }
        reduction.samples[i] = 1 - ceiling / fmax(ceiling, fmax(upward, downward));
    }
    spread(&reduction, -1, LIMITER_ATTACK_S);
    spread(&reduction, 1, LIMITER_RELEASE_S);
    for (int k = 0; k < count; k++)
        for (int i = 0; i < reduction.frames; i++) tracks[k].samples[i] *= 1 - reduction.samples[i];
    track_free(&reduction);
}
