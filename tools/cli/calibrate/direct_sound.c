#include "tools/cli/calibrate/direct_sound.h"

#include <math.h>
#include <stdlib.h>

#include "os/memory.h"

enum {
    FRAMES_PER_MS = SONG_RATE / 1000,
    NOISE_FRAMES = 200 * FRAMES_PER_MS,
    EARLY_FRAMES = 50 * FRAMES_PER_MS, /* what the ear fuses with the direct sound */
    ONSET_FRAMES = 2 * FRAMES_PER_MS,  /* of an arrival in the narrower band */
    MAX_CLIPPED_SAMPLES = 8,
};

static const float SILENT = 1e-7F, CLIPPED = 0.99F;

/* Above the median of the noise's envelope. Noise passes the first in one frame of 2^25, since it is Rayleigh's. */
static const double AUDIBLE_DB = 14, TIMEABLE_DB = 20;
/* With less than this, a direct sound 14 dB below the loudest arrival could hide in the noise. */
static const double CLEAR_DB = AUDIBLE_DB + 14;
/* Below the loudest arrival: a peak above the first is the direct sound, and one above the second may be. */
static const double DIRECT_DB = -20, SUSPECT_DB = -30;
/* An arrival's own ringing stays this far below it, within this many of its widths. */
static const double RINGING_DB = -20, RINGING_WIDTHS = 4;
/* One arrival rises from a quarter of its height in under two thirds of its width. Two that have merged take longer. */
static const double FOOT_DB = -12, MAX_RISE_WIDTHS = 1.25;

static double gain_of(double db) { return pow(10, db / 20); }

static bool check_samples(const recording *heard, failure *why) {
    int clipped = 0, sounding = 0;
    for (int i = 0; i < heard->count; i++) {
        if (!isfinite(heard->samples[i])) return FAIL(why, "the microphone gave samples that are not numbers");
        clipped += fabsf(heard->samples[i]) > CLIPPED;
        sounding += fabsf(heard->samples[i]) > SILENT;
    }
    if (!sounding) return FAIL(why, "the microphone gave only silence; is it muted?");
    return clipped <= MAX_CLIPPED_SAMPLES || FAIL(why, "the microphone clipped; turn its gain down");
}

static int by_size(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* From just before the loudest arrival, where the room is still quiet. */
static double noise_before(const float *envelope, int loudest) {
    const int first = loudest > NOISE_FRAMES ? loudest - NOISE_FRAMES : 0;
    enum { STEP = 4, COUNT = NOISE_FRAMES / STEP }; /* closer frames are alike */
    float sorted[COUNT];
    for (int i = 0; i < COUNT; i++) sorted[i] = envelope[first + i * STEP];
    qsort(sorted, COUNT, sizeof *sorted, by_size);
    return sorted[COUNT / 2];
}

/* The top of the first rise above `bar`, which some frame must reach. */
static int first_peak(const float *envelope, double bar) {
    int at = 0;
    while (envelope[at] < bar) at++;
    while (at + 1 < RESPONSE_FRAMES && envelope[at + 1] > envelope[at]) at++;
    return at;
}

static double delay_ms_at(const response *room, double frame) { return room->first_ms + frame / FRAMES_PER_MS; }

static bool check_alone(const response *room, const float *envelope, int direct, double suspect, failure *why) {
    const double width_frames = room->width_ms * FRAMES_PER_MS;
    const double ringing = envelope[direct] * gain_of(RINGING_DB);
    int foot = direct;
    while (foot > 0 && envelope[foot] > envelope[direct] * gain_of(FOOT_DB)) foot--;
    if (direct - foot > MAX_RISE_WIDTHS * width_frames)
        return FAIL(why, "the first arrival is blurred, by a surface close to the speaker or the microphone or by a "
                         "lack of treble");
    for (int at = 1; at < foot; at++) {
        const bool is_peak = envelope[at] > suspect && envelope[at] >= fmaxf(envelope[at - 1], envelope[at + 1]);
        if (is_peak && (envelope[at] > ringing || direct - at > RINGING_WIDTHS * width_frames))
            return FAIL(why,
                        "the first arrival is ambiguous, with a faint one %.1f ms before it; is something in the way?",
                        (double)(direct - at) / FRAMES_PER_MS);
    }
    return true;
}

/* Resonances and close reflections drag a peak later, but hardly move the edge before it. A lone arrival is at half
 * its height half of its width before its time. */
static double onset_frame(const response *room, const float *envelope, int direct) {
    const double half = envelope[direct] / 2;
    int below = direct;
    while (below > 0 && envelope[below] > half) below--;
    return below + (half - envelope[below]) / (envelope[below + 1] - envelope[below]) +
           room->width_ms * FRAMES_PER_MS / 2;
}

static double phase_at(const response *room, double frame) {
    const int before = (int)frame;
    const double turn = cargf(room->sharp[before + 1] * conjf(room->sharp[before]));
    return remainder(cargf(room->sharp[before]) + (frame - before) * turn, 2 * M_PI);
}

static double early_level_db(const response *room, int direct) {
    double energy = 0;
    for (int at = direct - ONSET_FRAMES; at < direct + EARLY_FRAMES; at++) energy += pow(cabsf(room->loud[at]), 2);
    return 10 * log10(energy);
}

static bool judge(const response *room, const float *envelope, direct_sound *found, failure *why) {
    int loudest = 0;
    for (int at = 0; at < RESPONSE_FRAMES; at++)
        if (envelope[at] > envelope[loudest]) loudest = at;
    const double noise = noise_before(envelope, loudest), top = envelope[loudest];
    if (!(top > noise * gain_of(AUDIBLE_DB)))
        return FAIL(why, "no sweep was heard within %d ms; is the speaker connected and turned up?",
                    DIRECT_SOUND_MAX_MS);
    if (top < noise * gain_of(CLEAR_DB))
        return FAIL(why, "too much noise: the sweep stands %.0f dB above it, and needs %.0f",
                    floor(20 * log10(top / noise)), CLEAR_DB);

    const int direct = first_peak(envelope, fmax(top * gain_of(DIRECT_DB), noise * gain_of(TIMEABLE_DB)));
    const double delay_ms = delay_ms_at(room, direct);
    if (delay_ms < DIRECT_SOUND_MIN_MS || delay_ms > DIRECT_SOUND_MAX_MS)
        return FAIL(why, "its delay of %.0f ms is not from %d to %d", delay_ms, DIRECT_SOUND_MIN_MS,
                    DIRECT_SOUND_MAX_MS);
    if (!check_alone(room, envelope, direct, fmax(top * gain_of(SUSPECT_DB), noise * gain_of(AUDIBLE_DB)), why))
        return false;
    const double onset = onset_frame(room, envelope, direct);
    *found = (direct_sound){delay_ms_at(room, onset), early_level_db(room, direct), phase_at(room, onset)};
    return true;
}

bool direct_sound_find(const recording *heard, direct_sound *found, failure *why) {
    if (!check_samples(heard, why)) return false;
    response *room = response_of(heard);
    float *envelope = memory_new(RESPONSE_FRAMES, sizeof *envelope);
    for (int at = 0; at < RESPONSE_FRAMES; at++) envelope[at] = cabsf(room->sharp[at]);
    const bool trusted = judge(room, envelope, found, why);
    free(envelope);
    free(room);
    return trusted;
}
