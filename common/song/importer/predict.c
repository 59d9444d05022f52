#include "song/importer/predict.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* An error this far below the signal is rounding, and fitting to it would make the predictor unstable. */
static const double NEGLIGIBLE_ENERGY = 1e-12;

/* Burg's method, whose predictors never grow without bound. Overwrites `ahead`. */
static void fit(double *ahead, int count, int order, double weights[]) {
    double behind[PREDICT_HISTORY], signal_energy = 0;
    memcpy(behind, ahead, count * sizeof *behind);
    for (int stage = 0; stage < order; stage++) {
        /* ahead[i + stage + 1] and behind[i] are the errors at the two ends of one stretch of the signal. */
        double *paired = ahead + stage + 1, product = 0, energy = 0;
        const int pairs = count - stage - 1;
        for (int i = 0; i < pairs; i++) {
            product += paired[i] * behind[i];
            energy += paired[i] * paired[i] + behind[i] * behind[i];
        }
        if (stage == 0) signal_energy = energy;
        if (energy <= signal_energy * NEGLIGIBLE_ENERGY) return;
        const double reflection = 2 * product / energy;
        for (int i = 0; i < pairs; i++) {
            const double error = paired[i];
            paired[i] -= reflection * behind[i];
            behind[i] -= reflection * error;
        }
        double earlier[PREDICT_ORDER];
        memcpy(earlier, weights, sizeof earlier);
        for (int i = 0; i < stage; i++) weights[i] -= reflection * earlier[stage - 1 - i];
        weights[stage] = reflection;
    }
}

predictor predict_learn(const stereo *next, int known, predict_direction direction) {
    const int count = MIN(known, PREDICT_HISTORY);
    predictor learnt = {.direction = direction, .order = MIN(count / 2, PREDICT_ORDER)};
    for (int channel = 0; channel < STEREO_CHANNELS; channel++) {
        double samples[PREDICT_HISTORY] = {0};
        for (int i = 0; i < count; i++) samples[i] = next[(i - count) * direction].channel[channel];
        fit(samples, count, learnt.order, learnt.weights[channel]);
    }
    return learnt;
}

void predict_run(const predictor *learnt, stereo *next, int count) {
    for (int channel = 0; channel < STEREO_CHANNELS; channel++) {
        /* Kept in double, because the predictor magnifies any rounding that is fed back. */
        double recent[PREDICT_ORDER] = {0};
        for (int i = 0; i < learnt->order; i++) recent[i] = next[-(i + 1) * learnt->direction].channel[channel];
        for (int frame = 0; frame < count; frame++) {
            double sample = 0;
            for (int i = 0; i < learnt->order; i++) sample += learnt->weights[channel][i] * recent[i];
            memmove(recent + 1, recent, sizeof recent - sizeof *recent);
            recent[0] = sample;
            next[frame * learnt->direction].channel[channel] = (float)sample;
        }
    }
}

static float peak_of(const stereo *first, int step, int count) {
    float peak = 0;
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            peak = fmaxf(peak, fabsf(first[i * step].channel[channel]));
    return peak;
}

void predict_extend(stereo *next, int known, predict_direction direction, int count) {
    const predictor learnt = predict_learn(next, known, direction);
    predict_run(&learnt, next, count);
    /* A stable predictor can still overshoot wildly from a sudden change in the last few frames. */
    const float limit = 2 * peak_of(next - direction, -direction, MIN(known, PREDICT_HISTORY));
    for (int i = 0; i < count; i++) {
        const float fade = 2 * i < count ? 1 : (float)(0.5 - 0.5 * cos(2 * M_PI * i / count));
        float *samples = next[i * direction].channel;
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            samples[channel] = fade * fminf(fmaxf(samples[channel], -limit), limit);
    }
}
