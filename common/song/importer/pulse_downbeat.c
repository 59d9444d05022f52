/* A bar starts where the bass strikes and the harmony changes, and music mostly begins with one. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>

#include "song/importer/pulse.h"

enum { PLACES_PER_BEAT = 12, MAX_PLACES = 4 * PLACES_PER_BEAT };

static const double NEAR_SECONDS = 0.02, SNAP_SECONDS = 0.012;
static const double LATE_SECONDS = 0.003; /* how long after a note's start its rise peaks */
static const double FIRST_SOUND_BONUS = 0.7, FILE_START_BONUS = 1.5, LEAST_CHANGE = 0.03;

/* The evidence for a bar line, in all bars together. */
enum { CLUE_BEAT_CHANGE = BAND_COUNT, CLUE_HALF_CHANGE, CLUE_BAR_CHANGE, CLUE_COUNT };

typedef struct {
    double seconds;
    double clues[CLUE_COUNT];
} place;

static double seconds_of(const onsets *heard) { return (double)heard->count / ONSETS_HOPS_PER_SECOND; }

static double rise_at(const onsets *heard, int band, double seconds) {
    const double hop = seconds * ONSETS_HOPS_PER_SECOND, part = hop - floor(hop);
    const float *rises = heard->rises[band];
    return hop < 0 || hop >= heard->count ? 0 : (1 - part) * rises[(int)hop] + part * rises[(int)hop + 1];
}

/* Of one band, at that time and every `period` after it. */
static double rise_every(const onsets *heard, int band, double seconds, double period) {
    double sum = 0;
    for (int i = 0; seconds + i * period < seconds_of(heard); i++) sum += rise_at(heard, band, seconds + i * period);
    return sum;
}

/* Where within `reach` of a time the notes of every period start, to the millisecond. */
static double strongest_near(const onsets *heard, double seconds, double reach, double period) {
    double best = seconds, highest = 0;
    for (int ms = -(int)(1e3 * reach); ms <= (int)(1e3 * reach); ms++) {
        double sum = 0;
        for (int band = 0; band < BAND_COUNT; band++) sum += rise_every(heard, band, seconds + ms / 1e3, period);
        if (sum <= highest) continue;
        highest = sum;
        best = seconds + ms / 1e3;
    }
    return best;
}

static chroma chroma_between(const onsets *heard, double from, double to) {
    chroma sum = {0};
    const int end = MIN(onsets_chroma_at(to), heard->count / ONSETS_HOPS_PER_CHROMA);
    for (int i = MAX(onsets_chroma_at(from), 0); i < end; i++)
        for (int pitch = 0; pitch < ONSETS_PITCHES; pitch++) sum.pitches[pitch] += heard->chromas[i].pitches[pitch];
    return sum;
}

/* How much the pitches of the `span` before a time differ from those after it, on average over every `period`. */
static double change_every(const onsets *heard, double seconds, double span, double period) {
    double sum = 0;
    int count = 0;
    for (int i = 0; seconds + i * period + span < seconds_of(heard); i++) {
        const double at = seconds + i * period;
        if (at < span) continue;
        const chroma before = chroma_between(heard, at - span, at), after = chroma_between(heard, at, at + span);
        double both = 0, first = 0, second = 0;
        for (int pitch = 0; pitch < ONSETS_PITCHES; pitch++) {
            both += before.pitches[pitch] * after.pitches[pitch];
            first += before.pitches[pitch] * before.pitches[pitch];
            second += after.pitches[pitch] * after.pitches[pitch];
        }
        if (first * second > 0) sum += 1 - both / sqrt(first * second);
        count++;
    }
    return count ? sum / count : 0;
}

static place weigh_place(const onsets *heard, double seconds, double beat, double bar) {
    place weighed = {.seconds = seconds};
    for (int band = 0; band < BAND_COUNT; band++)
        for (int hop = -1; hop <= 2; hop++)
            weighed.clues[band] += rise_every(heard, band, seconds + (double)hop / ONSETS_HOPS_PER_SECOND, bar);
    weighed.clues[CLUE_BEAT_CHANGE] = change_every(heard, seconds, beat, bar);
    weighed.clues[CLUE_HALF_CHANGE] = change_every(heard, seconds, bar / 2, bar);
    weighed.clues[CLUE_BAR_CHANGE] = change_every(heard, seconds, bar, bar);
    return weighed;
}

