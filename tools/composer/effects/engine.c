/* A six-cylinder engine: a train of uneven firings through an exhaust's resonances. A phone cannot play the firing
 * rate itself, so the note is carried by its harmonics. */
#include "effects/sounds.h"
#include "synth/filter.h"
#include "synth/oscillator.h"

enum { CYLINDERS = 6, RESONANCES = 4 };

/* No two alike, which puts the growl between the harmonics. */
static const double CYLINDER_LEVELS[CYLINDERS] = {1, 0.62, 0.9, 0.5, 0.97, 0.72};
static const struct {
    double hz, q, level;
} EXHAUST[RESONANCES] = {{560, 1.8, 0.8}, {1050, 2.4, 1.3}, {1900, 2.6, 1.7}, {3300, 2.2, 1.5}};

/* Each makes whole turns of all the cylinders in its loop. */
static const double TOP_HZ = 396, IDLE_HZ = 66;
static const double IDLE_S = 2, REV_DOWN_S = 2.4, SHIFT_S = 0.09;
static const double LOOP_START_S = (double)SOUND_LOOP_START_FRAME / SONG_RATE;
static const double LOOP_END_S = (double)SOUND_LOOP_END_FRAME / SONG_RATE;
static const double LEAD_S = (double)ENGINE_LEAD_FRAMES / SYNTH_RATE;

typedef struct {
    double firing_hz;
    double load; /* from 0, coasting, to 1 */
} running;

static double smooth(double x) { return (1 - cos(M_PI * fmin(1, fmax(0, x)))) / 2; }

static running accelerating(double seconds) {
    static const struct {
        double start_s, end_s, from_hz, to_hz;
    } GEARS[] = {{0, 0.85, 92, 292}, {0.85, 1.85, 205, 335}, {1.85, 3.3, 258, 378}, {3.3, 4.4, 318, TOP_HZ}};
    const int last = sizeof GEARS / sizeof *GEARS - 1;
    int gear = 0;
    while (gear < last && seconds >= GEARS[gear].end_s) gear++;
    const double since_s = fmax(0, seconds - GEARS[gear].start_s);
    const double progress = fmin(1, since_s / (GEARS[gear].end_s - GEARS[gear].start_s));
    double hz = GEARS[gear].to_hz + (GEARS[gear].from_hz - GEARS[gear].to_hz) * pow(1 - progress, 1.35), load = 1;
    if (gear > 0) {
        hz += (GEARS[gear - 1].to_hz - GEARS[gear].from_hz) * (1 - smooth(since_s / SHIFT_S));
        load -= 0.7 * sin(M_PI * fmin(1, since_s / (1.3 * SHIFT_S)));
    }
    const double turn = 2 * M_PI * seconds / (LOOP_END_S - LOOP_START_S);
    return (running){hz * (1 + 0.007 * sin(3 * turn) + 0.004 * sin(11 * turn) + 0.002 * sin(37 * turn)), load};
}

static running revving_down(double seconds) {
    const double left = fmin(1, fmax(0, 1 - seconds / REV_DOWN_S));
    return (running){IDLE_HZ + (0.92 * TOP_HZ - IDLE_HZ) * pow(left, 1.4), 0.25 * left};
}

static running idling(double seconds) {
    const double turn = 2 * M_PI * seconds / IDLE_S;
    return (running){IDLE_HZ * (1 + 0.03 * sin(3 * turn) + 0.02 * sin(7 * turn)), 0};
}

typedef struct {
    oscillator firing, gearbox;
    int cylinder;
    double strength, smoothed;
    noise chance;
    two_pole exhaust[RESONANCES], intake;
    two_pole tailpipe; /* shifts the weight up to where a phone is loud */
    ladder muffler;
} motor;

static double motor_run(motor *self, running now) {
    const double revs = now.firing_hz / TOP_HZ, before = self->firing.phase, dice = noise_next(&self->chance);
    oscillator_tune(&self->firing, now.firing_hz);
    const double pulse = oscillator_wave(&self->firing, 0.6, 0.14 + 0.1 * now.load);
    if (self->firing.phase < before) {
        self->cylinder = (self->cylinder + 1) % CYLINDERS;
        self->strength = CYLINDER_LEVELS[self->cylinder] * (1 + (0.45 - 0.33 * now.load) * dice);
    }
    self->smoothed += 0.05 * (self->strength - self->smoothed);

    const double breath = two_pole_run(&self->intake, noise_next(&self->chance)).band * pow(1 - self->firing.phase, 3);
    const double fired = self->smoothed * (pulse + (0.5 + 0.7 * now.load) * breath);
    double piped = 0.25 * fired;
    for (int i = 0; i < RESONANCES; i++) piped += EXHAUST[i].level * two_pole_run(&self->exhaust[i], fired).band;

    oscillator_tune(&self->gearbox, 5.5 * now.firing_hz);
    ladder_tune(&self->muffler, 2300 + 1500 * revs + 2400 * now.load, 0.15);
    const double roar = self->smoothed * ladder_run(&self->muffler, (1.1 + 1.3 * now.load) * piped);
    return two_pole_run(&self->tailpipe, roar).high * (0.6 + 0.4 * now.load) +
           0.012 * revs * oscillator_sine(&self->gearbox);
}

track engine_record(sound_name name) {
    static const struct {
        running (*drive)(double seconds);
        double seconds, loop_s;
    } TAKES[] = {[SOUND_ACCELERATION] = {accelerating, LOOP_END_S, LOOP_END_S - LOOP_START_S},
                 [SOUND_REV_DOWN] = {revving_down, REV_DOWN_S, REV_DOWN_S},
                 [SOUND_IDLE] = {idling, IDLE_S, IDLE_S}};
    const int frames = (int)lround(TAKES[name].seconds * SYNTH_RATE);
    const int loop_frames = (int)lround(TAKES[name].loop_s * SYNTH_RATE);
    track audio = track_new(ENGINE_LEAD_FRAMES + frames + SOUNDS_GUARD_FRAMES, SYNTH_RATE);
    motor unit = {.firing.phase = 0.37, .intake = two_pole_new(2600, 0.7), .tailpipe = two_pole_new(620, 0.6)};
    for (int i = 0; i < RESONANCES; i++) unit.exhaust[i] = two_pole_new(EXHAUST[i].hz, EXHAUST[i].q);
    for (int frame = 0; frame < audio.frames; frame++) {
        /* The noise repeats with the loop, from the length of the lead before it. */
        if ((frames - frame) % loop_frames == 0) unit.chance = (noise){name};
        audio.samples[frame] = motor_run(&unit, TAKES[name].drive((double)frame / SYNTH_RATE - LEAD_S));
    }
    return audio;
}
