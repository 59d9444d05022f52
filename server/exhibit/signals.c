#include "server/exhibit/signals.h"

#include "server/exhibit/groups.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/session/roster.h"
#include "server/session/transport.h"

/* So that a console that is closed in mid-test does not leave the room silent. */
static const frame_time LONGEST_TEST = SECONDS(5);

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

void signals_tick(struct session *session, frame_time now) {
    if (now > exhibit_of(session)->test.until) signals_end_test(session, now);
}

static void describe_listed(const speaker *self, const song_set *songs, int only_output, json_t *own_part) {
    const config_speaker *entry = listed_entry(self);
    float gains[ROUTING_MAX_OUTPUTS];
    for (int i = 0; i < entry->output_count; i++)
        gains[i] = only_output && only_output != i + 1 ? 0 : groups_gain(self->session, &entry->outputs[i]);
    json_object_update_new(own_part, config_describe_outputs(entry, gains, songs));
}

void signals_describe(const speaker *self, const song_set *songs, json_t *own_part) {
    const exhibit *show = exhibit_of(self->session);
    const bool is_tested = show->test.until && hash_equal(&show->test.identity, &self->identity);
    const test_signal signal = show->test.signal;
    if ((show->test.until && (!is_tested || signal != TEST_MUSIC)) ||
        (roster_mode(self->session) == SEATS_PINNED && !self->listed))
        json_object_set_new(own_part, "muted", json_true());
    if (is_tested && signal != TEST_MUSIC)
        json_object_set_new(own_part, signal == TEST_SWEEP ? "sweep" : "identify", json_integer(show->test.start));
    if (self->listed) describe_listed(self, songs, is_tested ? show->test.output : 0, own_part);
}
