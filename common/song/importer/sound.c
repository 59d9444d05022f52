#include "song/importer/sound.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"

enum {
    FLOOR_DB = -100,
    FINGERPRINT_BITS = 4 * HASH_DIGITS,
    MAX_DIFFERING_BITS = 20, /* unrelated sounds differ in 64, give or take 6 */
    NOTE_RISE = 6 * SOUND_LEVELS_PER_DB,
    QUIET = 40 * SOUND_LEVELS_PER_DB,     /* below the loudest */
    CLICK_GAP = 20 * SOUND_LEVELS_PER_DB, /* likewise */
    MAX_CLICK_POINTS = 4,
    MIN_CLICKS = 32,
    MIN_EVEN_NOTES = 4,
    MAX_HELD_POINTS = 250,
    FIRST_POINTS = 8, /* where everything starts together */
};

static const char DIGITS[] = "0123456789abcdef";

uint8_t sound_level_of(double mean_square) {
    const double level = (10 * log10(mean_square + 1e-20) - FLOOR_DB) * SOUND_LEVELS_PER_DB;
    return (uint8_t)lround(fmin(fmax(level, 0), UINT8_MAX));
}

double sound_mean_square(uint8_t level) {
    return level ? pow(10, ((double)level / SOUND_LEVELS_PER_DB + FLOOR_DB) / 10) : 0;
}

double sound_ending_level(const sound *self, int64_t first_step, int count) {
    const int64_t kept_from = MAX(self->sounding_steps - SOUND_ENDING_STEPS, 0);
    double sum = 0;
    for (int64_t step = MAX(first_step, kept_from); step < MIN(first_step + count, self->sounding_steps); step++)
        sum += sound_mean_square(self->ending[step % SOUND_ENDING_STEPS]);
    return sqrt(sum / count);
}

hash sound_fingerprint(const sound *self) {
    hash print = {""};
    for (int digit = 0; self->sounding_steps && digit < HASH_DIGITS; digit++) {
        int value = 0;
        for (int bit = 0; bit < 4; bit++) {
            float sum = 0;
            for (int i = 4 * digit + bit; i < SOUND_SKETCH_SIZE; i += FINGERPRINT_BITS) sum += self->sketch[i];
            value = 2 * value + (sum > 0);
        }
        print.text[digit] = DIGITS[value];
    }
    return print;
}

bool sound_fingerprints_match(const hash *a, const hash *b) {
    if (!*a->text || !*b->text) return false;
    int differing = 0;
    for (int i = 0; i < HASH_DIGITS; i++)
        differing += __builtin_popcountl((strchr(DIGITS, a->text[i]) - DIGITS) ^ (strchr(DIGITS, b->text[i]) - DIGITS));
    return differing <= MAX_DIFFERING_BITS;
}

static int loudest(const sound *self) {
    int level = 0;
    for (int i = 0; i < self->outline_size; i++) level = MAX(level, self->outline[i]);
    return level;
}

int sound_count_notes(const sound *self) {
    const int quiet = loudest(self) - QUIET;
    int count = 0;
    for (int i = 2; i < self->outline_size; i++) {
        if (self->outline[i] <= quiet || self->outline[i] < self->outline[i - 2] + NOTE_RISE) continue;
        count++;
        i += 2;
    }
    return count;
}

double sound_busy_share(const sound *self) {
    const int quiet = MAX(loudest(self) - QUIET, 0);
    int count = 0;
    for (int i = 0; i < self->outline_size; i++) count += self->outline[i] > quiet;
    return (double)count / MAX(self->outline_size, 1);
}

/* A tone is predicted exactly from its last two samples. The cosine of its step puts it from 600 Hz to 4 kHz. */
static bool is_high_tone(const sound *self) {
    if (self->lag_sums[0] <= 0) return false;
    const double cosine = self->lag_sums[1] / self->lag_sums[0], second = self->lag_sums[2] / self->lag_sums[0];
    return cosine > 0 && cosine < 0.972 && 2 + 2 * second - 4 * cosine * cosine < 0.15;
}

/* Whether there are enough bursts, at even intervals and none longer than that. */
static bool has_even_bursts(const sound *self, int min_count, int max_points) {
    const int gap = loudest(self) - CLICK_GAP;
    int count = 0, start = 0, shortest = SOUND_OUTLINE_SIZE, longest = 0;
    for (int i = 0; i < self->outline_size; i++) {
        if (self->outline[i] <= gap) continue;
        if (i && self->outline[i - 1] > gap) {
            if (i - start >= max_points) return false;
            continue;
        }
        if (count++) {
            shortest = MIN(shortest, i - start);
            longest = MAX(longest, i - start);
        }
        start = i;
    }
    return count >= min_count && longest - shortest <= 2;
}

bool sound_is_even(const sound *self) { return has_even_bursts(self, MIN_EVEN_NOTES, SOUND_OUTLINE_SIZE); }

bool sound_is_metronome(const sound *self) {
    return has_even_bursts(self, MIN_CLICKS, MAX_CLICK_POINTS) && is_high_tone(self);
}

/* Of the sounds together, at each point. For the caller to free. */
static double *levels_of(const sound *const sounds[], int count, int size, bool as_rises) {
    double squares[UINT8_MAX + 1], *levels = memory_new(size, sizeof *levels);
    for (int i = 0; i <= UINT8_MAX; i++) squares[i] = sound_mean_square((uint8_t)i);
    for (int k = 0; k < count; k++)
        for (int i = 0; i < size; i++) levels[i] += squares[sounds[k]->outline[i]];
    for (int i = size - 1; i >= 0; i--)
        levels[i] = as_rises && i ? fmax(sqrt(levels[i]) - sqrt(levels[i - 1]), 0) : sqrt(levels[i]);
    return levels;
}

/* 0 if either is steady. */
static double correlation(const double *a, const double *b, int count) {
    static const double STEADY = 0.01; /* variance, as a share of the mean's square */
    if (count < FIRST_POINTS) return 0;
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
#pragma omp simd reduction(+ : x, y, xx, yy, xy)
    for (int i = 0; i < count; i++) {
        x += a[i];
        y += b[i];
        xx += a[i] * a[i];
        yy += b[i] * b[i];
        xy += a[i] * b[i];
    }
    const double spread_x = count * xx - x * x, spread_y = count * yy - y * y;
    return spread_x <= STEADY * x * x || spread_y <= STEADY * y * y ? 0
                                                                    : (count * xy - x * y) / sqrt(spread_x * spread_y);
}

double sound_follows(const sound *self, const sound *const others[], int count, bool by_rises) {
    const int size = MAX(self->outline_size - 1, FIRST_POINTS);
    double *own = levels_of(&self, 1, size, by_rises), *rest = levels_of(others, count, size, by_rises);
    const double found = correlation(own + FIRST_POINTS, rest + FIRST_POINTS, size - FIRST_POINTS);
    free(own);
    free(rest);
    return found;
}

double sound_holds(const sound *self, const sound *const others[], int count) {
    int size = 0;
    for (int i = 0; i < count; i++) size = MAX(size, MIN(others[i]->outline_size - 1, MAX_HELD_POINTS));
    double *own = levels_of(&self, 1, self->outline_size, false), *rest = levels_of(others, count, size, false),
           best = 0;
    for (int start = 0; start + size <= self->outline_size; start++)
        best = fmax(best, correlation(own + start, rest, size));
    free(own);
    free(rest);
    return best;
}
