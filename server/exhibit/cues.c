#include "server/exhibit/cues.h"

#include <math.h>
#include <strings.h>
#include <sys/param.h>

#include "net/wire_overlays.h"
#include "os/text.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/moves.h"
#include "server/exhibit/repertoire.h"
#include "server/library/built_in_cues.h"
#include "server/session/transport.h"

/* Longer than a contact bounces or a sensor flutters, and shorter than a visitor takes to press again. */
static const frame_time CHATTER = SECONDS(0.3);
static const frame_time FETCHING = SECONDS(1.5); /* for the built-in cues, when speakers first hear of them */
static const frame_time OUTLASTING = SECONDS(3); /* a shorter cue is over before a server has restarted */
static const double ENGINE_S = 4;

/* The outputs of a speaker that a cue is for. `entry` is NULL if it is not listed. */
static uint64_t find_outputs(const triggered_cue *one, const config_speaker *entry) {
    if (!*one->group && !one->sound.path.count) return UINT64_MAX;
    uint64_t outputs = 0;
    for (int i = 0; entry && i < entry->output_count; i++) {
        const config_output *output = &entry->outputs[i];
        outputs |=
            (uint64_t)(*one->group ? output->group && strcasecmp(output->group, one->group) == 0 : output->has_position)
            << i;
    }
    return outputs;
}

static bool check_audience(const struct session *session, const triggered_cue *one, failure *why) {
    bool is_listed = false, is_there = find_outputs(one, NULL);
    for (int i = 0; i < listed_count(session); i++) {
        const bool has_part = find_outputs(one, &exhibit_of(session)->setup->speakers[i]);
        is_listed |= has_part;
        is_there |= has_part && exhibit_of(session)->places[i].holder;
    }
    if (*one->group)
        return is_listed ||
               FAIL_AS(why, "unknown_group", "%s has no group called \"%s\"", session_name(session), one->group);
    return is_there || FAIL_AS(why, "no_positions", "no speaker that has joined %s has a position on the floor plan",
                               session_name(session));
}

/* Its times count from 0. */
static bool make_cue(struct session *session, cue_request request, frame_time now, triggered_cue *made, failure *why) {
    const repertoire known = repertoire_of(session, now);
    const song *bank = repertoire_find_cue(&known, request.name, &made->sound.index, why);
    const bool has_points = json_object_get(request.place, "position") || json_object_get(request.place, "path");
    if (!bank) return false;
    if (has_points + !!request.group + request.is_everywhere > 1)
        return FAIL(why, "a cue plays everywhere, on a group or at a place, and not in two of those ways");
    config_place place = moves_find_place(session, request.name, now);
    if (has_points || request.group || request.is_everywhere) place = (config_place){.style = place.style};
    if (!config_read_place(request.place, &place, why)) return false;
    const bool is_engine = bank == built_in_cues() && !made->sound.index;
    const frame_time frames = bank->shape.arrangements[made->sound.index].frames;
    if (place.seconds == 0) place.seconds = is_engine ? ENGINE_S : (double)frames / SONG_RATE;
    made->sound.end_frame = is_engine ? llround(place.seconds * SONG_RATE) + 1 : frames; /* which fades it out */
    made->sound.path = config_path(&place, false);
    made->sound.outputs = UINT64_MAX;
    made->bank_id = bank->id;
    made->triggered_at = now;
    if (has_points) made->aim = hash_of(place.points, place.count * sizeof *place.points);
    text_copy_name(made->name, sizeof made->name, request.name);
    if (request.group) text_copy_name(made->group, sizeof made->group, request.group);
    return check_audience(session, made, why);
}

static bool is_same_cue(const triggered_cue *a, const triggered_cue *b) {
    return strcasecmp(a->name, b->name) == 0 && strcasecmp(a->group, b->group) == 0 && hash_equal(&a->aim, &b->aim);
}

static frame_time find_start(struct session *session, const triggered_cue *one, cue_timing timing, frame_time now) {
    frame_time frame = triggered_soonest_frame(session, find_outputs(one, NULL), now);
    if (hash_equal(&one->bank_id, &built_in_cues()->id) && !repertoire_has_built_in_cues(exhibit_of(session)))
        frame += FETCHING;
    if (timing == CUE_NOW) return frame;
    const timeline line = transport_forecast(session, NULL);
    return timeline_find_point(&line, timing == CUE_ON_BAR ? SWITCH_ON_BAR : SWITCH_ON_BEAT, frame);
}

frame_time cues_play(struct session *session, cue_request request, frame_time now, bool *is_ignored, failure *why) {
    triggered_cue made = {0};
    if (!make_cue(session, request, now, &made, why)) return REQUEST_REFUSED;
    triggered *self = triggered_begin(session, now, why);
    if (!self) return REQUEST_REFUSED;
    const frame_time frame = find_start(session, &made, request.timing, now);
    const bool lasts = made.sound.end_frame > OUTLASTING;
    triggered_cue *before = NULL;
    for (triggered_cue *one = self->cues; one < self->cues + self->cue_count; one++)
        if (is_same_cue(one, &made)) before = one;
    *is_ignored = before && (request.timing == CUE_NOW
                                 ? now < before->triggered_at + CHATTER &&
                                       frame < MAX(before->sound.end_frame, before->sound.start_frame + CHATTER)
                                 : frame <= before->sound.start_frame);
    if (*is_ignored) {
        before->triggered_at = now;
        return before->sound.start_frame;
    }
    if (self->cue_count == OVERLAYS_MAX_CUES) {
        failure_set_as(why, "too_many_effects", "%d cues are playing already, which is the limit", OVERLAYS_MAX_CUES);
        return REQUEST_REFUSED;
    }
    if (before) triggered_cut_cue(before, frame);
    made.sound.start_frame = made.sound.path.start_frame = frame;
    made.sound.end_frame += frame;
    self->cues[self->cue_count++] = made;
    const bool is_built_in = hash_equal(&made.bank_id, &built_in_cues()->id),
               is_first = is_built_in && !repertoire_has_built_in_cues(exhibit_of(session));
    exhibit_of(session)->uses_built_in_cues |= is_built_in;
    triggered_report(session, is_first || find_outputs(&made, NULL), lasts, now);
    return frame;
}

void cues_stop(struct session *session, frame_time now) {
    triggered *self = triggered_find(session, now);
    if (!self || !self->cue_count) return;
    const frame_time frame = triggered_soonest_frame(session, true, now);
    for (int i = 0; i < self->cue_count; i++) triggered_cut_cue(&self->cues[i], frame);
    triggered_report(session, true, true, now);
}

json_t *cues_describe(const speaker *self, frame_time now) {
    const triggered *over = triggered_find(self->session, now);
    json_t *cues = NULL;
    for (int i = 0; over && i < over->cue_count; i++) {
        cue share = over->cues[i].sound;
        if (!(share.outputs = find_outputs(&over->cues[i], listed_entry(self)))) continue;
        if (!cues) cues = json_array();
        json_array_append_new(cues, wire_cue(&share, &over->cues[i].bank_id));
    }
    return cues;
}
