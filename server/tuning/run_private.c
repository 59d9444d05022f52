#include "server/tuning/run_private.h"

#include <math.h>

#include "server/exhibit/signals.h"
#include "server/tuning/keeping_private.h"
#include "server/tuning/outputs_private.h"
#include "server/tuning/round_private.h"

enum {
    TRIES = 2,   /* for one that is heard, but not for sure */
    ANCHORS = 3, /* of earlier turns, which tie a later one to them */
    MAX_LOST_TURNS = 2,
};

/* The hush outlasts a turn until the next is told, and ends by itself if the server is lost. */
static const frame_time HUSH_BEYOND = SECONDS(4);

static bool is_timed(const tuned_output *one) { return one->is_timed; }

static void end(tuning *self, frame_time now) {
    round_close(self, now);
    self->run.is_on = false;
    self->run.hush_until = 0;
    session_report(self->session, SESSION_ADVANCED, NULL, now);
}

void run_abandon(tuning *self, const char *problem, frame_time now) {
    if (!self->run.is_on) return;
    failure_set(&self->run.problem, "%s", problem ? problem : "it was cancelled");
    for (int i = 0; i < self->count; i++) self->outputs[i]->is_timed = false;
    end(self, now);
}

/* Those that were not timed keep their place among those that were. */
static void set_delays(tuning *self, frame_time now) {
    double arrivals[TUNING_MAX_OUTPUTS], moves[TUNING_MAX_OUTPUTS];
    int count = 0, move_count = 0;
    for (int i = 0; i < self->count; i++) {
        const tuned_output *one = self->outputs[i];
        if (one->is_timed) arrivals[count++] = one->arrival_ms;
        if (one->is_timed && one->delay.trust) moves[move_count++] = one->arrival_ms - one->delay.ms;
    }
    if (!count) return;
    const double zero_ms = self->run.zero_ms = quantile(arrivals, count, ZERO_QUANTILE);
    if (self->run.wishes.is_dry) return;
    const double shift_ms = move_count ? quantile(moves, move_count, 0.5) - zero_ms : 0;
    for (int i = 0; i < self->count; i++) {
        tuned_output *one = self->outputs[i];
        one->before_run = one->delay;
        if (one->is_timed) keeping_note_measured(one, now);
        if (one->is_timed)
            output_set_delay(self, one, (measured_delay){DELAY_SURE, one->arrival_ms - zero_ms}, now);
        else if (one->delay.trust)
            output_set_delay(self, one, (measured_delay){one->delay.trust, one->delay.ms + shift_ms}, now);
    }
    self->can_undo = true;
    self->has_travel = round_knows_travel(self, &self->run.microphone.chosen);
    session_report(self->session, SESSION_SET, NULL, now);
}

static void begin_turn(tuning *self, frame_time now) {
    round_add_anchors(self, ANCHORS, is_timed);
    const int anchors = self->round.task.round.count;
    for (int tries = TRIES; tries > 0; tries--)
        for (int i = 0; i < self->count; i++)
            if (self->outputs[i]->tries_left == tries && !output_obstacle(self, self->outputs[i]))
                round_add(self, self->outputs[i], false);
    if (self->round.task.round.count == anchors) {
        set_delays(self, now);
        end(self, now);
        return;
    }
    self->round.task.round.for_levels = self->run.wishes.for_levels;
    round_open(self, false, now);
    self->run.turn++;
    self->run.hush_until = self->round.task.round.end_frame + HUSH_BEYOND;
    session_report(self->session, SESSION_ADVANCED, NULL, now);
}

