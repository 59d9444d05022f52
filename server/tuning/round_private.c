#include "server/tuning/round_private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/exhibit/opening.h"
#include "server/session/roster.h"
#include "server/tuning/outputs_private.h"

static const double METRES_PER_MS = 0.343; /* at 20 degrees Celsius */
/* A small board takes some seconds over one look. */
static const frame_time MICROPHONE_PATIENCE = SECONDS(8);
/* For the microphone to hear of a round before it starts. */
static const frame_time LEAST_NOTICE = SECONDS(0.3);

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double quantile(double *values, int count, double share) {
    qsort(values, count, sizeof *values, by_size);
    return values[(int)(share * (count - 1))];
}

void microphone_tell(tuning *self, const tuning_microphone *microphone, frame_time now) {
    speaker *seated = microphone->kind == MICROPHONE_SPEAKER ? roster_find(self->session, &microphone->identity) : NULL;
    if (seated) session_report(self->session, SPEAKER_STATE, seated, now);
}

bool microphone_is_same(const tuning_microphone *a, const tuning_microphone *b) {
    return a->kind == b->kind && hash_equal(&a->identity, &b->identity) && strcmp(a->client, b->client) == 0;
}

bool microphone_is_overdue(const microphone_link *link, frame_time now) {
    return now > (link->heard_at ? link->heard_at : link->asked_at) + MICROPHONE_PATIENCE;
}

bool microphone_is_open(const microphone_link *link, frame_time now) {
    return link->heard_at && !microphone_is_overdue(link, now) && !*link->problem.text;
}

tuning_outcome outcome_of(round_verdict verdict) {
    static const tuning_outcome OUTCOMES[] = {[VERDICT_UNHEARD] = OUTCOME_UNHEARD,
                                              [VERDICT_UNSTEADY] = OUTCOME_UNSTEADY,
                                              [VERDICT_ROUGH] = OUTCOME_FAINT,
                                              [VERDICT_SURE] = OUTCOME_MEASURED};
    return OUTCOMES[verdict];
}

static bool has(const open_round *round, const tuned_output *one) {
    for (int i = 0; i < round->task.round.count; i++)
        if (round->outputs[i] == one) return true;
    return false;
}

void round_add(tuning *self, tuned_output *one, bool is_anchor) {
    open_round *round = &self->round;
    if (round->task.round.count == ROUND_MAX_SIGNALS || has(round, one)) return;
    round->is_anchor[round->task.round.count] = is_anchor;
    round->outputs[round->task.round.count++] = one;
}

void round_add_anchors(tuning *self, int count, bool (*fits)(const tuned_output *one)) {
    while (count--) {
        tuned_output *best = NULL;
        for (int i = 0; i < self->count; i++) {
            tuned_output *one = self->outputs[i];
            if (fits(one) && (!best || one->clarity_db > best->clarity_db) && !has(&self->round, one) &&
                !output_obstacle(self, one))
                best = one;
        }
        if (best) round_add(self, best, true);
    }
}

static void tell_speaker(tuning *self, int index, frame_time now) {
    speaker *seated = self->round.outputs[index] ? output_speaker(self, self->round.outputs[index]) : NULL;
    if (seated) session_report(self->session, SPEAKER_STATE, seated, now);
}

static void tell_all(tuning *self, frame_time now) {
    for (int i = 0; i < self->round.task.round.count; i++) tell_speaker(self, i, now);
    microphone_tell(self, self->round.task.round.hidden ? &self->keeper.chosen : &self->run.microphone.chosen, now);
}

/* Never the same twice, and not those of another server in the same room. */
static uint32_t next_number(void) {
    static uint32_t count;
    return 1 + (sessions_epoch() + count++) % INT32_MAX;
}

void round_open(tuning *self, bool hidden, frame_time now) {
    tuning_round *round = &self->round.task.round;
    const frame_time earliest = opening_wake(self->session, now);
    round->start_frame = earliest > now + LEAST_NOTICE ? earliest : now + LEAST_NOTICE;
    round->hidden = hidden;
    round->end_frame = round->start_frame + round_frames(round);
    for (int i = 0; i < round->count; i++) {
        const tuned_output *one = self->round.outputs[i];
        round->signals[i] = (round_signal){next_number(), output_offset_ms(output_speaker(self, one), one)};
    }
    self->round.task.round_id = (int)next_number();
    self->round.epoch = sessions_epoch();
    tell_all(self, now);
}

void round_close(tuning *self, frame_time now) {
    if (self->round.task.round_id) tell_all(self, now);
    self->round = (open_round){0};
}

void round_take_report(tuning *self, const round_report *report, frame_time now) {
    for (int i = 0; i < report->count; i++)
        if (report->findings[i].verdict == VERDICT_SURE && self->round.report.findings[i].verdict != VERDICT_SURE)
            tell_speaker(self, i, now);
    self->round.report = *report;
}

void round_stop_anchors(tuning *self, frame_time now) {
    if (self->round.has_stopped_anchors) return;
    self->round.has_stopped_anchors = true;
    for (int i = 0; i < self->round.task.round.count; i++)
        if (self->round.is_anchor[i]) tell_speaker(self, i, now);
}

bool round_is_overdue(const tuning *self, frame_time now) {
    return self->round.task.round_id &&
           (self->round.epoch != sessions_epoch() ||
            now > self->round.task.round.end_frame + SECONDS(ROUND_MAX_OFFSET_MS / 1000.0) + MICROPHONE_PATIENCE);
}

/* NAN unless both positions are known. */
static double travel_from(const tuning *self, const tuned_output *one, const tuning_microphone *microphone) {
    const speaker *seated = output_speaker(self, one);
    const speaker *holder =
        microphone->kind == MICROPHONE_SPEAKER ? roster_find(self->session, &microphone->identity) : NULL;
    const config_output from = seated ? output_setup(seated, one->index) : (config_output){0};
    config_output to = {.has_position = microphone->has_position, .position = microphone->position};
    if (!to.has_position && holder) to = output_setup(holder, 0);
    if (!from.has_position || !to.has_position) return NAN;
    return hypot(hypot((double)from.position.x_m - to.position.x_m, (double)from.position.y_m - to.position.y_m),
                 microphone->below_m) /
           METRES_PER_MS;
}

/* Which is the best guess for one that has no position. NAN if none has. */
static double mean_travel_ms(const tuning *self, const tuning_microphone *microphone) {
    double sum = 0, count = 0;
    for (int i = 0; i < self->count; i++) {
        const double travel_ms = travel_from(self, self->outputs[i], microphone);
        if (!isnan(travel_ms)) sum += travel_ms, count++;
    }
    return count > 0 ? sum / count : NAN;
}

bool round_knows_travel(const tuning *self, const tuning_microphone *microphone) {
    return !isnan(mean_travel_ms(self, microphone));
}

round_finding round_result(const tuning *self, const tuning_microphone *microphone, int index, double *travel_ms) {
    const tuned_output *one = self->round.outputs[index];
    const speaker *seated = one ? output_speaker(self, one) : NULL;
    round_finding found = self->round.report.findings[index];
    if (!seated || output_offset_ms(seated, one) != self->round.task.round.signals[index].offset_ms)
        return (round_finding){.verdict = VERDICT_UNSTEADY};
    double known_ms = travel_from(self, one, microphone);
    if (isnan(known_ms)) known_ms = fmax(0, mean_travel_ms(self, microphone));
    found.delay_ms -= known_ms;
    if (travel_ms) *travel_ms = known_ms;
    return found;
}
