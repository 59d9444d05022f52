#include "server/exhibit/opening.h"

#include <limits.h>
#include <string.h>

#include "exhibit/hours.h"
#include "os/log.h"
#include "server/exhibit/hooks.h"
#include "server/session/transport.h"

enum { WAKING_S = 20 }; /* before an opening, for speakers to open their sound cards and learn their clocks */
enum { LONGEST_KEPT_OPEN_MINUTES = 7 * 24 * 60 }; /* through a restart */
static const frame_time WARMING = SECONDS(1);     /* for the start hook to switch the amplifiers on */
static const frame_time CARD_OPENING = SECONDS(2), AWAKE = SECONDS(60);

static calendar (*read_calendar)(void);

void opening_use_calendar(calendar (*read)(void)) { read_calendar = read; }

calendar opening_today(void) { return read_calendar(); }

static int date(void) {
    const struct tm local = read_calendar().local;
    return (local.tm_year + 1900) * 10000 + (local.tm_mon + 1) * 100 + local.tm_mday;
}

static int minute(void) { return (int)(timegm((struct tm[]){read_calendar().local}) / 60); }

/* NULL for always. While the time is not known it plays whenever it has power. */
static json_t *hours_in_force(const exhibit *self) {
    return self->setup && self->setup->hours && read_calendar().is_known ? self->setup->hours : NULL;
}

static bool is_closed(const exhibit *self, int in_seconds) {
    if (!hours_in_force(self)) return false;
    struct tm then = read_calendar().local;
    then.tm_sec += in_seconds;
    if (in_seconds) timegm(&then);
    return !hours_are_open(self->setup->hours, &then);
}

void opening_begin(struct session *session, frame_time now) {
    exhibit *self = exhibit_of(session);
    self->opened_at = now;
    if ((self->closed = is_closed(self, 0))) transport_close(session, 0, now);
}

static void set_resting(struct session *session, bool is_resting, frame_time now) {
    if (is_resting == exhibit_of(session)->is_resting) return;
    exhibit_of(session)->is_resting = is_resting;
    session_report(session, SESSION_ADVANCED, NULL, now);
}

void opening_note_wish(struct session *session, bool to_play, frame_time now) {
    exhibit *self = exhibit_of(session);
    self->stopped_on = date();
    self->asked_minute = minute();
    self->kept_open = to_play && self->closed;
    if (to_play) set_resting(session, false, now);
    session_report(session, SESSION_SET, NULL, now);
}

json_t *opening_save(const struct session *session) {
    const exhibit *self = exhibit_of(session);
    return json_pack("{si sb sb si}", "asked_minute", self->asked_minute, "closed", self->closed, "kept_open",
                     self->kept_open, "stopped_on", self->stopped_on);
}

bool opening_restore(struct session *session, const json_t *saved, failure *why) {
    exhibit *self = exhibit_of(session);
    bool was_closed = false;
    self->asked_minute = minute();
    if (!fields_int(saved, "asked_minute", 0, INT_MAX, &self->asked_minute, why) ||
        !fields_flag(saved, "closed", &was_closed, why) || !fields_flag(saved, "kept_open", &self->kept_open, why) ||
        !fields_int(saved, "stopped_on", 0, INT_MAX, &self->stopped_on, why))
        return false;
    /* It holds only if the hours have not changed meanwhile. Version 1 has just its date. */
    self->kept_open &= json_object_get(saved, "asked_minute") || self->stopped_on == date();
    for (int ago = 0; self->kept_open && (!ago || ago <= minute() - self->asked_minute); ago++)
        self->kept_open = ago < LONGEST_KEPT_OPEN_MINUTES && is_closed(self, -60 * ago);
    /* So that an opening is not missed. With no date to go by, being switched on is the new day. */
    self->closed |= was_closed || (self->setup && self->setup->hours && !hours_in_force(self));
    return true;
}

static void follow_hours(struct session *session, frame_time now) {
    exhibit *self = exhibit_of(session);
    const bool hours = self->setup && self->setup->hours, closed = is_closed(self, 0);
    const bool is_new_day =
        hours && ((self->closed && !closed) || (hours_in_force(self) && self->stopped_on != date()));
    const int fade_frames = hours ? (int)SECONDS(self->setup->fade_s) : 0;
    if (closed != self->closed) {
        log_line("%s: %s", session_name(session), closed ? "closed" : "open");
        self->closed = closed;
        self->kept_open = false;
        if (!closed) self->opened_at = now;
        session_report(session, SESSION_SET, NULL, now);
    }
    if (closed && !self->kept_open)
        transport_close(session, fade_frames, now);
    else if (is_new_day || !transport_is_stopped(session))
        transport_open(session, WARMING, fade_frames, now);
}

