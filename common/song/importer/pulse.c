/* The autocorrelation of the onsets proposes a tempo, the phase of the onsets over the whole piece makes it exact, and
 * it is kept only if every stretch of the piece falls on its grid. The thresholds were chosen on rendered MIDI files,
 * and docs/performance.md scores other pieces. */
#include "song/importer/pulse.h"

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>

#include "os/memory.h"

enum {
    MIN_BPM = 60,
    MAX_BPM = 200,
    MAX_LAG = 17 * ONSETS_HOPS_PER_SECOND, /* sixteen of the slowest beats */
    MIN_HOPS = 6 * ONSETS_HOPS_PER_SECOND,
    MIN_NOTES = 12,
    MEAN_HOPS = 12, /* on each side */
    PEAK_HOPS = 3,  /* likewise */
    HARMONICS = 8,  /* of the beat */
    STRETCH_BEATS = 12,
    MAX_SHIFT_MS = 60,
    ON_GRID_MS = 14,
};

static const double USUAL_BPM = 130, MIN_SALIENCE = 0.7, MIN_BEAT_LEAD = 1.15;
static const double MAX_RIVAL = 0.96; /* the score of the best unrelated tempo, as a share of the winner's */
/* A stretch has a say with this share of the usual strength and this clarity, and is for the tempo if it agrees. */
static const double MIN_STRENGTH = 0.05, MIN_CLARITY = 0.8, MIN_AGREEMENT = 0.5;
static const double MIN_ON_GRID = 0.7, MAX_OFF_GRID = 0.12; /* shares of the stretches */

typedef struct {
    double seconds, strength;
} note;

typedef struct {
    float *strengths; /* at each hop, above those around it */
    int hops;
    note *notes;
    int note_count;
} rhythm;

/* How the notes fall within a beat, as a Fourier series without its mean. */
typedef struct {
    double complex terms[HARMONICS];
    double strength;
} beat_shape;

static void find_strengths(const onsets *heard, rhythm *self) {
    const float weights[BAND_COUNT] = {7, 1.5f, 1}; /* the lower bands have fewer bins */
    float *sum = memory_new(self->hops, sizeof *sum);
    for (int band = 0; band < BAND_COUNT; band++)
        for (int i = 0; i < self->hops; i++) sum[i] += weights[band] * heard->rises[band][i];
    for (int i = 0; i < self->hops; i++) {
        float around = 0;
        for (int k = MAX(i - MEAN_HOPS, 0); k <= MIN(i + MEAN_HOPS, self->hops - 1); k++) around += sum[k];
        const float smooth = (sum[MAX(i - 1, 0)] + 2 * sum[i] + sum[MIN(i + 1, self->hops - 1)]) / 4;
        self->strengths[i] = fmaxf(smooth - 1.2f * around / (2 * MEAN_HOPS + 1), 0);
    }
    free(sum);
}

static void find_notes(rhythm *self) {
    const float *at = self->strengths;
    for (int i = 1; i < self->hops - 1; i++) {
        bool is_peak = at[i] > 0;
        for (int k = 1; is_peak && k <= PEAK_HOPS; k++)
            is_peak = at[i] > at[MAX(i - k, 0)] && at[i] >= at[MIN(i + k, self->hops - 1)];
        if (!is_peak) continue;
        const double offset = 0.5 * (at[i - 1] - at[i + 1]) / (at[i - 1] - 2 * at[i] + at[i + 1]);
        self->notes[self->note_count++] = (note){(i + offset) / ONSETS_HOPS_PER_SECOND, at[i]};
    }
}

/* 1 at no lag, and 0 by chance. */
static void autocorrelate(const rhythm *self, float likeness[MAX_LAG + 1]) {
    double mean = 0;
    for (int i = 0; i < self->hops; i++) {
        const float own = self->strengths[i];
        const int lags = own > 0 ? MIN(MAX_LAG + 1, self->hops - i) : 0;
        for (int lag = 0; lag < lags; lag++) likeness[lag] += own * self->strengths[i + lag];
        mean += own / (double)self->hops;
    }
    const double variance = likeness[0] / (double)self->hops - mean * mean;
    for (int lag = 0; lag <= MAX_LAG; lag++)
        likeness[lag] = (float)((likeness[lag] - mean * mean * MAX(self->hops - lag, 0)) /
                                MAX(self->hops - lag, self->hops / 2) / variance);
}

