/* The survey, for worker.js. */
#include "core/tuning/survey.h"

#include <stdlib.h>

#include "web/export.h"

enum { MAX_SAMPLES = 4096, HEAD_FIELDS = 3, FINDING_FIELDS = 5 };

static survey *ear;
static tuning_round next;
static float samples[MAX_SAMPLES];

bool EXPORT(ear_open)(double rate_hz) {
    void *memory = rate_hz >= SURVEY_MIN_RATE && rate_hz <= SURVEY_MAX_RATE ? calloc(1, survey_bytes(rate_hz)) : NULL;
    ear = memory ? survey_init(memory, rate_hz) : NULL;
    return ear;
}

void EXPORT(ear_add_signal)(uint32_t seed, double offset_ms) {
    if (next.count < ROUND_MAX_SIGNALS) next.signals[next.count++] = (round_signal){seed, offset_ms};
}

/* With the signals that were added since the last call. With none it only ends the last round. */
void EXPORT(ear_begin)(double start_frame, double end_frame, bool hidden) {
    next.start_frame = (int64_t)start_frame;
    next.end_frame = (int64_t)end_frame;
    next.hidden = hidden;
    survey_begin(ear, &next);
    next.count = 0;
}

/* Where to put the samples for ear_hear(). */
float *EXPORT(ear_samples)(void) { return samples; }

void EXPORT(ear_hear)(int count, double frame, bool after_gap) {
    if (after_gap) survey_note_gap(ear);
    survey_hear(ear, samples, count, frame);
}

/* NULL, or a round_report's fields in their order. */
const double *EXPORT(ear_look)(void) {
    static double fields[HEAD_FIELDS + FINDING_FIELDS * ROUND_MAX_SIGNALS];
    const round_report *report = survey_look(ear);
    if (!report) return NULL;
    double *field = fields;
    *field++ = report->is_final;
    *field++ = report->fault;
    *field++ = report->count;
    for (const round_finding *found = report->findings; found < report->findings + report->count; found++) {
        *field++ = found->verdict;
        *field++ = found->delay_ms;
        *field++ = found->clarity_db;
        *field++ = found->level_db;
        *field++ = found->phase;
    }
    return fields;
}
