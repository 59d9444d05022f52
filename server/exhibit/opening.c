#include "server/exhibit/opening.h"

#include <math.h>

#include "os/log.h"
#include "server/events.h"
#include "server/exhibit/attract.h"
#include "server/exhibit/hooks.h"
#include "server/exhibit/hours.h"
#include "server/exhibit/wall_time.h"
#include "server/server_clock.h"

/* For the start hook to switch the amplifiers on. */
enum { WARMING_FRAMES = SONG_RATE };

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

void opening_init(session *group) { group->day.closed = is_closed(group); }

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
        events_session_changed(group);
    }
    if (resumes) group->stopped = false;
    if (!session_is_current(group)) return;
    const int fade_frames = hours ? (int)lround(group->setup->fade_s * SONG_RATE) : 0;
    if ((opens || resumes) && session_should_play(group) && !session_is_running(group)) {
        group->list.next = 0;
        session_play(group, session_begin_request(group) + WARMING_FRAMES, fade_frames);
        session_changed(group);
    } else if (closed && !day->kept_open && session_is_running(group)) {
        session_stop(group, session_begin_request(group), fade_frames);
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
    if (group->permanent && is_sounding(group) != group->day.announced) {
        group->day.announced = !group->day.announced;
        hooks_run(group->day.announced ? HOOK_START : HOOK_STOP,
                  json_pack("{ss ss}", "TUTTI_SESSION", group->name, "TUTTI_SONG",
                            wire_song_of(session_last_entry(group))->title));
    }
    attract_follow(group, group->setup && group->setup->attract && session_is_running(group));
}

const char *opening_state(const session *group) {
    if (!session_is_running(group)) return group->day.closed ? "closed" : group->stopped ? "stopped" : "waiting";
    const int index = session_is_current(group) ? timeline_index_at(&group->plan, server_clock_frame()) : -1;
    const timeline_entry *entry = index < 0 ? NULL : &group->plan.entries[index];
    return entry && !entry->playing && entry->fade_frames == SONG_JOIN_FRAMES ? "pause" : "playing";
}
