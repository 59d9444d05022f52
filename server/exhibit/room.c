#include "server/exhibit/room.h"

#include "server/exhibit/config_file.h"
#include "server/exhibit/listing.h"
#include "server/server_clock.h"
#include "server/speaker_socket.h"

/* So that a console that is closed in mid-test does not leave the room silent. */
static const double HUSH_S = 5;
/* Speakers fetch the sounds only once there is a use for them, since they take 4 MB. */
enum { FETCHING_FRAMES = SONG_RATE * 3 / 2 };

static void tell_all(session *group) {
    for (int i = 0; i < group->seat_count; i++) speaker_socket_notify(group->seated[i]);
}

int64_t room_test(speaker *target, test_signal signal, int output) {
    session *group = target->session;
    speaker *before = speaker_find(&group->sounds.test.identity);
    if (group->sounds.test.until_s == 0) tell_all(group);
    if (before) speaker_socket_notify(before);
    speaker_socket_notify(target);
    group->sounds.test.until_s = server_clock_s() + HUSH_S;
    group->sounds.test.identity = target->identity;
    group->sounds.test.output = output;
    group->sounds.test.signal = signal;
    return group->sounds.test.frame = session_earliest_frame(group);
}

void room_end_test(session *group) {
    if (group->sounds.test.until_s > 0) tell_all(group);
    group->sounds.test.until_s = 0;
}

static bool uses_effects(const session *group) { return group->sounds.cues_made || config_file_current()->osc.port; }

static bool has_position(const config_speaker *entry) {
    for (int i = 0; entry && i < entry->output_count; i++)
        if (entry->outputs[i].has_position) return true;
    return false;
}

static void forget_cues(room_sounds *sounds, bool only_silent) {
    int kept = 0;
    for (const cue *one = sounds->cues; one < sounds->cues + sounds->cue_count; one++)
        if ((only_silent ? cue_end_frame(one) : one->start_frame + one->frames) + LOOK_BACK_FRAMES * only_silent >
            server_clock_frame())
            sounds->cues[kept++] = *one;
    sounds->cue_count = kept;
}

bool room_play(session *group, cue *effect, failure *why) {
    room_sounds *sounds = &group->sounds;
    bool any_placed = false;
    for (int i = 0; i < listing_count(group); i++) {
        any_placed |= has_position(&group->setup->speakers[i]);
        if (group->listings[i].holder) speaker_socket_notify(group->listings[i].holder);
    }
    if (!any_placed) return FAIL(why, "no speaker of %s has a position; place them on the floor plan", group->name);
    if (sounds->cue_count == CUES_MAX) forget_cues(sounds, false);
    if (sounds->cue_count == CUES_MAX) return FAIL(why, "%d effects are playing already, which is the limit", CUES_MAX);
    effect->start_frame = session_earliest_frame(group) + (uses_effects(group) ? 0 : FETCHING_FRAMES);
    /* Speakers outlast the server, and must not take a new cue for one that they have played. */
    effect->id = 1 + (int)((server_clock_epoch() + (uint32_t)sounds->cues_made++) % (1U << 30));
    sounds->cues[sounds->cue_count++] = *effect;
    return true;
}

void room_tick(session *group) {
    if (server_clock_s() > group->sounds.test.until_s) room_end_test(group);
    forget_cues(&group->sounds, true);
}

static json_t *describe_cues(const speaker *self) {
    const session *group = self->session;
    json_t *listeners = json_array(), *own = json_array(), *cues = json_array();
    for (int i = 0; i < group->setup->speaker_count; i++) {
        const config_speaker *entry = &group->setup->speakers[i];
        const speaker *holder = group->listings[i].holder;
        for (const config_output *output = entry->outputs; output < entry->outputs + entry->output_count; output++) {
            const bool listens = output->has_position && holder && !holder->is_phone;
            if (holder == self)
                json_array_append_new(own,
                                      listens ? json_integer((json_int_t)json_array_size(listeners)) : json_null());
            if (listens) json_array_append_new(listeners, wire_point(output->position));
        }
    }
    for (int i = 0; i < group->sounds.cue_count; i++) json_array_append_new(cues, wire_cue(&group->sounds.cues[i]));
    json_t *room = json_pack("{so so so}", "listeners", listeners, "own", own, "cues", cues);
    if (!group->sounds.cue_count) json_object_del(room, "cues");
    return room;
}

static void add_pins(json_t *pins, const config_speaker *entry, const song *packed) {
    if (!packed || json_object_size(pins) == ROUTING_MAX_SONGS || json_object_get(pins, packed->id.text)) return;
    json_t *by_output = json_array();
    for (int i = 0; i < entry->output_count; i++)
        json_array_append_new(by_output, wire_layers(config_layers(entry->outputs[i].layers, packed)));
    json_object_set_new(pins, packed->id.text, by_output);
}

static void describe_listed(const speaker *self, const timeline *plan, int only_output, json_t *own_part) {
    const config_speaker *entry = listing_of(self);
    json_t *outputs = json_array(), *pins = json_object();
    for (int i = 0; i < entry->output_count; i++) {
        output_route route = entry->outputs[i].route;
        if (only_output && only_output != i + 1) route.gain = 0;
        json_array_append_new(outputs, wire_output(route));
    }
    for (int i = plan->count - 1; i >= 0; i--) add_pins(pins, entry, song_of_entry(&plan->entries[i]));
    add_pins(pins, entry, self->session->coming);
    const bool has_cues = !self->is_phone && has_position(entry) && uses_effects(self->session);
    json_object_update_new(own_part, json_pack("{so so so*}", "outputs", outputs, "pins", pins, "room",
                                               has_cues ? describe_cues(self) : NULL));
}

void room_describe(const speaker *self, const timeline *plan, json_t *own_part) {
    const session *group = self->session;
    const bool testing = group->sounds.test.until_s > 0;
    const bool is_tested = testing && hash_equal(&group->sounds.test.identity, &self->identity);
    const test_signal signal = group->sounds.test.signal;
    if ((testing && (!is_tested || signal != TEST_MUSIC)) || (group->mode == SEATS_PINNED && !self->listed))
        json_object_set_new(own_part, "muted", json_true());
    if (is_tested && signal != TEST_MUSIC)
        json_object_set_new(own_part, signal == TEST_SWEEP ? "sweep" : "identify",
                            json_integer(group->sounds.test.frame));
    if (self->listed) describe_listed(self, plan, is_tested ? group->sounds.test.output : 0, own_part);
}
