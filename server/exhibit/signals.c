#include "server/exhibit/signals.h"

#include "server/exhibit/config_file.h"
#include "server/exhibit/groups.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/session/roster.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"

/* So that a console that is closed in mid-test does not leave the room silent. */
static const frame_time LONGEST_TEST = SECONDS(5);
/* Speakers fetch the sounds only once there is a use for them, since they take 4 MB. */
static const frame_time FETCHING = SECONDS(1.5);

frame_time signals_test(speaker *target, test_signal signal, int output, frame_time now) {
    struct session *session = target->session;
    exhibit *self = exhibit_of(session);
    speaker *before = roster_find(session, &self->test.identity);
    if (!self->test.until) session_report(session, SESSION_ADVANCED, NULL, now);
    if (before) session_report(session, SPEAKER_STATE, before, now);
    session_report(session, SPEAKER_STATE, target, now);
    self->test.start = opening_wake(session, now);
    self->test.until = now + LONGEST_TEST + self->test.start - transport_earliest_frame(session, now);
    self->test.identity = target->identity;
    self->test.output = output;
    self->test.signal = signal;
    return self->test.start;
}

void signals_end_test(struct session *session, frame_time now) {
    if (exhibit_of(session)->test.until) session_report(session, SESSION_ADVANCED, NULL, now);
    exhibit_of(session)->test.until = 0;
}

static bool uses_effects(const exhibit *self) { return self->cues_made || config_file_current()->osc.port; }

static bool has_position(const config_speaker *entry) {
    for (int i = 0; entry && i < entry->output_count; i++)
        if (entry->outputs[i].has_position) return true;
    return false;
}

static void forget_cues(exhibit *self, bool only_silent, frame_time now) {
    int count = 0;
    for (const cue *one = self->cues; one < self->cues + self->cue_count; one++)
        if ((only_silent ? cue_end_frame(one) + LOOK_BACK_FRAMES : one->start_frame + one->frames) > now)
            self->cues[count++] = *one;
    self->cue_count = count;
}

bool signals_play_effect(struct session *session, cue *effect, frame_time now, failure *why) {
    exhibit *self = exhibit_of(session);
    bool any_placed = false;
    for (int i = 0; i < listed_count(session); i++) {
        speaker *holder = self->places[i].holder;
        any_placed |= holder && !holder->is_phone && has_position(&self->setup->speakers[i]);
        if (holder) session_report(session, SPEAKER_STATE, holder, now);
    }
    if (!any_placed)
        return FAIL_AS(why, "no_positions",
                       "no board that has joined %s has a position on the floor plan, and phones play no effects",
                       session_name(session));
    if (self->cue_count == CUES_MAX) forget_cues(self, false, now);
    if (self->cue_count == CUES_MAX)
        return FAIL_AS(why, "too_many_effects", "%d effects are playing already, which is the limit", CUES_MAX);
    effect->start_frame = opening_wake(session, now) + (uses_effects(self) ? 0 : FETCHING);
    /* Speakers outlast the server, and must not take a new cue for one that they have played. */
    effect->id = 1 + (int)((sessions_epoch() + (uint32_t)self->cues_made++) % (1U << 30));
    self->cues[self->cue_count++] = *effect;
    return true;
}

void signals_tick(struct session *session, frame_time now) {
    if (now > exhibit_of(session)->test.until) signals_end_test(session, now);
    forget_cues(exhibit_of(session), true, now);
}

static json_t *describe_cues(const exhibit *self, const speaker *reader) {
    json_t *listeners = json_array(), *own = json_array(), *cues = self->cue_count ? json_array() : NULL;
    for (int i = 0; i < self->setup->speaker_count; i++) {
        const config_speaker *entry = &self->setup->speakers[i];
        const speaker *holder = self->places[i].holder;
        for (const config_output *output = entry->outputs; output < entry->outputs + entry->output_count; output++) {
            const bool listens = output->has_position && holder && !holder->is_phone;
            if (holder == reader)
                json_array_append_new(own,
                                      listens ? json_integer((json_int_t)json_array_size(listeners)) : json_null());
            if (listens) json_array_append_new(listeners, wire_point(output->position));
        }
    }
    for (int i = 0; i < self->cue_count; i++) json_array_append_new(cues, wire_cue(&self->cues[i]));
    return json_pack("{so so so*}", "listeners", listeners, "own", own, "cues", cues);
}

static void add_pins(json_t *pins, const config_speaker *entry, const song *packed) {
    if (!packed || json_object_size(pins) == ROUTING_MAX_SONGS || json_object_get(pins, packed->id.text)) return;
    json_t *by_output = json_array();
    for (int i = 0; i < entry->output_count; i++)
        json_array_append_new(by_output, wire_layers(config_layers(entry->outputs[i].layers, packed)));
    json_object_set_new(pins, packed->id.text, by_output);
}

static void describe_listed(const speaker *self, const timeline *line, int only_output, json_t *own_part) {
    const config_speaker *entry = listed_entry(self);
    json_t *outputs = json_array(), *pins = json_object();
    for (int i = 0; i < entry->output_count; i++) {
        output_route route = entry->outputs[i].route;
        route.gain *= groups_gain(self->session, &entry->outputs[i]);
        if (only_output && only_output != i + 1) route.gain = 0;
        json_array_append_new(outputs, wire_output(route));
        if (entry->outputs[i].keeps_awake) json_object_set_new(json_array_get(outputs, i), "keep_awake", json_true());
    }
    for (int i = line->count - 1; i >= 0; i--) add_pins(pins, entry, song_of_entry(&line->entries[i]));
    add_pins(pins, entry, song_supply_coming(self->session));
    const bool has_cues = !self->is_phone && has_position(entry) && uses_effects(exhibit_of(self->session));
    json_object_update_new(own_part, json_pack("{so so so*}", "outputs", outputs, "pins", pins, "room",
                                               has_cues ? describe_cues(exhibit_of(self->session), self) : NULL));
}

void signals_describe(const speaker *self, const timeline *line, json_t *own_part) {
    const exhibit *show = exhibit_of(self->session);
    const bool is_tested = show->test.until && hash_equal(&show->test.identity, &self->identity);
    const test_signal signal = show->test.signal;
    if ((show->test.until && (!is_tested || signal != TEST_MUSIC)) ||
        (roster_mode(self->session) == SEATS_PINNED && !self->listed))
        json_object_set_new(own_part, "muted", json_true());
    if (is_tested && signal != TEST_MUSIC)
        json_object_set_new(own_part, signal == TEST_SWEEP ? "sweep" : "identify", json_integer(show->test.start));
    if (self->listed) describe_listed(self, line, is_tested ? show->test.output : 0, own_part);
}
