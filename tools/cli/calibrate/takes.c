#include "tools/cli/calibrate/takes.h"

#include <math.h>

enum { MARGIN = 2, MAX_REFUSED = 2, MAX_FOUND = 4 };

static const double SAME_MS = 0.05, MAX_SAME_MS = 2, SAME_DB = 1.5;

/* Of those that agree with `one`. Returns how many do. */
static int average_round(const takes *self, const direct_sound *one, double same_ms, direct_sound *mean) {
    double delay_ms = 0, level_db = 0;
    double complex heading = 0;
    int count = 0;
    for (const direct_sound *other = self->found; other < self->found + self->found_count; other++) {
        if (fabs(other->delay_ms - one->delay_ms) > same_ms || fabs(other->level_db - one->level_db) > SAME_DB)
            continue;
        delay_ms += other->delay_ms;
        level_db += other->level_db;
        heading += cexp(I * other->phase);
        count++;
    }
    *mean = (direct_sound){delay_ms / count, level_db / count, carg(heading)};
    return count;
}

static void name_disagreement(takes *self) {
    double spread_ms = 0, spread_db = 0;
    for (int i = 0; i < self->found_count; i++)
        for (int j = 0; j < i; j++) {
            spread_ms = fmax(spread_ms, fabs(self->found[i].delay_ms - self->found[j].delay_ms));
            spread_db = fmax(spread_db, fabs(self->found[i].level_db - self->found[j].level_db));
        }
    failure_set(&self->why, "its sweeps disagree, by %.2f ms and %.1f dB", spread_ms, spread_db);
}

takes_verdict takes_judge(takes *self, double clocks_ms, direct_sound *mean) {
    int most = 0;
    for (int i = 0; i < self->found_count; i++) {
        const int agreeing = average_round(self, &self->found[i], fmin(SAME_MS + clocks_ms, MAX_SAME_MS), mean);
        if (agreeing - (self->found_count - agreeing) >= MARGIN) return TAKES_AGREED;
        if (agreeing > most) most = agreeing;
    }
    const int dissenting = self->found_count - most;
    if (self->found_count + self->refused_count + self->lost_count < TAKES_MAX && self->refused_count < MAX_REFUSED &&
        2 * dissenting + MARGIN <= MAX_FOUND)
        return TAKES_AGAIN;
    if (dissenting) name_disagreement(self);
    return TAKES_REFUSED;
}
