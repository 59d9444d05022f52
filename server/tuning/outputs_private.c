#include "server/tuning/outputs_private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/music/score.h"
#include "os/memory.h"
#include "server/exhibit/groups.h"
#include "server/exhibit/listed_speakers.h"
#include "server/session/mix.h"
#include "server/session/roster.h"

/* For its clock to settle. */
static const frame_time AFTER_GAP = SECONDS(2);

static int compare(const tuned_output *one, const hash *identity, int index) {
    const int order = strcmp(one->identity.text, identity->text);
    return order ? order : one->index - index;
}

static int place_of(const tuning *self, const hash *identity, int index) {
    int low = 0, high = self->count;
    while (low < high)
        if (compare(self->outputs[(low + high) / 2], identity, index) < 0)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    return low;
}

tuned_output *outputs_find(const tuning *self, const hash *identity, int index) {
    const int place = place_of(self, identity, index);
    return place < self->count && !compare(self->outputs[place], identity, index) ? self->outputs[place] : NULL;
}

static void withdraw(tuning *self, const tuned_output *one) {
    for (int i = 0; i < self->round.task.round.count; i++)
        if (self->round.outputs[i] == one) self->round.outputs[i] = NULL;
}

static bool forget_longest_gone(tuning *self) {
    int oldest = 0;
    for (int i = 1; i < self->count; i++)
        if (self->outputs[i]->seated_at < self->outputs[oldest]->seated_at) oldest = i;
    if (output_speaker(self, self->outputs[oldest])) return false;
    withdraw(self, self->outputs[oldest]);
    free(self->outputs[oldest]);
    memmove(self->outputs + oldest, self->outputs + oldest + 1, (--self->count - oldest) * sizeof(tuned_output *));
    return true;
}

tuned_output *outputs_find_or_add(tuning *self, const hash *identity, int index) {
    tuned_output *one = outputs_find(self, identity, index);
    if (one || (self->count == TUNING_MAX_OUTPUTS && !forget_longest_gone(self))) return one;
    const int place = place_of(self, identity, index);
    self->outputs = memory_resize(self->outputs, self->count + 1, sizeof(tuned_output *));
    memmove(self->outputs + place + 1, self->outputs + place, (self->count++ - place) * sizeof(tuned_output *));
    one = self->outputs[place] = memory_new(1, sizeof *one);
    *one = (tuned_output){.identity = *identity, .index = index, .doubted_ms = NAN};
    return one;
}

int output_count_of(const speaker *seated) {
    if (seated->listed) return listed_entry(seated)->output_count;
    return roster_mode(seated->session) == SEATS_PINNED ? 0 : 1;
}

void outputs_add_seated(tuning *self, frame_time now) {
    for (int seat = 0; seat < roster_count(self->session); seat++) {
        const speaker *seated = roster_at(self->session, seat);
        for (int index = 0; index < output_count_of(seated); index++) {
            tuned_output *one = outputs_find_or_add(self, &seated->identity, index);
            if (!one) return;
            one->seated_at = now;
        }
    }
}

speaker *output_speaker(const tuning *self, const tuned_output *one) {
    speaker *seated = roster_count(self->session) ? roster_find(self->session, &one->identity) : NULL;
    return seated && one->index < output_count_of(seated) ? seated : NULL;
}

config_output output_setup(const speaker *seated, int index) {
    return seated->listed ? listed_entry(seated)->outputs[index] : (config_output){0};
}

/* After a gap in its sound or a jolt to its clock, its delay may be different. */
static void follow_gaps(tuned_output *one, const speaker_report *report, frame_time now) {
    const bool has_gap = report->underruns > one->underruns || !report->ready || (report->unsure && !one->was_unsure);
    one->underruns = report->underruns;
    one->was_unsure = report->unsure;
    if (!has_gap || !one->delay.trust) return;
    one->had_gap = true;
    one->interval = 0;
    if (one->due_at > now + AFTER_GAP) one->due_at = now + AFTER_GAP;
}

static void follow_device(tuning *self, tuned_output *one, speaker *seated, frame_time now) {
    const int channel = output_setup(seated, one->index).route.left_channel;
    if (!seated->report.device || (one->device == seated->report.device && one->channel == channel)) return;
    if (one->delay.trust) session_report(self->session, SPEAKER_STATE, seated, now);
    if (one->device) withdraw(self, one);
    *one = (tuned_output){.identity = one->identity,
                          .index = one->index,
                          .device = seated->report.device,
                          .channel = channel,
                          .is_left_out = one->is_left_out,
                          .tries_left = one->tries_left,
                          .underruns = one->underruns,
                          .doubted_ms = NAN};
}

void outputs_follow_speakers(tuning *self, frame_time now) {
    double early_ms = 0;
    for (int i = 0; i < self->count; i++) {
        tuned_output *one = self->outputs[i];
        speaker *seated = output_speaker(self, one);
        if (!seated) continue;
        follow_gaps(one, &seated->report, now);
        follow_device(self, one, seated, now);
        one->seated_at = now;
        if (!one->index) early_ms = 0;
        if (!one->is_left_out) early_ms = fmax(early_ms, one->delay.ms);
        if (one->index + 1 == output_count_of(seated)) roster_set_early(seated, early_ms);
    }
}

double output_fader_gain(const speaker *seated, int index) {
    const config_output setup = output_setup(seated, index);
    if (seated->settings.muted || mix_is_muted(seated->session)) return 0;
    return score_gain_of_volume(mix_volume(seated->session)) * score_gain_of_volume(seated->settings.volume) *
           groups_gain(seated->session, &setup);
}

const char *output_obstacle(const tuning *self, const tuned_output *one) {
    const speaker *seated = output_speaker(self, one);
    if (!seated || seated->away) return "away";
    if (!seated->report.device) return seated->report.ready ? "too_old" : "joining";
    return output_fader_gain(seated, one->index) > 0 ? NULL : "muted";
}

double output_offset_ms(const speaker *seated, const tuned_output *one) {
    return seated->settings.trim_ms + output_setup(seated, one->index).delay_ms - one->delay.ms;
}

void output_set_delay(tuning *self, tuned_output *one, measured_delay delay, frame_time now) {
    speaker *seated = output_speaker(self, one);
    one->delay = (measured_delay){
        delay.trust, round(100 * fmax(-ROUTING_MAX_MEASURED_MS, fmin(delay.ms, ROUTING_MAX_MEASURED_MS))) / 100};
    one->doubted_ms = NAN;
    if (seated) session_report(self->session, SPEAKER_STATE, seated, now);
}
