#include "server/session/silence_private.h"

/* With a tick, the longest look-ahead and a bar of 2 s, the first makes 4.75 s. The second is for a reload, or for a
 * newcomer's sound card to open. */
static const frame_time PATIENCE = SECONDS(1), STARTING_PATIENCE = SECONDS(3);
static const frame_time FIRST_PROBATION = SECONDS(15), FORGIVEN_AFTER = SECONDS(600);
enum { MOST_DOUBLINGS = 6 };
/* Speakers that vanish together are missed up to a report apart, so an outage must show before the first is away. */
static const double OVERDUE_REPORTS = 2;

void silence_mark(speaker *seated, bool is_silent, frame_time now) {
    if (is_silent == seated->is_silent) return;
    seated->session->silent_count += is_silent ? 1 : -1;
    seated->is_silent = is_silent;
    if (!is_silent) {
        seated->steady_at = now + (FIRST_PROBATION << seated->relapses);
        seated->relapses += seated->relapses < MOST_DOUBLINGS;
    } else if (now > seated->steady_at + FORGIVEN_AFTER) {
        seated->relapses = 0;
    }
}

void silence_excuse(speaker *seated, frame_time now) { seated->sounded_at = now + STARTING_PATIENCE; }

static bool is_outage(const struct session *self, frame_time now) {
    int missed = 0;
    for (int i = 0; i < self->seat_count; i++) {
        const speaker *seated = self->seated[i];
        missed += seated->away || now - seated->heard_at > speaker_time_of_reports(seated, OVERDUE_REPORTS);
    }
    return missed >= 2 && 2 * missed > self->seat_count;
}

static bool has_been_silent_too_long(const speaker *seated, frame_time now) {
    const frame_time so_far = now - seated->sounded_at;
    if (speaker_is_turned_off(seated)) return so_far > PATIENCE;
    if (seated->away) return !seated->is_held && so_far > (seated->hung_up ? STARTING_PATIENCE : 0);
    return seated->report.is_stopped && so_far > (seated->has_been_ready ? PATIENCE : STARTING_PATIENCE);
}

void silence_tick(struct session *self, frame_time now) {
    if (self->use != SEATS_IN_USE) return;
    const bool is_frozen = is_outage(self, now);
    bool has_changed = false;
    for (int i = 0; i < self->seat_count; i++) {
        speaker *seated = self->seated[i];
        if (seated->is_pinned) continue;
        const bool is_heard = speaker_is_sounding(seated) && seated->report.ready;
        if (is_heard) seated->sounded_at = now;
        /* Boards let their cards go out of hours. */
        const bool is_resting = self->music.state == TRANSPORT_CLOSED && seated->report.is_stopped;
        if (is_resting || (is_frozen && seated->away)) silence_excuse(seated, now);
        if (seated->is_silent ? !is_heard : is_frozen || !has_been_silent_too_long(seated, now)) continue;
        silence_mark(seated, !seated->is_silent, now);
        session_report(self, SPEAKER_CHANGED, seated, now);
        has_changed = true;
    }
    if (has_changed) session_report(self, SESSION_SEATS, NULL, now);
}
