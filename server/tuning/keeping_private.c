#include "server/tuning/keeping_private.h"

#include <math.h>
#include <sys/param.h>

#include "server/session/transport.h"
#include "server/tuning/outputs_private.h"
#include "server/tuning/round_private.h"

enum { MAX_SUBJECTS = 12, ANCHORS = 4, SURE_VOTES = 2 };

/* The wait doubles each time that nothing has changed, or that it is not heard. */
static const frame_time FIRST_RETRY = SECONDS(1), FIRST_CHECK = SECONDS(4), LONGEST_WAIT = SECONDS(600);
/* Until one that has been found in three places is looked for again. */
static const frame_time WHILE_CARRIED = SECONDS(10);
/* A change below this is not worth a cross-fade. */
static const double STILL_MS = ROUND_SAME_MS / 2;
/* A change up to this is a clock's wander, and is followed at once. A larger one may be a guest who is walking about,
 * at 2.9 ms a metre, so it must be found twice, unless the speaker has told of a gap that explains it. */
static const double WANDER_MS = 2;
/* Less is not worth wearing out an SD card for. */
static const double WORTH_SAVING_MS = 1;

static bool is_reference(const tuned_output *one) { return one->delay.trust == DELAY_SURE && isnan(one->doubted_ms); }
static bool is_newcomer(const tuned_output *one) { return !one->delay.trust && !one->outcome; }
static bool is_any(const tuned_output *one) { return one; }

static void wait_longer(tuned_output *one, frame_time now) {
    one->interval = MIN(MAX(2 * one->interval, one->delay.trust ? FIRST_CHECK : FIRST_RETRY), LONGEST_WAIT);
    one->due_at = now + one->interval;
}

void keeping_note_measured(tuned_output *one, frame_time now) {
    one->interval = FIRST_CHECK;
    one->due_at = now + FIRST_CHECK;
}

static bool can_measure(const tuning *self, const tuned_output *one) {
    return !output_obstacle(self, one) && output_speaker(self, one)->report.ready;
}

static void add_subjects(tuning *self, bool (*fits)(const tuned_output *one), double early_share, frame_time now) {
    for (int i = 0; i < self->count && self->round.task.round.count < MAX_SUBJECTS; i++) {
        tuned_output *one = self->outputs[i];
        if (fits(one) && (double)(one->due_at - now) <= early_share * (double)one->interval && can_measure(self, one))
            round_add(self, one, false);
    }
}

/* Those that would soon be due come along, so that rounds are few. */
static void begin_round(tuning *self, frame_time now) {
    add_subjects(self, is_newcomer, 0, now);
    if (!self->round.task.round.count) {
        add_subjects(self, is_any, 0, now);
        if (self->round.task.round.count) add_subjects(self, is_any, 0.5, now);
    }
    const int subjects = self->round.task.round.count;
    if (subjects) round_add_anchors(self, ANCHORS, is_reference);
    if (subjects && self->round.task.round.count == subjects) add_subjects(self, is_any, INFINITY, now);
    if (self->round.task.round.count > 1)
        round_open(self, true, now);
    else
        round_close(self, now);
}

/* A round that only checks gives way to one. */
static bool keeps_a_newcomer_waiting(const tuning *self) {
    for (int i = 0; i < self->round.task.round.count; i++)
        if (self->round.outputs[i] && is_newcomer(self->round.outputs[i])) return false;
    for (int i = 0; i < self->count; i++)
        if (is_newcomer(self->outputs[i]) && can_measure(self, self->outputs[i])) return true;
    return false;
}

void keeping_tick(tuning *self, frame_time now) {
    const bool listens = self->keeper.chosen.kind && transport_is_playing(self->session);
    if (listens != self->keeper_listens) {
        self->keeper_listens = listens;
        self->keeper.heard_at = 0;
        self->keeper.asked_at = now;
        microphone_tell(self, &self->keeper.chosen, now);
    }
    if (!listens || !microphone_is_open(&self->keeper, now)) {
        round_close(self, now);
        return;
    }
    outputs_add_seated(self, now);
    outputs_follow_speakers(self, now);
    if (round_is_overdue(self, now) || (self->round.task.round_id && keeps_a_newcomer_waiting(self)))
        round_close(self, now);
    if (!self->round.task.round_id) begin_round(self, now);
}

/* What is in all of this round's delays alike: that on which the most of those with a delay agree. A rough finding has
 * one vote. Of equals, the one that has held still for longest is believed. NAN if there is none. */
static double find_common_ms(const tuning *self, const round_finding *found, int count, int least_votes) {
    tuned_output *const *outputs = self->round.outputs;
    double common_ms = NAN, best_score = 0;
    for (int i = 0; i < count; i++) {
        if (found[i].verdict < VERDICT_ROUGH || !is_reference(outputs[i])) continue;
        double votes = 0, sum_ms = 0;
        for (int k = 0; k < count; k++) {
            if (found[k].verdict < VERDICT_ROUGH || !is_reference(outputs[k])) continue;
            const double rest_ms = found[k].delay_ms - outputs[k]->delay.ms,
                         vote = found[k].verdict == VERDICT_SURE ? SURE_VOTES : 1;
            if (fabs(rest_ms - (found[i].delay_ms - outputs[i]->delay.ms)) > ROUND_SAME_MS) continue;
            votes += vote;
            sum_ms += vote * rest_ms;
        }
        const double score = votes + (double)outputs[i]->interval / (double)LONGEST_WAIT / 2;
        if (votes < least_votes || score <= best_score) continue;
        best_score = score;
        common_ms = sum_ms / votes;
    }
    return common_ms;
}

