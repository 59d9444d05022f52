#include "server/session/position_recovery.h"

#include <stdlib.h>

#include "os/memory.h"
#include "server/session/transport_private.h"

/* A speaker tries to reconnect every second or so, and then learns the clock within three. */
static const frame_time RETURNING = SECONDS(2), LEARNING = SECONDS(4), LONGEST_WAIT = SECONDS(30);
/* A board on the server's own machine is back before the network is, and so before those that played on. */
static const frame_time NETWORK_BOOT = SECONDS(300);
enum { AGREEING_FRAMES = SONG_RATE / 50, CLOCK_SLACK_FRAMES = SONG_RATE };

static void await(transport *music, frame_time now) {
    music->state = TRANSPORT_RECOVERING;
    music->recovery.since = now;
    music->recovery.first_return = music->recovery.deadline = music->recovery.given_up_until = 0;
}

void position_recovery_begin(struct session *self, frame_time saved_at, frame_time now) {
    self->music.recovery.saved_at = saved_at;
    self->music.recovery.given_up_until = 0;
    if (self->seat_count && transport_runs(&self->music))
        await(&self->music, now);
    else
        transport_start_afresh(&self->music);
}

static bool has_position(const speaker *seated, const transport_position *at) {
    return seated->witness_epoch && (seated->witness_epoch == at->epoch || seated->witness_epoch == at->earlier_epoch);
}

static frame_time shift_of(const speaker *witness) {
    const transport_position *at = &witness->session->music.at;
    return witness->report.shift - (witness->witness_epoch == at->epoch ? 0 : at->earlier_shift);
}

void position_recovery_greet(speaker *joiner, bool had_seat, uint32_t playing_epoch, frame_time now) {
    struct session *self = joiner->session;
    transport *music = &self->music;
    const bool is_trusted =
        had_seat || joiner->listed || json_object_get(music->recovery.witnesses, joiner->identity.text);
    joiner->witness_epoch = is_trusted ? playing_epoch : 0;
    if (now < music->recovery.given_up_until && has_position(joiner, &music->recovery.given_up)) {
        music->at = music->recovery.given_up;
        await(music, now);
        session_report(self, SESSION_CHANGED, NULL, now);
    }
    if (music->state != TRANSPORT_RECOVERING) return;
    /* The wait begins with the first speaker, since until then the network may not have been up. */
    if (!music->recovery.first_return) music->recovery.first_return = now;
    if (has_position(joiner, &music->at) && now < music->recovery.first_return + LONGEST_WAIT)
        music->recovery.deadline = now + LEARNING;
}

static bool is_witness(const speaker *seated, frame_time now) {
    const transport *music = &seated->session->music;
    timeline_entry moved = music->at.line.entries[0];
    moved.start_frame += shift_of(seated);
    moved.grid_frame += shift_of(seated);
    /* No honest shift puts the earlier epoch in the future. */
    return seated->report.has_shift && has_position(seated, &music->at) && timeline_entry_is_valid(&moved) &&
           music->recovery.saved_at + shift_of(seated) <= now + CLOCK_SLACK_FRAMES;
}

static int by_shift(const void *a, const void *b) {
    const frame_time first = shift_of(*(speaker *const *)a), second = shift_of(*(speaker *const *)b);
    return (first > second) - (first < second);
}

/* The witness with the median shift, or NULL. Once a listed speaker has brought one, the guests have no say. */
static const speaker *find_median(const struct session *self, frame_time now, bool *most_agree) {
    speaker **witnesses = memory_new(self->seat_count, sizeof(speaker *));
    bool only_listed = false;
    int count = 0, agreeing = 0;
    for (int i = 0; i < self->seat_count; i++)
        only_listed |= self->seated[i]->listed && is_witness(self->seated[i], now);
    for (int i = 0; i < self->seat_count; i++)
        if ((self->seated[i]->listed || !only_listed) && is_witness(self->seated[i], now))
            witnesses[count++] = self->seated[i];
    qsort(witnesses, count, sizeof(speaker *), by_shift);
    const speaker *median = witnesses[count / 2];
    if (count && witnesses[(count - 1) / 2]->seat < median->seat) median = witnesses[(count - 1) / 2];
    for (int i = 0; i < count; i++) agreeing += llabs(shift_of(witnesses[i]) - shift_of(median)) <= AGREEING_FRAMES;
    *most_agree = 2 * agreeing > (only_listed ? self->listed_count : self->seat_count);
    free(witnesses);
    return median;
}

static void take_position(struct session *self, const speaker *witness, frame_time now) {
    transport_position *at = &self->music.at;
    const frame_time shift = shift_of(witness);
    at->earlier_epoch = witness->witness_epoch;
    at->earlier_shift = witness->report.shift;
    timeline_shift(&at->line, shift);
    if (at->list.next_frame) at->list.next_frame += shift;
    at->epoch = current_epoch;
    self->music.state = TRANSPORT_PLAYING;
    transport_commit(self, now, now);
    transport_end_diversion(self, now);
    session_notice(self, now, "took the song position back from the speakers");
}

/* Those that are there and have no position. One that has not been heard since it promised one may be cut off again. */
static int count_waiting(const struct session *self) {
    int count = 0;
    for (speaker *const *seated = self->seated; seated < self->seated + self->seat_count; seated++)
        count += !(*seated)->away &&
                 (!has_position(*seated, &self->music.at) || (*seated)->heard_at >= self->music.recovery.deadline);
    return count;
}

static void give_up(struct session *self, frame_time now) {
    transport *music = &self->music;
    json_decref(music->recovery.witnesses);
    music->recovery.witnesses = json_object();
    /* Too few have been heard from to know that the rest are not playing. */
    if (2 * count_waiting(self) <= self->seat_count) {
        music->recovery.given_up = music->at;
        music->recovery.given_up_until = now + NETWORK_BOOT;
        for (int i = 0; i < self->seat_count; i++)
            json_object_set_new(music->recovery.witnesses, self->seated[i]->identity.text, json_true());
    }
    transport_start_afresh(music);
}

void position_recovery_tick(struct session *self, frame_time now) {
    transport *music = &self->music;
    if (now >= music->recovery.given_up_until) music->recovery.given_up_until = 0;
    if (!self->present_count) music->recovery.first_return = 0;
    if (music->state != TRANSPORT_RECOVERING || music->awaited || !self->present_count) return;
    const bool is_over = now >= music->recovery.deadline &&
                         (self->present_count == self->seat_count || now >= music->recovery.first_return + RETURNING);
    bool most_agree;
    const speaker *median = find_median(self, now, &most_agree);
    if (median ? !is_over && !most_agree : !is_over || !count_waiting(self)) return;
    if (median)
        take_position(self, median, now);
    else
        give_up(self, now);
    session_report(self, SESSION_CHANGED, NULL, now);
}
