#include "server/race/race.h"

#include <stdlib.h>
#include <string.h>

#include "os/log.h"
#include "os/memory.h"
#include "server/race/next_heat.h"
#include "server/race/race_music.h"
#include "server/race/running_heat.h"
#include "server/session/transport.h"

/* For phones to load the game, for others to agree to a rematch, and for an exhibit to show its podium. */
static const frame_time LINING_UP = SECONDS(4), REMATCH = SECONDS(8), REPEAT = SECONDS(12);
/* Every screen draws a new track afresh, and any guest can cause one by turning a phone. */
static const rate_limit NEW_TRACK_LIMIT = {.burst = 16, .per_s = 0.5};

static void (*report)(race *self, race_event event, frame_time now);

void races_start(void (*listener)(race *self, race_event event, frame_time now), uint32_t seed) {
    report = listener;
    srand48(seed);
}

race *race_of(struct session *session) {
    if (*session_race(session)) return *session_race(session);
    race *self = *session_race(session) = memory_new(1, sizeof *self);
    self->session = session;
    self->settings = (race_settings){.difficulty = RACE_NORMAL, .cars = 4};
    /* A client that outlasts the server must not take a new heat for the one that it has. */
    self->setup.number = (int32_t)(lrand48() % (1 << 20));
    next_heat_lay(self, true);
    return self;
}

void race_free(struct session *session, frame_time now) {
    if (*session_race(session)) report(*session_race(session), RACE_FREED, now);
    free(*session_race(session));
}

race *race_if_open(const struct session *session) {
    race *self = *session_race(session);
    return self && self->setup.phase != RACE_OFF ? self : NULL;
}

void race_publish(race *self, frame_time now) {
    next_heat_tidy(self);
    if (self->setup.phase <= RACE_LOBBY) next_heat_lay(self, false);
    next_heat_place_speakers(self);
    self->changed = false;
    report(self, RACE_PUBLISHED, now);
    self->told = self->next;
}

void race_wait_for_start(race *self, frame_time now) {
    const bool is_between_heats = self->setup.phase == RACE_LOBBY || self->setup.phase == RACE_PODIUM;
    self->is_lining_up = false;
    self->starts_at = self->settings.repeat && is_between_heats ? now + REPEAT : 0;
}

static void enter(race *self, race_phase phase, frame_time now) {
    self->setup.phase = phase;
    self->ready.count = 0;
    race_wait_for_start(self, now);
    race_publish(self, now);
}

static void lay_next_heat(race *self) { next_heat_lay(self, self->setup.phase != RACE_LOBBY); }

static void count_down(race *self, frame_time now) {
    lay_next_heat(self);
    race_music_count_in(self->session, &self->setup, now);
    running_heat_begin(self, now);
    if (!session_is_room(self->session))
        log_line("%s: a race of %d cars and %d laps is starting", session_name(self->session), self->setup.rules.cars,
                 self->setup.rules.laps);
    enter(self, RACE_COUNTDOWN, now);
}

static void run_heat(race *self, frame_time now) {
    const race_phase reached = running_heat_advance(self, now);
    if (reached > (race_phase)self->setup.phase) {
        if (reached == RACE_LAST_LAP) race_music_follow(self->session, SONG_RACE_LAST_LAP, now);
        if (reached == RACE_PODIUM) race_music_follow(self->session, SONG_RACE_PODIUM, now);
        if (reached == RACE_PODIUM) running_heat_award_points(self, now);
        enter(self, reached, now);
    }
    report(self, RACE_STEPPED, now);
}

static void tick(race *self, frame_time now) {
    if (race_phase_is_live((race_phase)self->setup.phase)) run_heat(self, now);
    if (self->starts_at > 0 && now >= self->starts_at) count_down(self, now);
    self->changed |= next_heat_tidy(self);
    self->changed |= next_heat_place_speakers(self);
    if (!self->changed || (self->setup.phase == RACE_LOBBY &&
                           !allowance_has_room(&self->new_tracks, NEW_TRACK_LIMIT, (double)now / SONG_RATE)))
        return;
    const int32_t number = self->setup.number;
    race_publish(self, now);
    self->new_tracks.used += self->setup.number != number;
}

