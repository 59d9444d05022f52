#include "core/tuning/first_arrival.h"

#include <math.h>

enum {
    PATH_STEPS = 60 * STEPS_PER_MS,   /* the most that the loudest arrival may be behind the direct sound */
    NOISE_STEPS = 150 * STEPS_PER_MS, /* before that, where the room is still quiet */
    EARLY_STEPS = 50 * STEPS_PER_MS,
    ONSET_STEPS = 2 * STEPS_PER_MS, /* of an arrival in the narrower band of levels */
    PEAK_STEPS = 2,                 /* a peak is the highest for this far to each side */
    RINGING_STEPS = 9,
    HIGH_MIRROR_STEPS = 3 * STEPS_PER_MS / 2,
    LOW_MIRROR_STEPS = 4 * STEPS_PER_MS,
    SMEAR_STEPS = 3 * STEPS_PER_MS / 2,
};

/* All are powers. Noise passes N times its mean in one step of e^N, since its envelope is Rayleigh's.
 * The loudest arrival is sought among millions of delays and drifts, and the direct sound among hundreds. */
static const float HEARD = 32, EARLIER = 20;
/* A peak before the loudest may be the direct sound with this plus the logarithm of its distance: near ones are
 * likelier. */
static const float LIKELY = 5.5F;
/* With this, a direct sound 10 dB below the loudest arrival stands 15 dB above the noise, and cannot hide in it. */
static const float CLEAR = 350;
/* Below the loudest arrival: a peak above the first is the direct sound, and one above the second may be. */
static const float DIRECT = 0.02F, FAINT = 0.002F;
/* An arrival's own ringing stays below this, divided by its distance in steps. */
static const float RINGING = 0.12F;
/* In a narrow band it stays below this, and its other side has at least this share of it. */
static const float LONG_RINGING = 0.08F, MIRRORED = 0.3F;
/* One third of the time has another loudest arrival, with this much more power there. */
static const float MOVED = 4;

static int wrap(int step) { return (step + BLOCK_SIZE) % BLOCK_SIZE; }

static float noise_before(const response *room, int step) {
    float sum = 0;
    for (int i = step - PATH_STEPS - NOISE_STEPS; i < step - PATH_STEPS; i++) sum += room->powers[wrap(i)];
    return sum / NOISE_STEPS + 1e-30F;
}

double first_arrival_clarity_db(const response *room) {
    const float clarity = room->powers[room->loudest] / noise_before(room, room->loudest);
    return clarity > HEARD && room->loudest >= PATH_STEPS + RINGING_STEPS ? 10 * log10f(clarity) : NAN;
}

static bool is_peak(const float *power) {
    for (int i = -PEAK_STEPS; i <= PEAK_STEPS; i++)
        if (power[i] > *power) return false;
    for (int i = 1; i <= RINGING_STEPS; i++)
        if (RINGING * power[i] > (float)i * *power) return false;
    return true;
}

/* Where the music leaves only a narrow part of a band, an arrival rings for longer than is_peak() allows for.
 * Ringing is alike on both sides of it. */
static bool may_be_ringing(const response *room, int step) {
    const int reach = room->band == BAND_HIGH ? HIGH_MIRROR_STEPS : LOW_MIRROR_STEPS;
    const float *power = &room->powers[step];
    for (int i = 1; i <= reach; i++) {
        const float mirrored = fmaxf(power[2 * i], fmaxf(power[2 * i - 1], power[2 * i + 1]));
        if (LONG_RINGING * power[i] > *power && is_peak(power + i) && mirrored > MIRRORED * *power) return true;
    }
    return false;
}

static int first_peak(const response *room, float bar, bool under_music) {
    int step = room->loudest - PATH_STEPS;
    while (step < room->loudest &&
           !(room->powers[step] > bar && is_peak(&room->powers[step]) && !(under_music && may_be_ringing(room, step))))
        step++;
    return step;
}

