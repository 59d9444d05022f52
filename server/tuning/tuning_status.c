#include "server/tuning/tuning_status.h"

#include <math.h>

#include "core/music/score.h"
#include "server/session/roster.h"
#include "server/tuning/outputs_private.h"
#include "server/tuning/round_private.h"

/* More than a phone's own loudspeaker hides, and enough to feel in a race. */
static const double SLOW_MS = 80;

/* After these a guest who is out of earshot is left in peace. */
enum { BOLD_TRIES = 3 };

/* Its place in the round while its signal plays, or -1. */
static int signal_of(const tuning *self, const tuned_output *one) {
    for (int i = 0; one && self->round.task.round_id && i < self->round.task.round.count; i++)
        if (self->round.outputs[i] == one && self->round.report.findings[i].verdict != VERDICT_SURE &&
            !(self->round.is_anchor[i] && self->round.has_stopped_anchors))
            return i;
    return -1;
}

json_t *tuning_task_for(const struct session *session, const tuning_microphone *microphone, frame_time now) {
    const tuning *self = tuning_find(session);
    if (!self) return NULL;
    const bool runs = self->run.is_on && microphone_is_same(&self->run.microphone.chosen, microphone);
    if (!runs && !(self->keeper_listens && microphone_is_same(&self->keeper.chosen, microphone))) return NULL;
    tuning_task task = runs == self->run.is_on ? self->round.task : (tuning_task){0};
    task.now_frame = now;
    return wire_tuning_task(&task);
}

bool tuning_is_kept_by(const struct session *session, const tuning_microphone *microphone) {
    const tuning *self = tuning_find(session);
    return self && microphone_is_same(&self->keeper.chosen, microphone);
}

bool tuning_is_listening(const struct session *session) {
    const tuning *self = tuning_find(session);
    return self && (self->run.is_on || self->keeper.chosen.kind);
}

/* Never quite 0 for one that has a delay, since that is how a browser knows to stop learning its latency. */
static double told_delay_ms(const tuned_output *one) {
    return !one || !one->delay.trust ? 0 : one->delay.ms != 0 ? one->delay.ms : 0.001;
}

void tuning_describe_own(const speaker *seated, json_t *own_part, frame_time now) {
    const tuning *self = tuning_find(seated->session);
    if (!self) return;
    json_t *delays = json_array(), *seeds = json_array();
    const tuning_round *round = &self->round.task.round;
    bool in_tune = output_count_of(seated), signals = false, is_new = false;
    for (int index = 0; index < output_count_of(seated); index++) {
        const tuned_output *one = outputs_find(self, &seated->identity, index);
        const int signal = signal_of(self, one);
        json_array_append_new(delays, json_real(told_delay_ms(one)));
        json_array_append_new(seeds, json_integer(signal < 0 ? 0 : round->signals[signal].seed));
        in_tune &= one && one->delay.trust == DELAY_SURE;
        signals |= signal >= 0;
        is_new |= one && signal >= 0 && one->delay.trust != DELAY_SURE && one->hidden_tries < BOLD_TRIES;
    }
    json_t *part = json_pack("{so sb so*}", "delays_ms", delays, "in_tune", in_tune, "hush_until",
                             self->run.hush_until ? json_integer(self->run.hush_until) : NULL);
    if (signals)
        json_object_update_new(part, json_pack("{sO sI sI ss}", "seeds", seeds, "start", (json_int_t)round->start_frame,
                                               "end", (json_int_t)round->end_frame, "signal",
                                               TUNING_SIGNAL_NAMES[!round->hidden ? TUNING_ALOUD
                                                                   : is_new       ? TUNING_RISING
                                                                                  : TUNING_MASKED]));
    json_decref(seeds);
    json_object_set_new(own_part, "tuning", part);
    /* One that is too old to know of a hush. */
    if (self->run.hush_until && seated->report.ready && !seated->report.device)
        json_object_set_new(own_part, "muted", json_true());
    json_t *task =
        tuning_task_for(seated->session, &(tuning_microphone){MICROPHONE_SPEAKER, .identity = seated->identity}, now);
    if (task) json_object_set_new(own_part, "listen", task);
}

static json_t *describe_microphone(const tuning *self, const tuning_microphone *microphone) {
    if (microphone->kind == MICROPHONE_CLIENT) return json_pack("{ss}", "client", microphone->client);
    const speaker *seated = roster_find(self->session, &microphone->identity);
    return json_pack("{ss# ss?}", "speaker", microphone->identity.text, SPEAKER_ID_DIGITS, "name",
                     seated ? seated->name : NULL);
}