bool races_tick(frame_time now) {
    bool any_is_open = false;
    for (int i = 0; i < session_count_all(); i++) {
        race *open = race_if_open(session_at(i));
        if (open) tick(open, now);
        any_is_open |= open != NULL;
    }
    return any_is_open;
}

static void line_up(race *self, const speaker *phone) {
    if (phone->is_phone && member_list_add(&self->next.screens, &phone->identity, RACE_MAX_CARS))
        lineup_ask_for_lane(&self->next, &phone->identity);
}

void race_open(race *self, frame_time now) {
    struct session *session = self->session;
    const bool was_off = self->setup.phase == RACE_OFF;
    if (was_off) {
        next_heat_tidy(self);
        self->absent.left.count = 0;
        for (int i = 0; i < roster_count(session) && self->next.screens.count < RACE_MAX_CARS; i++) {
            roster_at(session, i)->missed_line_up = roster_at(session, i)->away;
            if (!roster_at(session, i)->away) line_up(self, roster_at(session, i));
        }
    }
    lay_next_heat(self);
    race_music_follow(session, SONG_RACE_LOBBY, now);
    enter(self, RACE_LOBBY, now);
    if (was_off) session_report(session, SESSION_ADVANCED, NULL, now);
}

void races_abort_heats(frame_time now) {
    for (int i = 0; i < session_count_all(); i++)
        if (race_if_open(session_at(i))) race_open(race_of(session_at(i)), now);
}

void race_start(race *self, frame_time now) {
    const bool was_off = self->setup.phase == RACE_OFF;
    if (self->is_lining_up) return;
    if (was_off) race_open(self, now);
    if (was_off && self->next.screens.count) {
        self->starts_at = now + LINING_UP;
        self->is_lining_up = true;
        race_publish(self, now);
    } else {
        count_down(self, now);
    }
}

void race_close(race *self, frame_time now) {
    if (self->setup.phase == RACE_OFF) return;
    transport_end_diversion(self->session, now);
    enter(self, RACE_OFF, now);
    session_report(self->session, SESSION_ADVANCED, NULL, now);
}

bool race_concerns(const race *self, const hash *identity) {
    return lineup_has(&self->current, identity) || lineup_has(&self->next, identity);
}

void race_follow_name(const speaker *member, frame_time now) {
    race *self = member->session ? *session_race(member->session) : NULL;
    if (!self) return;
    const int lane = member_list_find(&self->current.drivers, &member->identity);
    if (lane >= 0) memcpy(self->lanes[lane].name, member->name, sizeof member->name);
    self->changed |= leaderboard_rename(&self->board, &member->identity, member->name);
    self->changed |= race_concerns(self, &member->identity);
    if (self->changed && self->setup.phase == RACE_OFF) race_publish(self, now); /* it has no ticks */
}

void race_welcome(speaker *newcomer, bool had_seat) {
    race *self = *session_race(newcomer->session);
    if (!self) return;
    const bool is_known = absentees_take_back(&self->absent, &self->next, &newcomer->identity);
    if (self->setup.phase == RACE_LOBBY && (newcomer->missed_line_up || (!had_seat && !is_known)))
        line_up(self, newcomer);
    newcomer->missed_line_up = false;
    self->changed |= race_concerns(self, &newcomer->identity);
}

void race_want_rematch(race *self, const hash *driver, frame_time now) {
    if (self->setup.phase != RACE_PODIUM || !race_concerns(self, driver) || !lineup_ask_for_lane(&self->next, driver))
        return;
    self->changed = true;
    next_heat_tidy(self);
    if (member_list_find(&self->next.drivers, driver) < 0) return;
    member_list_add(&self->ready, driver, LINEUP_MAX_QUEUE);
    /* Those who come from the queue may have no podium on their screens, so nobody waits for them. */
    bool all_agree = true;
    for (int lane = 0; lane < self->current.drivers.count; lane++) {
        const hash *other = &self->current.drivers.members[lane];
        all_agree &= member_list_find(&self->ready, other) >= 0 || member_list_find(&self->next.drivers, other) < 0;
    }
    const frame_time start = now + (all_agree ? 0 : REMATCH);
    if (self->starts_at == 0 || start < self->starts_at) self->starts_at = start;
}
