#include "server/carry.h"

#include <stdlib.h>

#include "os/log.h"
#include "os/memory.h"
#include "server/exhibit/config.h"
#include "server/library.h"
#include "server/server_clock.h"

/* A speaker tries to reconnect every second or so, and then learns the clock within three. */
static const double RETURN_S = 2, LEARNING_S = 4, LONGEST_WAIT_S = 30;
/* For the network to come up after a reboot, or the boards after a power cut. */
static const double FIRST_RETURN_S = 300;

enum { AGREEING_FRAMES = SONG_RATE / 50, CLOCK_SLACK_FRAMES = SONG_RATE };

static double started_s;

void carry_await(session *self, uint32_t epoch) {
    started_s = server_clock_s();
    self->plan_epoch = epoch;
    self->carry_began_s = self->carry_deadline_s = 0;
    if (!self->seat_count || !session_is_running(self)) session_start_afresh(self);
}

/* The wait begins with the first speaker, since until then the network may not have been up. */
static void begin(session *self) {
    if (self->carry_began_s == 0) self->carry_began_s = server_clock_s();
}

bool carry_holds_seats(const session *self) {
    return !session_is_current(self) && self->carry_began_s == 0 && server_clock_s() < started_s + FIRST_RETURN_S;
}

void carry_expect(session *self, uint32_t epoch) {
    begin(self);
    if (epoch == self->plan_epoch && server_clock_s() < self->carry_began_s + LONGEST_WAIT_S)
        self->carry_deadline_s = server_clock_s() + LEARNING_S;
}

bool carry_reopen(const speaker *latecomer, uint32_t epoch) {
    session *self = latecomer->session;
    if (!latecomer->listed || !epoch) return false;
    if (epoch == self->given_up.epoch && self->given_up.library_revision == library_revision() &&
        session_is_running(self) && server_clock_s() < started_s + FIRST_RETURN_S) {
        const playlist *was = &self->given_up.list;
        const bool same_list = was->count == self->list.count && playlist_next_song(&self->list);
        self->plan = self->given_up.plan;
        self->plan_epoch = epoch;
        self->list.next = same_list ? was->next : 0;
        self->list.next_frame = same_list ? was->next_frame : 0;
        self->list.known_frame = was->known_frame;
        self->carry_began_s = self->given_up.epoch = 0;
        session_changed(self);
    }
    if (epoch == self->plan_epoch) carry_expect(self, epoch);
    return epoch == self->plan_epoch;
}

/* Too few have been heard from to know that the rest are not playing. */
static void note_given_up(session *self) {
    self->given_up.epoch = self->plan_epoch;
    self->given_up.plan = self->plan;
    self->given_up.list = self->list;
    self->given_up.library_revision = library_revision();
}

void carry_offer(speaker *witness, uint32_t epoch, int64_t shift_frames) {
    const session *self = witness->session;
    if (session_is_current(self) || epoch != self->plan_epoch) return;
    const int64_t now_frame = server_clock_frame();
    timeline moved = self->plan;
    timeline_shift(&moved, shift_frames);
    /* No honest shift puts the last run in the future. */
    if (self->saved_frame + shift_frames > now_frame + CLOCK_SLACK_FRAMES || moved.entries[0].start_frame > now_frame ||
        !timeline_entry_is_valid(&moved.entries[0]))
        return;
    witness->has_shift = true;
    witness->shift_frames = shift_frames;
}

static int by_shift(const void *a, const void *b) {
    const int64_t first = (*(speaker *const *)a)->shift_frames, second = (*(speaker *const *)b)->shift_frames;
    return (first > second) - (first < second);
}

/* The witness with the middle shift, or NULL. Once a listed speaker has brought one, the guests have no say. */
static const speaker *find_middle(const session *self, bool *most_agree) {
    speaker **witnesses = memory_new(self->seat_count, sizeof(speaker *));
    bool only_listed = false;
    int count = 0, agreeing = 0;
    for (int i = 0; i < self->seat_count; i++) only_listed |= self->seated[i]->has_shift && self->seated[i]->listed;
    for (int i = 0; i < self->seat_count; i++)
        if (self->seated[i]->has_shift && (self->seated[i]->listed || !only_listed))
            witnesses[count++] = self->seated[i];
    qsort(witnesses, count, sizeof(speaker *), by_shift);
    const speaker *middle = witnesses[count / 2];
    if (count && witnesses[(count - 1) / 2]->seat < middle->seat) middle = witnesses[(count - 1) / 2];
    for (int i = 0; i < count; i++)
        agreeing += llabs(witnesses[i]->shift_frames - middle->shift_frames) <= AGREEING_FRAMES;
    *most_agree = 2 * agreeing > (only_listed ? self->setup->speaker_count : self->seat_count);
    free(witnesses);
    return middle;
}

static void take_position(session *self, int64_t shift_frames) {
    timeline_shift(&self->plan, shift_frames);
    if (self->list.next_frame) self->list.next_frame += shift_frames;
    self->list.known_frame += shift_frames;
    self->plan_epoch = server_clock_epoch();
    session_changed(self);
    log_line("%s: took the song position back from the speakers", self->name);
}

void carry_tick(session *self) {
    if (session_is_current(self)) return;
    int present = 0;
    for (int i = 0; i < self->seat_count; i++) present += !self->seated[i]->away;
    if (!present) return;
    begin(self);
    const double now_s = server_clock_s();
    const bool is_over =
        now_s >= self->carry_deadline_s && (present == self->seat_count || now_s >= self->carry_began_s + RETURN_S);
    bool most_agree;
    const speaker *middle = find_middle(self, &most_agree);
    if (middle && (most_agree || is_over)) {
        take_position(self, middle->shift_frames);
    } else if (is_over) {
        if (2 * present <= self->seat_count) note_given_up(self);
        session_start_afresh(self);
    }
}
