#include "server/exhibit/opening.h"

#include <limits.h>
#include <math.h>

#include "os/log.h"
#include "server/carry.h"
#include "server/events.h"
#include "server/exhibit/attract.h"
#include "server/exhibit/hooks.h"
#include "server/exhibit/hours.h"
#include "server/exhibit/wall_time.h"
#include "server/server_clock.h"
#include "server/store.h"
#include "json/fields.h"

/* For the start hook to switch the amplifiers on. */
enum { WARMING_FRAMES = SONG_RATE };
/* After a start out of hours, for speakers that are still playing to come back and get their fade. */
static const double RETURNING_S = 3;

static int date_of(const struct tm *local) {
    return (local->tm_year + 1900) * 10000 + (local->tm_mon + 1) * 100 + local->tm_mday;
}

void opening_note_wish(session *group, bool to_play) {
    struct tm local;
    wall_time_local(&local);
    group->stopped = !to_play;
    group->day.stopped_on = date_of(&local);
    group->day.kept_open = to_play && group->day.closed;
}

/* While the time is not known it plays whenever it has power. */
static bool is_closed(const session *group) {
    struct tm local;
    return group->setup && group->setup->hours && wall_time_local(&local) &&
           !hours_are_open(group->setup->hours, &local);
}

void opening_init(session *group) {
    group->day.closed = is_closed(group);
    group->day.opened_s = server_clock_s();
}

json_t *opening_save(const session *group) {
    const opening *day = &group->day;
    return json_pack("{sb sb si sb}", "closed", day->closed, "kept_open", day->kept_open, "stopped_on", day->stopped_on,
                     "attracting", day->attracting);
}

bool opening_restore(session *group, const json_t *saved, failure *why) {
    opening *day = &group->day;
    bool was_closed = false;
    if (!fields_flag(saved, "closed", &was_closed, why) || !fields_flag(saved, "kept_open", &day->kept_open, why) ||
        !fields_int(saved, "stopped_on", 0, INT_MAX, &day->stopped_on, why) ||
        !fields_flag(saved, "attracting", &day->attracting, why))
        return false;
    struct tm local;
    const bool known = wall_time_local(&local);
    day->kept_open = day->kept_open && day->closed && day->stopped_on == date_of(&local);
    day->closed |= was_closed; /* so that an opening is not missed */
    /* With no date to go by, being switched on is the new day. */
    if (group->setup && group->setup->hours && !known) group->stopped = false;
    return true;
}

static void follow_hours(session *group) {
    opening *day = &group->day;
    const bool hours = group->setup && group->setup->hours;
    if (!hours && !day->closed) return;
    struct tm local;
    const bool known = wall_time_local(&local), closed = is_closed(group);
    const bool opens = day->closed && !closed;
    const bool resumes = hours && group->stopped && (opens || (known && day->stopped_on != date_of(&local)));
    if (closed != day->closed) {
        log_line("%s: %s", group->name, closed ? "closed" : "open");
        day->closed = closed;
        day->kept_open = false;
        if (!closed) day->opened_s = server_clock_s();
        events_session_changed(group);
        store_soon();
    }
    if (resumes) group->stopped = false;
    const bool is_shut = closed && !day->kept_open;
    if (is_shut && carry_holds_seats(group) && server_clock_s() > day->opened_s + RETURNING_S)
        session_start_afresh(group);
    if (!session_is_current(group)) return;
    const int fade_frames = hours ? (int)lround(group->setup->fade_s * SONG_RATE) : 0;
    if ((opens || resumes) && session_should_play(group) && !session_is_running(group)) {
        group->list.next = 0;
        group->song_is_chosen = false;
        session_play(group, session_begin_request(group) + WARMING_FRAMES, fade_frames);
        session_changed(group);
    } else if (is_shut && session_is_running(group)) {
        const int64_t earliest_frame = session_begin_request(group);
        session_stop(group, earliest_frame, session_last_entry(group)->playing ? fade_frames : 0);
        group->list.next = 0;
        session_changed(group);
    }
}

/* Until a fade has ended, and through a playlist's pauses. */
static bool is_sounding(const session *group) {
    const int index = timeline_index_at(&group->plan, server_clock_frame());
    return session_is_running(group) || (index >= 0 && group->plan.entries[index].playing);
}

void opening_tick(session *group) {
    follow_hours(group);
    if (!session_is_current(group)) return;
    const bool sounds = is_sounding(group);
    /* The server may have been down when it closed, with the amplifiers on. */
    const bool is_over =
        group->day.announced == ANNOUNCED_START || (group->day.announced == ANNOUNCED_NOTHING && group->day.closed);
    if (group->permanent && (sounds ? group->day.announced != ANNOUNCED_START : is_over)) {
        group->day.announced = sounds ? ANNOUNCED_START : ANNOUNCED_STOP;
        hooks_run(sounds ? HOOK_START : HOOK_STOP, json_pack("{ss ss}", "TUTTI_SESSION", group->name, "TUTTI_SONG",
                                                             song_of_entry(session_last_entry(group))->title));
    }
    attract_follow(group, group->setup && group->setup->attract && session_is_running(group));
}

const char *opening_state(const session *group) {
    if (!session_is_running(group)) return group->day.closed ? "closed" : group->stopped ? "stopped" : "waiting";
    const int index = session_is_current(group) ? timeline_index_at(&group->plan, server_clock_frame()) : -1;
    const timeline_entry *entry = index < 0 ? NULL : &group->plan.entries[index];
    return entry && !entry->playing && entry->fade_frames == SONG_JOIN_FRAMES ? "pause" : "playing";
}