/* Makes each clue a share of its highest. LEAST_CHANGE keeps a harmony that never changes from counting. */
static void scale_clues(place places[], int count) {
    for (int clue = 0; clue < CLUE_COUNT; clue++) {
        double highest = clue < BAND_COUNT ? 1e-9 : LEAST_CHANGE;
        for (int i = 0; i < count; i++) highest = fmax(highest, places[i].clues[clue]);
        for (int i = 0; i < count; i++) places[i].clues[clue] /= highest;
    }
}

/* By its own clues, and by those of the beats that it implies. */
static double score_place(const place places[], int count, int index) {
    const double own[CLUE_COUNT] = {1, 0.5, 0, 1, 1, 2};
    const double on_beats[CLUE_COUNT] = {0.5, 1, 0.5, 0, 0, 0};
    double score = 0;
    for (int clue = 0; clue < CLUE_COUNT; clue++) {
        score += own[clue] * places[index].clues[clue];
        for (int i = index % PLACES_PER_BEAT; i < count; i += PLACES_PER_BEAT)
            score += on_beats[clue] * places[i].clues[clue] * PLACES_PER_BEAT / count;
    }
    return score;
}

static bool falls_on(double seconds, double line, double period) {
    return fabs(remainder(seconds - line, period)) < NEAR_SECONDS;
}

/* How much more the harmony changes on one beat of such a bar than on the others. */
static double bar_contrast(const onsets *heard, double seconds, double beat, int beats_per_bar) {
    double highest = 0, mean = 0;
    for (int i = 0; i < beats_per_bar; i++) {
        const double change = change_every(heard, seconds + i * beat, 1.5 * beat, beats_per_bar * beat);
        highest = fmax(highest, change);
        mean += change / beats_per_bar;
    }
    return highest - mean;
}

/* The rhythm's choice stands unless the harmony is clear. */
static int settle_metre(const onsets *heard, double seconds, double beat, int by_rhythm) {
    const double in_three = bar_contrast(heard, seconds, beat, 3), in_four = bar_contrast(heard, seconds, beat, 4);
    return in_three > 1.5 * in_four + LEAST_CHANGE ? 3 : in_four > 1.5 * in_three + LEAST_CHANGE ? 4 : by_rhythm;
}

void pulse_find_downbeat(const onsets *heard, double first_sound_seconds, pulse *found) {
    const double beat = 60 / found->bpm;
    const double strongest = strongest_near(heard, beat / 2, beat / 2, beat);
    found->beats_per_bar = settle_metre(heard, strongest, beat, found->beats_per_bar);
    const double bar = beat * found->beats_per_bar;
    const int count = found->beats_per_bar * PLACES_PER_BEAT;
    place places[MAX_PLACES];
    for (int i = 0; i < count; i++)
        places[i] = weigh_place(heard, fmod(strongest + i * beat / PLACES_PER_BEAT, bar), beat, bar);
    scale_clues(places, count);
    double best = 0, highest = 0;
    for (int i = 0; i < count; i++) {
        const bool starts = falls_on(first_sound_seconds, places[i].seconds, bar);
        const double score = score_place(places, count, i) + FIRST_SOUND_BONUS * starts +
                             FILE_START_BONUS * falls_on(0, places[i].seconds, bar);
        if (score <= highest) continue;
        highest = score;
        best = places[i].seconds;
    }
    best = strongest_near(heard, best + beat, NEAR_SECONDS, beat) - beat - LATE_SECONDS;
    /* An export that starts on a bar line does so to the sample. */
    found->downbeat_seconds = fabs(remainder(best, bar)) < SNAP_SECONDS ? 0 : round(1e3 * fmod(best + bar, bar)) / 1e3;
}