bool run_start(tuning *self, const tuning_microphone *microphone, tuning_wishes wishes, frame_time now, failure *why) {
    if (self->run.is_on) return FAIL_AS(why, "tuning_under_way", "the room is being tuned already");
    outputs_add_seated(self, now);
    outputs_follow_speakers(self, now);
    int seated = 0, ready = 0;
    for (int i = 0; i < self->count; i++) {
        seated += output_speaker(self, self->outputs[i]) != NULL;
        ready += !output_obstacle(self, self->outputs[i]);
    }
    if (!ready)
        return FAIL_AS(why, "nothing_to_tune", "the session %s has no speakers%s", session_name(self->session),
                       seated ? " that can be measured: each is muted, disconnected, still joining or too old a version"
                              : " that play");
    round_close(self, now);
    signals_end_test(self->session, now);
    for (int i = 0; i < self->count; i++) {
        tuned_output *one = self->outputs[i];
        one->tries_left = TRIES;
        one->is_timed = false;
        one->outcome = OUTCOME_NONE;
    }
    const bool is_open =
        microphone->kind == MICROPHONE_CLIENT ||
        (microphone_is_same(microphone, &self->keeper.chosen) && microphone_is_open(&self->keeper, now));
    self->run = (tuning_run){.is_on = true,
                             .wishes = wishes,
                             .microphone = {.chosen = *microphone, .asked_at = now, .heard_at = is_open ? now : 0}};
    self->was_clipped = false;
    session_report(self->session, SESSION_ADVANCED, NULL, now);
    run_tick(self, now);
    return true;
}

void run_tick(tuning *self, frame_time now) {
    const microphone_link *link = &self->run.microphone;
    if (*link->problem.text)
        run_abandon(self, link->problem.text, now);
    else if (round_is_overdue(self, now) || microphone_is_overdue(link, now))
        run_abandon(self, "the microphone stopped answering", now);
    else if (link->heard_at && !self->round.task.round_id)
        begin_turn(self, now);
}

/* What this turn's arrivals have that the first turn's had not. NAN if no anchor was heard. */
static double find_turn_offset_ms(const tuning *self) {
    double offsets[ANCHORS];
    int count = 0;
    for (int i = 0; self->round.is_anchor[i]; i++) {
        const round_finding found = round_result(self, &self->run.microphone.chosen, i, NULL);
        if (found.verdict == VERDICT_SURE) offsets[count++] = found.delay_ms - self->round.outputs[i]->arrival_ms;
    }
    return count ? quantile(offsets, count, 0.5) : self->round.is_anchor[0] ? NAN : 0;
}

static double gain_db(const tuning *self, const tuned_output *one) {
    const speaker *seated = output_speaker(self, one);
    const double gain = output_fader_gain(seated, one->index);
    return output_setup(seated, one->index).gain_db + (gain > 0 ? 20 * log10(gain) : 0);
}

static void take_finding(tuning *self, int index, double offset_ms) {
    tuned_output *one = self->round.outputs[index];
    round_finding found = round_result(self, &self->run.microphone.chosen, index, &one->travel_ms);
    if (isnan(offset_ms) && found.verdict == VERDICT_SURE) found.verdict = VERDICT_UNSTEADY;
    one->outcome = outcome_of(found.verdict);
    one->clarity_db = found.clarity_db;
    one->is_timed = found.verdict == VERDICT_SURE;
    one->tries_left = one->is_timed || found.verdict == VERDICT_UNHEARD ? 0 : one->tries_left - 1;
    if (!one->is_timed) return;
    one->arrival_ms = found.delay_ms - offset_ms;
    one->level_db = found.level_db - gain_db(self, one);
    one->phase = found.phase;
}

void run_finish_turn(tuning *self, frame_time now) {
    const round_fault fault = self->round.report.fault;
    if (fault == FAULT_SILENT) {
        run_abandon(self, "the microphone gave only silence; is it muted?", now);
        return;
    }
    if (fault == FAULT_LOST && ++self->run.lost_turns > MAX_LOST_TURNS) {
        run_abandon(self, "the microphone's recording keeps having gaps; is its machine too busy?", now);
        return;
    }
    const double offset_ms = find_turn_offset_ms(self);
    for (int i = 0; fault != FAULT_LOST && i < self->round.task.round.count; i++)
        if (self->round.outputs[i] && !self->round.is_anchor[i]) take_finding(self, i, offset_ms);
    self->was_clipped |= fault == FAULT_CLIPPED;
    round_close(self, now);
    begin_turn(self, now);
}
