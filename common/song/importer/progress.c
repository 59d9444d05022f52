#include "song/importer/progress.h"

#include <math.h>
#include <stdio.h>

#include "os/log.h"
#include "os/monotonic.h"

static const double LIVE_SECONDS = 0.1, LOGGED_SECONDS = 5;
/* Before this, the rate says more about starting up than about the work. */
static const double SETTLING_SECONDS = 0.5;

void progress_begin(progress *self, const char *stage, double total) {
    self->stage = stage;
    self->done = 0;
    self->total = total;
    self->began_ns = self->reported_ns = monotonic_ns();
}

static void show(const import_progress *now) {
    char left[32] = "";
    const int seconds = (int)ceil(now->seconds_left);
    if (now->seconds_left >= 0) snprintf(left, sizeof left, ", %d:%02d left", seconds / 60, seconds % 60);
    (log_is_terminal() ? log_status : log_line)("%s: %.0f%%%s", now->stage, floor(100 * now->share), left);
}

static void report(progress *self, double seconds) {
    const double share = self->total > 0 ? fmin(self->done / self->total, 1) : 0;
    const bool settled = seconds >= SETTLING_SECONDS && share > 0;
    const import_progress now = {self->stage, share, settled ? seconds * (1 - share) / share : -1};
    if (!self->options.report)
        show(&now);
    else if (!self->options.report(self->options.context, &now))
        self->cancelled = true;
}

bool progress_add(progress *self, double amount, failure *why) {
    pthread_mutex_lock(&self->lock);
    self->done += amount;
    const int64_t now_ns = monotonic_ns();
    const double interval = self->options.report || log_is_terminal() ? LIVE_SECONDS : LOGGED_SECONDS;
    if ((double)(now_ns - self->reported_ns) / 1e9 >= interval) {
        self->reported_ns = now_ns;
        report(self, (double)(now_ns - self->began_ns) / 1e9);
    }
    const bool cancelled = self->cancelled;
    pthread_mutex_unlock(&self->lock);
    return !cancelled || FAIL(why, "the import was cancelled");
}

void progress_end(const progress *self) {
    if (self->stage && !self->options.report) log_status("%s", "");
}
