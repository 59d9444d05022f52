#include "server/speakers/pace.h"

#include <math.h>

#include "server/exhibit/listed_speakers.h"

/* For the channel. */
static const double STEADY_BUDGET_HZ = 1500, JOINING_BUDGET_HZ = 1200, SLOWEST_HZ = 1, JOINING_S = 17;
/* Two bursts a second give first sound in time, and are worth more than the channel's share until they would
 * overload the core. Those who still wait for it come first. */
static const double PROMPT_HZ = 2 * BURST_PROBES, SLOWEST_WAITING_HZ = 4;
static const double WAITING_BUDGET_HZ = 40000, PLAYING_BUDGET_HZ = 10000;
static const double LATE_S = 0.1, MOST_STRAIN = 8, RELIEF = 0.95;
static const double REPORT_BUDGET_HZ = 1000, SLOWEST_REPORT_MS = 5000;
/* As the logarithm of a ratio. So a room that fills tells each speaker a few times in all, and a join tells nobody. */
static const double WORTH_TELLING = 0.3;

static double joining_count; /* decays as the newcomers finish */
static frame_time counted_at;

static double strain = 1; /* what the core's budgets are divided by */

static double joining_at(frame_time now) {
    return joining_count * exp((double)(counted_at - now) / SONG_RATE / JOINING_S);
}

void pace_tick(frame_time interval, frame_time now) {
    static frame_time ticked_at;
    const bool is_late = ticked_at && now - ticked_at > interval + SECONDS(LATE_S);
    ticked_at = now;
    strain = is_late ? fmin(2 * strain, MOST_STRAIN) : fmax(1, strain * RELIEF);
}

static speaker_pace share_of(const speaker *self, frame_time now) {
    const probe_rate full = PROBE_RATE_FULL;
    const double heads = self->listed ? listed_count(self->session) : fmax(1, sessions_count_seats());
    const double joiners = fmax(1, self->listed ? fmin(heads, joining_at(now)) : joining_at(now));
    const double steady_hz = fmin(full.steady_hz, fmax(SLOWEST_HZ, STEADY_BUDGET_HZ / heads));
    const double affordable_hz = self->report.ready ? PLAYING_BUDGET_HZ / strain / joiners
                                                    : fmax(SLOWEST_WAITING_HZ, WAITING_BUDGET_HZ / strain / joiners);
    const double joining_hz = fmin(full.joining_hz, fmax(fmin(PROMPT_HZ, affordable_hz), JOINING_BUDGET_HZ / joiners));
    return (speaker_pace){{fmax(joining_hz, steady_hz), steady_hz},
                          (int)fmin(fmax(1000 * heads / REPORT_BUDGET_HZ, REPORT_INTERVAL_MS), SLOWEST_REPORT_MS)};
}

void pace_welcome(speaker *self, bool is_newcomer, frame_time now) {
    joining_count = joining_at(now) + is_newcomer;
    counted_at = now;
    self->pace = share_of(self, now);
}

static bool differ(double a, double b) { return fabs(log(a / b)) >= WORTH_TELLING; }

bool pace_update(speaker *self, frame_time now) {
    const speaker_pace fair = share_of(self, now), had = self->pace;
    const bool is_in_a_rush = fair.probes.joining_hz < fmin(PROMPT_HZ, had.probes.joining_hz / 2) &&
                              now < self->greeted_at + SECONDS(JOINING_S);
    if (!is_in_a_rush && !differ(fair.probes.steady_hz, had.probes.steady_hz) && !differ(fair.report_ms, had.report_ms))
        return false;
    self->pace = fair;
    return true;
}
