#include "tests/tuning/talk.h"

#include <string.h>

enum { RATE = 48000, TALKERS = 3, FORMANTS = 3 };

static const double PAUSE_SHARE = 0.25, HISS_SHARE = 0.15;
static const double FORMANT_HZ[FORMANTS][2] = {{300, 800}, {900, 2300}, {2400, 3400}};
static const double FORMANT_GAINS[FORMANTS] = {1, 0.5, 0.25}, FORMANT_POLE = 0.992;

static void add_syllable(random_source *dice, double pitch_hz, float *out, int count) {
    const double kind = random_share(dice);
    double pull[FORMANTS], past[FORMANTS][2] = {{0}}, gains[FORMANTS], cycle = 0, last_hiss = 0;
    for (int f = 0; f < FORMANTS; f++) {
        const double angle = 2 * M_PI * random_between(dice, FORMANT_HZ[f][0], FORMANT_HZ[f][1]) / RATE;
        pull[f] = 2 * FORMANT_POLE * cos(angle);
        gains[f] = FORMANT_GAINS[f] * sin(angle);
    }
    const double glide = random_within(dice, 0.2);
    for (int i = 0; kind > PAUSE_SHARE && i < count; i++) {
        const double progress = (double)i / count, hiss = random_within(dice, 1);
        double sample = 0.12 * (hiss - last_hiss), pulse = 0;
        last_hiss = hiss;
        if ((cycle += pitch_hz * (1 + glide * progress) / RATE) >= 1) cycle -= pulse = 1;
        if (kind > PAUSE_SHARE + HISS_SHARE) sample *= 0.1;
        for (int f = 0; kind > PAUSE_SHARE + HISS_SHARE && f < FORMANTS; f++) {
            const double next = pulse + pull[f] * past[f][0] - FORMANT_POLE * FORMANT_POLE * past[f][1];
            past[f][1] = past[f][0];
            sample += gains[f] * (past[f][0] = next);
        }
        out[i] += (float)(4 * progress * (1 - progress) * sample);
    }
}

void talk_render(random_source *dice, float *out, int count) {
    double energy = 0;
    memset(out, 0, count * sizeof *out);
    for (int talker = 0; talker < TALKERS; talker++) {
        const double pitch_hz = random_between(dice, 100, 240);
        for (int at = 0, length; at + (length = (int)(random_between(dice, 0.1, 0.3) * RATE)) < count; at += length)
            add_syllable(dice, pitch_hz, out + at, length);
    }
    for (int i = 0; i < count; i++) energy += out[i] * out[i];
    for (int i = 0; i < count; i++) out[i] *= (float)sqrt(count / energy);
}
