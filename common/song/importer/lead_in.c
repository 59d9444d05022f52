#include "song/importer/lead_in.h"

#include <math.h>
#include <string.h>

#include "song/importer/predict.h"

enum {
    SPAN = PREDICT_ORDER, /* a seam is judged on the frames whose prediction reaches across it */
    LEVEL_FRAMES = SONG_RATE / 50,
};

/* Ratios of energy. */
static const double SEAMLESS_SURPRISE = 2; /* against the most surprising place in the head itself */
static const double CLEARLY_BETTER = 30;   /* 15 dB, which an unrelated end does not reach by chance */
static const double ENTRY_RISE = 10;
static const double HIT_RISE = 3;
static const double INAUDIBLE_ERROR = 1e-9; /* -90 dB */

/* Mean squared errors of predicting backward across a point. */
typedef struct {
    double stepwise; /* a frame at a time, which shows a click in the treble */
    double running;  /* all from the far side, which shows a step in the bass under noise */
} seam_error;

static double distance(stereo a, stereo b) {
    const double left = a.channel[0] - b.channel[0], right = a.channel[1] - b.channel[1];
    return (left * left + right * right) / STEREO_CHANNELS;
}

/* `before` and `after` are the SPAN frames on each side of the point. */
static seam_error measure_seam(const predictor *backward, const stereo *before, const stereo *after) {
    stereo frames[2 * SPAN];
    seam_error error = {0, 0};
    memcpy(frames + SPAN, after, SPAN * sizeof *frames);
    predict_run(backward, frames + SPAN - 1, SPAN);
    for (int i = SPAN - 1; i >= 0; i--) {
        error.running += distance(frames[i], before[i]) / SPAN;
        predict_run(backward, frames + i, 1);
        error.stepwise += distance(frames[i], before[i]) / SPAN;
        frames[i] = before[i];
    }
    return error;
}

static seam_error worst_within(const predictor *backward, const stereo *head) {
    seam_error worst = {INAUDIBLE_ERROR, INAUDIBLE_ERROR};
    for (int point = SPAN; point < PREDICT_HISTORY; point += SPAN) {
        const seam_error error = measure_seam(backward, head + point - SPAN, head + point);
        worst = (seam_error){fmax(worst.stepwise, error.stepwise), fmax(worst.running, error.running)};
    }
    return worst;
}

static double surprise(const predictor *backward, seam_error usual, const stereo *end, const stereo *head) {
    const seam_error error = measure_seam(backward, end + GUARD_FRAMES - SPAN, head);
    return fmax(error.stepwise / usual.stepwise, error.running / usual.running);
}

static double level(const stereo *frames) {
    double sum = 0;
    for (int i = 0; i < LEVEL_FRAMES; i++) sum += distance(frames[i], (stereo){{0}});
    return sum / LEVEL_FRAMES;
}

static double treble_level(const stereo *frames) {
    double sum = 0;
    for (int i = 1; i < LEVEL_FRAMES; i++) sum += distance(frames[i], frames[i - 1]);
    return sum / LEVEL_FRAMES;
}

/* Either a sound enters, or a hit stands out from what comes before and after it. */
static bool starts_with_attack(const stereo *end, const stereo *head) {
    const stereo *before = end + GUARD_FRAMES - LEVEL_FRAMES, *later = head + LEAD_IN_HEAD_FRAMES - LEVEL_FRAMES;
    return level(head) > ENTRY_RISE * level(before) ||
           treble_level(head) > HIT_RISE * fmax(treble_level(before), treble_level(later));
}

/* An end that is cut off in mid-swing adds a step of its own to an attack, unless the attack is as rough. */
static bool adds_step(const stereo *end, const stereo *head) {
    const double attack = fmax(distance(head[0], (stereo){{0}}), treble_level(head));
    return distance(end[GUARD_FRAMES - 1], head[0]) > ENTRY_RISE * attack;
}

void lead_in_write(stereo *head, const stereo *const ends[], int end_count) {
    const predictor backward = predict_learn(head - 1, LEAD_IN_HEAD_FRAMES, PREDICT_BACKWARD);
    const seam_error usual = worst_within(&backward, head);
    const double own = surprise(&backward, usual, ends[0], head);
    const bool attack = starts_with_attack(ends[0], head);
    const bool own_will_do = own <= SEAMLESS_SURPRISE || (attack && !adds_step(ends[0], head));

    const stereo *chosen = own_will_do ? ends[0] : NULL;
    double to_beat = own_will_do || attack ? fmin(own / CLEARLY_BETTER, SEAMLESS_SURPRISE) : SEAMLESS_SURPRISE;
    for (int i = 1; i < end_count; i++) {
        const double other = surprise(&backward, usual, ends[i], head);
        if (other >= to_beat) continue;
        to_beat = other;
        chosen = ends[i];
    }

    if (chosen)
        memcpy(head - GUARD_FRAMES, chosen, GUARD_FRAMES * sizeof *head);
    else if (attack) /* predicting an attack backward would sound it early */
        memset(head - GUARD_FRAMES, 0, GUARD_FRAMES * sizeof *head);
    else
        predict_extend(head - 1, LEAD_IN_HEAD_FRAMES, PREDICT_BACKWARD, GUARD_FRAMES);
}
