#include "server/tuning/tuning.h"

#include <stdlib.h>

#include "os/text.h"
#include "server/tuning/keeping_private.h"
#include "server/tuning/outputs_private.h"
#include "server/tuning/round_private.h"
#include "server/tuning/run_private.h"

void tuning_release(struct session *session) {
    tuning **link = &first_tuning;
    while (*link && (*link)->session != session) link = &(*link)->next;
    tuning *self = *link;
    if (!self) return;
    *link = self->next;
    for (int i = 0; i < self->count; i++) free(self->outputs[i]);
    free(self->outputs);
    free(self);
}

static void tick(tuning *self, frame_time now) {
    outputs_follow_speakers(self, now);
    (self->run.is_on ? run_tick : keeping_tick)(self, now);
}

void tuning_tick(frame_time now) {
    for (tuning *self = first_tuning; self; self = self->next) tick(self, now);
}

bool tuning_start(struct session *session, const tuning_microphone *microphone, tuning_wishes wishes, frame_time now,
                  failure *why) {
    return run_start(tuning_of(session), microphone, wishes, now, why);
}

void tuning_cancel(struct session *session, frame_time now) { run_abandon(tuning_of(session), NULL, now); }

void tuning_keep(struct session *session, const tuning_microphone *microphone, frame_time now) {
    tuning *self = tuning_of(session);
    if (!self->run.is_on) round_close(self, now);
    microphone_tell(self, &self->keeper.chosen, now);
    self->keeper = (microphone_link){.chosen = *microphone};
    self->keeper_listens = false;
    self->keeper_fault = FAULT_NONE;
    for (int i = 0; i < self->count; i++)
        if (!self->outputs[i]->delay.trust) self->outputs[i]->due_at = self->outputs[i]->interval = 0;
    tick(self, now);
    session_report(session, SESSION_SET, NULL, now);
}

bool tuning_undo(struct session *session, frame_time now, failure *why) {
    tuning *self = tuning_of(session);
    if (self->run.is_on)
        return FAIL_AS(why, "tuning_under_way", "the room is being tuned; wait for that to end, or cancel it");
    if (!self->can_undo) return FAIL_AS(why, "nothing_to_undo", "there is no tuning to undo");
    self->can_undo = false;
    for (int i = 0; i < self->count; i++) {
        tuned_output *one = self->outputs[i];
        output_set_delay(self, one, one->before_run, now);
        one->outcome = OUTCOME_NONE;
        one->is_timed = false;
    }
    tuning_keep(session, &(tuning_microphone){0}, now);
    return true;
}

void tuning_leave_out(speaker *slow, bool is_left_out, frame_time now) {
    tuning *self = tuning_of(slow->session);
    tuned_output *one;
    for (int index = 0; (one = outputs_find(self, &slow->identity, index)); index++) one->is_left_out = is_left_out;
    outputs_follow_speakers(self, now);
    session_report(slow->session, SESSION_SET, NULL, now);
}

static bool note_word(microphone_link *link, const tuning_microphone *from, const json_t *message, frame_time now) {
    if (!microphone_is_same(&link->chosen, from)) return false;
    link->heard_at = now;
    link->problem = (failure){0};
    if (*fields_text(message, "problem"))
        text_copy_name(link->problem.text, sizeof link->problem.text, fields_text(message, "problem"));
    return true;
}

bool tuning_take_report(struct session *session, const tuning_microphone *from, const json_t *message, frame_time now,
                        failure *why) {
    tuning *self = tuning_find(session);
    round_report report;
    int round_id;
    if (!wire_read_round_report(message, &round_id, &report, why)) return false;
    if (json_object_get(message, "problem") && !*fields_text(message, "problem"))
        return FAIL(why, "\"problem\" must be text");
    if (!self) return true;
    const bool keeps = note_word(&self->keeper, from, message, now);
    const bool runs = self->run.is_on && note_word(&self->run.microphone, from, message, now);
    if (!(self->run.is_on ? runs : keeps)) return true;
    outputs_follow_speakers(self, now);
    if (round_id && round_id == self->round.task.round_id) {
        if (report.count != self->round.task.round.count)
            return FAIL(why, "\"findings\" must have one for each of the round's %d signals",
                        self->round.task.round.count);
        round_take_report(self, &report, now);
        if (!self->run.is_on)
            keeping_take_report(self, now);
        else if (report.is_final)
            run_finish_turn(self, now);
    }
    tick(self, now);
    return true;
}