static double likeness_at(const float likeness[], double bpm, double beats) {
    const double lag = beats * 60 / bpm * ONSETS_HOPS_PER_SECOND, part = lag - floor(lag);
    return lag >= MAX_LAG ? 0 : (1 - part) * likeness[(int)lag] + part * likeness[(int)lag + 1];
}

/* Music repeats after a beat, a bar and two bars, and divides its beats in two or three. */
static double salience(const float likeness[], double bpm, int beats_per_bar) {
#define AT(beats) likeness_at(likeness, bpm, beats)
    const double bars =
        beats_per_bar == 4 ? AT(2) + AT(4) + AT(8) + AT(16) : 0.9 * (AT(3) + AT(6) + AT(12) + (AT(2) + AT(3)) / 2);
    const double parts = fmax(AT(0.5) + 0.8 * AT(0.25), 0.6 * (AT(1 / 3.0) + AT(2 / 3.0)));
    return 1.3 * AT(1) + bars + 0.4 * parts;
#undef AT
}

/* People hear the tempo that is nearest to a brisk walk. */
static double preference(double bpm) { return exp(-0.5 * pow(log2(bpm / USUAL_BPM) / 0.8, 2)); }

static bool is_octave(double a, double b) { return fabs(log2(a / b) - round(log2(a / b))) < 0.04; }

/* Preference counts for little here, or it would choose two thirds of a fast tempo. Returns the score. */
static double best_bpm(const float likeness[], double other_than, pulse *best) {
    double highest = 0;
    for (int step = 10 * MIN_BPM; step <= 10 * MAX_BPM; step++) {
        const double bpm = step / 10.0;
        for (int beats = 3; beats <= 4 && !(other_than > 0 && is_octave(bpm, other_than)); beats++) {
            const double score = salience(likeness, bpm, beats) * pow(preference(bpm), 0.15);
            if (score <= highest) continue;
            highest = score;
            *best = (pulse){.bpm = bpm, .beats_per_bar = beats};
        }
    }
    return highest;
}

static beat_shape fold(const note *first, const note *end, double bpm) {
    beat_shape shape = {0};
    for (const note *each = first; each < end; each++) {
        const double complex turn = cexp(2 * M_PI * I * each->seconds * bpm / 60);
        double complex term = each->strength;
        for (int i = 0; i < HARMONICS; i++) shape.terms[i] += term *= turn;
        shape.strength += each->strength;
    }
    return shape;
}

static double overlap(const beat_shape *a, const beat_shape *b, double shift_beats) {
    const double complex turn = cexp(2 * M_PI * I * shift_beats);
    double complex shift = 1;
    double sum = 0;
    for (int i = 0; i < HARMONICS; i++) sum += creal(a->terms[i] * conj(b->terms[i]) * (shift *= turn));
    return sum;
}

static double sharpness(const rhythm *self, double bpm) {
    const beat_shape shape = fold(self->notes, self->notes + self->note_count, bpm);
    return overlap(&shape, &shape, 0);
}

static double sharpest_near(const rhythm *self, double bpm, double reach, double step) {
    double best = bpm, highest = 0;
    for (int i = -(int)(reach / step); i <= (int)(reach / step); i++) {
        const double score = sharpness(self, bpm + i * step);
        if (score <= highest) continue;
        highest = score;
        best = bpm + i * step;
    }
    return best;
}

/* Music software is mostly set to a round tempo, so the roundest is taken that the piece cannot tell from the best. */
static double exact_bpm(const rhythm *self, double rough) {
    const double seconds = (double)self->hops / ONSETS_HOPS_PER_SECOND, step = 60 / seconds / HARMONICS / 3;
    const double bpm = sharpest_near(self, sharpest_near(self, rough, 0.004 * rough, step), step, step / 32);
    const double unheard = fmin(0.006 * bpm / seconds, 0.04);
    for (int scale = 1; scale < 1000; scale *= 10)
        if (fabs(round(bpm * scale) / scale - bpm) < unheard) return round(bpm * scale) / scale;
    return round(bpm * 1e4) / 1e4;
}