static const char *state_of(const tuning *self, const tuned_output *one) {
    static const char *const NAMES[] = {
        [OUTCOME_NONE] = "unmeasured", [OUTCOME_UNHEARD] = "unheard", [OUTCOME_UNSTEADY] = "unsteady",
        [OUTCOME_FAINT] = "faint",     [OUTCOME_CARRIED] = "carried", [OUTCOME_MEASURED] = "measured"};
    static const tuning_outcome OUTCOMES_BY_TRUST[] = {
        [DELAY_NONE] = OUTCOME_NONE, [DELAY_ROUGH] = OUTCOME_FAINT, [DELAY_SURE] = OUTCOME_MEASURED};
    if (!one) return "unmeasured";
    if (one->outcome != OUTCOME_MEASURED && output_obstacle(self, one)) return output_obstacle(self, one);
    for (int i = 0; i < self->round.task.round.count; i++)
        if (self->round.outputs[i] == one && (self->run.is_on ? !self->round.is_anchor[i] : !one->delay.trust))
            return signal_of(self, one) < 0 ? "measured" : "measuring";
    /* After a run that was cancelled or undone, what counts is the delay that it has. */
    if (!self->run.is_on && !one->is_timed && (one->outcome == OUTCOME_NONE || one->outcome == OUTCOME_MEASURED))
        return NAMES[OUTCOMES_BY_TRUST[one->delay.trust]];
    return NAMES[one->outcome];
}

static json_t *describe_output(const tuning *self, const speaker *seated, int index) {
    static const char *const TRUST_NAMES[] = {[DELAY_NONE] = NULL, [DELAY_ROUGH] = "rough", [DELAY_SURE] = "sure"};
    const tuned_output *one = outputs_find(self, &seated->identity, index), *shown = one ? one : &(tuned_output){0};
    const config_output setup = output_setup(seated, index);
    json_t *run = shown->is_timed ? json_pack("{sf sf sf sf sf}", "delay_ms", shown->arrival_ms, "early_ms",
                                              shown->arrival_ms - self->run.zero_ms, "travel_ms", shown->travel_ms,
                                              "level_db", shown->level_db, "phase", shown->phase)
                                  : NULL;
    return json_pack("{ss# ss si si ss? ss so? ss? sf sf sb sb so?}", "id", seated->identity.text, SPEAKER_ID_DIGITS,
                     "name", seated->name, "output", index + 1, "of_outputs", output_count_of(seated), "output_name",
                     setup.name, "state", state_of(self, one), "delay_ms",
                     shown->delay.trust ? json_real(shown->delay.ms) : NULL, "confidence",
                     TRUST_NAMES[shown->delay.trust], "clarity_db", shown->clarity_db, "added_ms",
                     seated->settings.trim_ms + setup.delay_ms, "slow", shown->delay.ms >= SLOW_MS, "left_out",
                     shown->is_left_out, "run", run);
}

static const char *problem_of_keeper(const tuning *self, frame_time now) {
    if (*self->keeper.problem.text) return self->keeper.problem.text;
    if (self->keeper_listens && microphone_is_overdue(&self->keeper, now)) return "its microphone is not answering";
    return self->keeper_fault == FAULT_SILENT ? "the microphone gave only silence; is it muted?" : NULL;
}

static json_t *describe_run(const tuning *self, frame_time now) {
    const frame_time end = self->round.task.round_id ? self->round.task.round.end_frame + ROUND_TAIL_FRAMES : now;
    return json_pack("{so si so}", "microphone", describe_microphone(self, &self->run.microphone.chosen), "turn",
                     self->run.turn, "seconds_left", wire_seconds(end - now));
}

json_t *tuning_status(struct session *session, frame_time now) {
    tuning *self = tuning_of(session);
    json_t *outputs = json_array(), *microphones = json_array();
    outputs_add_seated(self, now);
    outputs_follow_speakers(self, now);
    for (int seat = 0; seat < roster_count(session); seat++) {
        const speaker *seated = roster_at(session, seat);
        for (int index = 0; index < output_count_of(seated) && json_array_size(outputs) < TUNING_MAX_OUTPUTS; index++)
            json_array_append_new(outputs, describe_output(self, seated, index));
        if (seated->report.has_microphone && !seated->away)
            json_array_append_new(microphones, json_pack("{ss# ss}", "speaker", seated->identity.text,
                                                         SPEAKER_ID_DIGITS, "name", seated->name));
    }
    json_t *keep = self->keeper.chosen.kind
                       ? json_pack("{so ss?}", "microphone", describe_microphone(self, &self->keeper.chosen), "problem",
                                   problem_of_keeper(self, now))
                       : NULL;
    return json_pack("{sb so? so? ss? sb sb sb so so}", "has_positions",
                     round_knows_travel(self, &(tuning_microphone){.has_position = true}), "run",
                     self->run.is_on ? describe_run(self, now) : NULL, "keep", keep, "problem",
                     *self->run.problem.text ? self->run.problem.text : NULL, "clipped", self->was_clipped,
                     "travel_known", self->has_travel, "can_undo", self->can_undo, "microphones", microphones,
                     "outputs", outputs);
}