static int likeliest_peak(const response *room, float bar, float noise) {
    for (int step = room->loudest - PATH_STEPS; step < room->loudest; step++)
        if (room->powers[step] > fmaxf(bar, noise * (LIKELY + logf((float)(room->loudest - step)))) &&
            is_peak(&room->powers[step]))
            return step;
    return room->loudest;
}

/* The top of a peak is a parabola in decibels. */
static double between_steps(const response *room, int peak) {
    const double before = logf(room->powers[peak - 1] / room->powers[peak]),
                 after = logf(room->powers[peak + 1] / room->powers[peak]);
    return peak + (before + after < 0 && isfinite(before + after) ? (before - after) / (before + after) / 2 : 0);
}

/* An analytic signal only turns forwards. */
static double phase_at(const block *sum, double step) {
    static const double TURN = 6.283185307179586;
    const int before = (int)step;
    const double phase = atan2f(sum->imaginary[before], sum->real[before]);
    const double turn = fmod(atan2f(sum->imaginary[before + 1], sum->real[before + 1]) - phase + TURN, TURN);
    return remainder(phase + (step - before) * turn, TURN);
}

static bool is_elsewhere(response *room, recording *heard, double drift, int first_block, int end_block, int loudest) {
    response_sum(room, heard, drift, first_block, end_block);
    const float here = fmaxf(room->powers[loudest], fmaxf(room->powers[loudest - 1], room->powers[loudest + 1]));
    return !isnan(first_arrival_clarity_db(room)) && room->powers[room->loudest] > MOVED * here;
}

/* A delay that stepped, or a recording with a gap, shows as two arrivals, each in its own part of the time. */
static bool is_steady(response *room, recording *heard, double drift) {
    const int loudest = room->loudest, count = room->end_block - room->first_block;
    for (int part = 0; part < 3; part++)
        if (is_elsewhere(room, heard, drift, room->first_block + part * count / 3,
                         room->first_block + (part + 1) * count / 3, loudest))
            return false;
    return true;
}

first_arrival first_arrival_find(response *room, recording *heard, double drift) {
    if (room->band == BAND_HIGH && room->loudest >= PATH_STEPS)
        response_look_between_steps(room, heard, room->loudest - PATH_STEPS, room->loudest + HIGH_MIRROR_STEPS);
    const double clarity_db = first_arrival_clarity_db(room);
    if (isnan(clarity_db)) return (first_arrival){VERDICT_UNHEARD, 0, 0, 0};
    const float top = room->powers[room->loudest], noise = noise_before(room, room->loudest);
    const int direct = first_peak(room, fmaxf(DIRECT * top, EARLIER * noise), heard->is_under_music);
    const int suspect = likeliest_peak(room, fmaxf(FAINT * top, fminf(DIRECT * top, EARLIER * noise)), noise);
    /* A speaker's clock that wavers smears a little of each arrival just before it. */
    const bool is_smear = direct - suspect <= SMEAR_STEPS && room->powers[suspect] < DIRECT * top;
    const bool is_clear = (suspect == direct || is_smear) && top > CLEAR * noise;
    const double step = between_steps(room, top > CLEAR * noise ? direct : likeliest_peak(room, DIRECT * top, noise));
    const double phase = phase_at(&room->sum, step);
    const round_verdict verdict = !is_steady(room, heard, drift) ? VERDICT_UNSTEADY
                                  : is_clear                     ? VERDICT_SURE
                                                                 : VERDICT_ROUGH;
    return (first_arrival){verdict, step, clarity_db, phase};
}

double first_arrival_energy(const response *room, double step) {
    double energy = 0;
    for (int i = (int)step - ONSET_STEPS; i < (int)step + EARLY_STEPS; i++) energy += room->powers[wrap(i)];
    const double noise =
        (ONSET_STEPS + EARLY_STEPS) * (double)noise_before(room, (int)step + PATH_STEPS - 5 * ONSET_STEPS);
    return fmax(energy - noise, energy / 100) / room->noise_energy / room->noise_energy;
}