/* With nobody to compare with, the sure ones of this round set the zero. */
static double find_first_common_ms(const tuning *self, const round_finding *found, int count) {
    double arrivals[ROUND_MAX_SIGNALS];
    int sure = 0;
    for (int i = 0; i < count; i++) {
        if (self->round.outputs[i] && is_reference(self->round.outputs[i])) return NAN;
        if (found[i].verdict == VERDICT_SURE) arrivals[sure++] = found[i].delay_ms;
    }
    return sure ? quantile(arrivals, sure, ZERO_QUANTILE) : NAN;
}

static void take_delay(tuning *self, tuned_output *one, measured_delay found, frame_time now) {
    const double change_ms = fabs(found.ms - one->delay.ms);
    const bool had_sure = one->delay.trust == DELAY_SURE;
    if (had_sure && change_ms <= ROUND_SAME_MS) {
        one->doubted_ms = NAN;
        one->outcome = OUTCOME_MEASURED;
        one->had_gap = false;
        if (found.trust == DELAY_SURE && change_ms > STILL_MS) output_set_delay(self, one, found, now);
        wait_longer(one, now);
    } else if (found.trust == DELAY_ROUGH) {
        if (!had_sure) one->outcome = OUTCOME_FAINT;
        /* A reflection only comes later, so the earliest is the best guess. */
        if (!one->delay.trust || (!had_sure && found.ms < one->delay.ms)) output_set_delay(self, one, found, now);
        wait_longer(one, now);
    } else if (!had_sure || one->had_gap || change_ms <= WANDER_MS ||
               fabs(found.ms - one->doubted_ms) <= WANDER_MS / 2) {
        one->outcome = OUTCOME_MEASURED;
        output_set_delay(self, one, found, now);
        keeping_note_measured(one, now);
    } else {
        const bool is_carried = !isnan(one->doubted_ms);
        if (is_carried) one->outcome = OUTCOME_CARRIED;
        one->doubted_ms = found.ms;
        one->interval = FIRST_CHECK;
        one->due_at = is_carried ? now + WHILE_CARRIED : now;
    }
}

/* Their signals would only drown those that are still sought. */
static void stop_anchors_if_two_agree(tuning *self, const round_finding *found, int count, frame_time now) {
    round_finding sure[ROUND_MAX_SIGNALS] = {0};
    for (int i = 0; i < count; i++)
        if (found[i].verdict == VERDICT_SURE) sure[i] = found[i];
    if (!isnan(find_common_ms(self, sure, count, 2 * SURE_VOTES))) round_stop_anchors(self, now);
}

/* Whether a correction is waiting only for routine checks, which can be made again. A browser that cannot see its
 * card's crystal drifts on meanwhile. No check is cut short twice running, or a faint speaker would never be heard. */
static bool should_cut_short(const tuning *self, const round_finding *found, int count, double common_ms) {
    bool has_moved = false;
    for (int i = 0; i < count; i++) {
        const tuned_output *one = self->round.outputs[i];
        if (!one) continue;
        if (found[i].verdict == VERDICT_SURE)
            has_moved |= fabs(found[i].delay_ms - common_ms - one->delay.ms) > ROUND_SAME_MS;
        else if (!self->round.is_anchor[i] && (!is_reference(one) || one->was_cut_short))
            return false;
    }
    return has_moved;
}

void keeping_take_report(tuning *self, frame_time now) {
    const int count = self->round.report.fault == FAULT_LOST ? 0 : self->round.task.round.count;
    round_finding found[ROUND_MAX_SIGNALS];
    bool has_subjects = true;
    for (int i = 0; i < count; i++) {
        found[i] = round_result(self, &self->keeper.chosen, i, NULL);
        has_subjects &= self->round.is_anchor[i] || found[i].verdict == VERDICT_SURE;
    }
    stop_anchors_if_two_agree(self, found, count, now);
    /* It need not wait for the last anchors once two agree. */
    const bool is_final = self->round.report.is_final;
    double common_ms = find_common_ms(self, found, count, is_final ? SURE_VOTES : 2 * SURE_VOTES);
    if (!is_final && (isnan(common_ms) || !(has_subjects || should_cut_short(self, found, count, common_ms)))) return;
    if (isnan(common_ms)) {
        common_ms = find_first_common_ms(self, found, count);
        if (!isnan(common_ms)) self->has_travel = round_knows_travel(self, &self->keeper.chosen);
    }
    bool is_worth_saving = false;
    for (int i = 0; i < count; i++) {
        tuned_output *one = self->round.outputs[i];
        const speaker *seated = one ? output_speaker(self, one) : NULL;
        if (!seated) continue;
        one->was_cut_short = !is_final && !self->round.is_anchor[i] && found[i].verdict != VERDICT_SURE;
        if (one->was_cut_short) continue;
        one->clarity_db = found[i].clarity_db;
        one->hidden_tries++;
        if (found[i].verdict >= VERDICT_ROUGH && !isnan(common_ms)) {
            const measured_delay delay = {found[i].verdict == VERDICT_SURE ? DELAY_SURE : DELAY_ROUGH,
                                          found[i].delay_ms - common_ms};
            take_delay(self, one, delay, now);
        } else if (!self->round.is_anchor[i]) {
            if (one->delay.trust != DELAY_SURE) one->outcome = outcome_of(MIN(found[i].verdict, VERDICT_ROUGH));
            wait_longer(one, now);
        }
        is_worth_saving |= !seated->is_phone && fabs(one->delay.ms - one->saved_ms) > WORTH_SAVING_MS;
    }
    self->keeper_fault = self->round.report.fault;
    round_close(self, now);
    if (is_worth_saving) session_report(self->session, SESSION_SET, NULL, now);
}
