#include "synth/effects.h"

#include "synth/filter.h"

enum { ENSEMBLE_COPIES = 3, REVERB_LINES = 8, REVERB_DIFFUSERS = 4 };

typedef struct {
    track memory;
    int oldest;
} delay;

static delay delay_new(double seconds) { return (delay){track_new((int)lround(seconds * SYNTH_RATE), SYNTH_RATE), 0}; }

static double delay_output(const delay *line) { return line->memory.samples[line->oldest]; }

static void delay_push(delay *line, double input) {
    line->memory.samples[line->oldest] = input;
    if (++line->oldest == line->memory.frames) line->oldest = 0;
}

static double delay_tap(const delay *line, double seconds) {
    double frames = seconds * SYNTH_RATE;
    int whole = (int)frames;
    double newer = *track_at(&line->memory, line->oldest - whole);
    return newer + (frames - whole) * (*track_at(&line->memory, line->oldest - whole - 1) - newer);
}

static double run_high_pass(void *state, double input, double phase) {
    (void)phase;
    return two_pole_run(state, input).high;
}

void effect_high_pass(track *audio, double hz) {
    two_pole filter = two_pole_new(hz, M_SQRT1_2);
    track_apply(audio, run_high_pass, &filter);
}

typedef struct {
    delay line;
    double level;
    double slow_cycles, fast_cycles; /* whole numbers in the track, so that it still loops */
} ensemble;

static double run_ensemble(void *state, double input, double phase) {
    ensemble *unit = state;
    delay_push(&unit->line, input);
    double copies = 0;
    for (int i = 0; i < ENSEMBLE_COPIES; i++) {
        double offset = (double)i / ENSEMBLE_COPIES;
        double slow = sin(2 * M_PI * (unit->slow_cycles * phase + offset));
        double fast = sin(2 * M_PI * (unit->fast_cycles * phase + offset));
        copies += delay_tap(&unit->line, 0.007 + 0.003 * i + 0.0013 * slow + 0.00012 * fast);
    }
    return input + unit->level * copies;
}

void effect_ensemble(track *audio, double level) {
    double seconds = (double)audio->frames / audio->rate;
    ensemble unit = {delay_new(0.02), level, round(0.6 * seconds), round(5.9 * seconds)};
    track_apply(audio, run_ensemble, &unit);
    track_free(&unit.line.memory);
}

typedef struct {
    delay line;
    two_pole tape;
    double level;
} echo;

static double run_echo(void *state, double input, double phase) {
    (void)phase;
    echo *unit = state;
    double output = input + unit->level * two_pole_run(&unit->tape, delay_output(&unit->line)).low;
    delay_push(&unit->line, output);
    return output;
}

void effect_echo(track *audio, double delay_s, double level) {
    echo unit = {delay_new(delay_s), two_pole_new(3200, 0.6), level};
    track_apply(audio, run_echo, &unit);
    track_free(&unit.line.memory);
}

/* All-pass diffusers into a feedback delay network with a Householder matrix. */
typedef struct {
    delay diffusers[REVERB_DIFFUSERS], lines[REVERB_LINES];
    double gains[REVERB_LINES], damped[REVERB_LINES];
    double damping;
} reverb;

static double run_reverb(void *state, double input, double phase) {
    (void)phase;
    const double diffusion = 0.62;
    reverb *room = state;
    for (int i = 0; i < REVERB_DIFFUSERS; i++) {
        double delayed = delay_output(&room->diffusers[i]), fed = input + diffusion * delayed;
        delay_push(&room->diffusers[i], fed);
        input = delayed - diffusion * fed;
    }
    double sum = 0, output = 0;
    for (int i = 0; i < REVERB_LINES; i++) {
        room->damped[i] += room->damping * (room->gains[i] * delay_output(&room->lines[i]) - room->damped[i]);
        sum += room->damped[i];
        output += i % 2 ? room->damped[i] : -room->damped[i];
    }
    for (int i = 0; i < REVERB_LINES; i++)
        delay_push(&room->lines[i], input + room->damped[i] - 2 * sum / REVERB_LINES);
    return output / 4;
}

void effect_reverb(track *audio, double decay_s) {
    /* Prime numbers of tenths of a millisecond, so that reflections do not pile up. */
    static const double diffuser_s[REVERB_DIFFUSERS] = {0.0031, 0.0053, 0.0089, 0.0137};
    static const double line_s[REVERB_LINES] = {0.0311, 0.0379, 0.0443, 0.0521, 0.0613, 0.0709, 0.0823, 0.0967};
    reverb room = {.damping = 1 - exp(-2 * M_PI * 7000 / SYNTH_RATE)};
    for (int i = 0; i < REVERB_DIFFUSERS; i++) room.diffusers[i] = delay_new(diffuser_s[i]);
    for (int i = 0; i < REVERB_LINES; i++) {
        room.lines[i] = delay_new(line_s[i]);
        room.gains[i] = pow(0.001, line_s[i] / decay_s);
    }
    track_apply(audio, run_reverb, &room);
    for (int i = 0; i < REVERB_DIFFUSERS; i++) track_free(&room.diffusers[i].memory);
    for (int i = 0; i < REVERB_LINES; i++) track_free(&room.lines[i].memory);
}