frame_time opening_wake(struct session *session, frame_time now) {
    const frame_time lead = exhibit_of(session)->is_resting ? CARD_OPENING : 0;
    exhibit_of(session)->awake_until = now + AWAKE;
    set_resting(session, false, now);
    return transport_earliest_frame(session, now) + lead;
}

void opening_tick(struct session *session, frame_time now) {
    exhibit *self = exhibit_of(session);
    follow_hours(session, now);
    if (!transport_timeline(session)) return;
    const timeline_entry *last = transport_last_entry(session);
    const bool is_fading =
        !last->playing && last->start_frame > now && transport_timeline(session)->count > 1 && last[-1].playing;
    const bool sounds = transport_is_playing(session) || is_fading;
    if (sounds && self->awake_until < now + LOOK_BACK_FRAMES) self->awake_until = now + LOOK_BACK_FRAMES;
    set_resting(session, opening_is_closed(session) && now >= self->awake_until && is_closed(self, WAKING_S), now);
    /* The server may have been down when it closed, with the amplifiers on. */
    const bool is_over = self->announced == ANNOUNCED_START || (self->announced == ANNOUNCED_NOTHING && self->closed);
    if (!session_is_permanent(session) || (sounds ? self->announced == ANNOUNCED_START : !is_over)) return;
    self->announced = sounds ? ANNOUNCED_START : ANNOUNCED_STOP;
    hooks_run(sounds ? HOOK_START : HOOK_STOP,
              json_pack("{ss ss}", "TUTTI_SESSION", session_name(session), "TUTTI_SONG", song_of_entry(last)->title));
}

bool opening_is_closed(const struct session *session) {
    return exhibit_of(session)->closed && !exhibit_of(session)->kept_open;
}

json_t *opening_describe_change(const struct session *session) {
    exhibit *self = exhibit_of(session);
    const calendar today = read_calendar();
    if (!hours_in_force(self)) return NULL;
    if (self->next_change.found_in != minute())
        self->next_change.exists = hours_find_change(self->setup->hours, &today.local, &self->next_change.local);
    self->next_change.found_in = minute();
    if (!self->next_change.exists) return NULL;
    struct tm then = self->next_change.local;
    char text[32];
    strftime(text, sizeof text, "%F %R", &then);
    then.tm_isdst = -1;
    return json_pack("{ss ss sI}", "to", is_closed(self, 0) ? "open" : "closed", "local", text, "in_seconds",
                     (json_int_t)(mktime(&then) - today.unix_s));
}

static json_t *describe_periods(const bool plays[HOURS_DAY_MINUTES]) {
    json_t *periods = json_array();
    for (int from = 0, to; from < HOURS_DAY_MINUTES; from = to) {
        for (to = from; to < HOURS_DAY_MINUTES && plays[to] == plays[from];) to++;
        if (plays[from]) json_array_append_new(periods, json_pack("[ii]", from, to));
    }
    return periods;
}

json_t *opening_describe_week(const struct session *session) {
    const exhibit *self = exhibit_of(session);
    const struct tm local = read_calendar().local;
    json_t *week = json_array(), *hours = hours_in_force(self);
    /* What the host has asked outranks the hours for a while, as in follow_hours(). */
    bool is_stopped = transport_is_stopped(session), is_kept_open = self->kept_open, was_open = !self->closed;
    for (int days_later = 0; days_later < 7; days_later++) {
        hours_day day = hours_of_day(hours, &local, days_later);
        if (!hours) memset(day.is_open, true, sizeof day.is_open);
        for (int at = days_later ? 0 : 60 * local.tm_hour + local.tm_min; at < HOURS_DAY_MINUTES; at++) {
            const bool is_open = day.is_open[at];
            is_stopped &= !(hours && is_open && (!was_open || days_later));
            is_kept_open &= !is_open;
            was_open = is_open;
            day.is_open[at] = !is_stopped && (is_open || is_kept_open);
        }
        char text[16];
        strftime(text, sizeof text, "%F", &day.date);
        json_array_append_new(
            week, json_pack("{ss ss? so}", "date", text, "rule", day.rule, "periods", describe_periods(day.is_open)));
    }
    return week;
}

const char *opening_state(const struct session *session, frame_time now) {
    if (!transport_is_playing(session))
        return exhibit_of(session)->closed ? "closed" : transport_is_stopped(session) ? "stopped" : "waiting";
    const timeline *line = transport_timeline(session);
    const int index = line ? timeline_index_at(line, now) : -1;
    const timeline_entry *entry = index < 0 ? NULL : &line->entries[index];
    return entry && !entry->playing && entry->fade_frames == SONG_JOIN_FRAMES ? "pause" : "playing";
}