/* Near 0 for notes that fall anywhere, and over 1 for notes on a grid. */
static double clarity(const beat_shape *shape) { return sqrt(overlap(shape, shape, 0)) / shape->strength; }

/* Whether each stretch with clear notes has them where the whole piece does. */
static bool is_steady(const rhythm *self, double bpm) {
    const note *end = self->notes + self->note_count;
    const beat_shape whole = fold(self->notes, end, bpm);
    const double seconds = STRETCH_BEATS * 60 / bpm, count = self->hops / seconds / ONSETS_HOPS_PER_SECOND;
    int on = 0, off = 0;
    for (const note *first = self->notes, *next = first; first < end; first = next) {
        while (next < end && next->seconds < first->seconds + seconds) next++;
        const beat_shape part = fold(first, next, bpm);
        if (part.strength < MIN_STRENGTH * whole.strength / count || clarity(&part) < MIN_CLARITY) continue;
        beat_shape rest = whole;
        for (int i = 0; count >= 2 && i < HARMONICS; i++) rest.terms[i] -= part.terms[i];
        int best_ms = 0;
        for (int ms = -MAX_SHIFT_MS; ms <= MAX_SHIFT_MS; ms += 2)
            if (overlap(&part, &rest, ms * bpm / 6e4) > overlap(&part, &rest, best_ms * bpm / 6e4)) best_ms = ms;
        const double agreement = overlap(&part, &rest, 0) / sqrt(overlap(&part, &part, 0) * overlap(&rest, &rest, 0));
        if (abs(best_ms) <= ON_GRID_MS && agreement > MIN_AGREEMENT)
            on++;
        else
            off++;
    }
    return on >= MIN_ON_GRID * floor(count) && on && off <= on * MAX_OFF_GRID;
}

/* Where notes repeat as much at thirds of the beat as on it, they could as well be grouped in twos. */
static bool beat_stands_out(const float likeness[], double bpm) {
    return likeness_at(likeness, bpm, 1) >
           MIN_BEAT_LEAD * fmax(likeness_at(likeness, bpm, 2 / 3.0), likeness_at(likeness, bpm, 4 / 3.0));
}

static pulse find_tempo(const rhythm *self) {
    float likeness[MAX_LAG + 1] = {0};
    autocorrelate(self, likeness);
    pulse best = {0}, rival = {0};
    const double score = best_bpm(likeness, 0, &best), rival_score = best_bpm(likeness, best.bpm, &rival);
    if (score < MIN_SALIENCE || rival_score > MAX_RIVAL * score || !beat_stands_out(likeness, best.bpm))
        return (pulse){0};
    const double other = best.bpm * (best.bpm > USUAL_BPM ? 0.5 : 2);
    if (other >= MIN_BPM && other <= MAX_BPM &&
        salience(likeness, other, best.beats_per_bar) * preference(other) >
            salience(likeness, best.bpm, best.beats_per_bar) * preference(best.bpm))
        best.bpm = other;
    best.bpm = exact_bpm(self, best.bpm);
    return is_steady(self, best.bpm) ? best : (pulse){0};
}

pulse pulse_find(const onsets *heard, double first_sound_seconds) {
    if (heard->count < MIN_HOPS) return (pulse){0};
    rhythm self = {memory_new(heard->count, sizeof(float)), heard->count,
                   memory_new(heard->count / PEAK_HOPS + 1, sizeof(note)), 0};
    find_strengths(heard, &self);
    find_notes(&self);
    pulse found = self.note_count < MIN_NOTES ? (pulse){0} : find_tempo(&self);
    if (found.bpm > 0) pulse_find_downbeat(heard, first_sound_seconds, &found);
    free(self.strengths);
    free(self.notes);
    return found;
}
