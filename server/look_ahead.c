#include "server/look_ahead.h"

#include <math.h>
#include <sys/param.h>

/* For a speaker to make room for a segment and decode it. */
static const double LOADING_MS = 100;

void look_ahead_count(look_ahead *self, speaker *seated) {
    const double needs_ms = seated->report.lead_ms - seated->settings.trim_ms + LOADING_MS;
    if (seated->counted_ms) self->speakers_needing[seated->counted_ms]--;
    seated->counted_ms = seated->away ? 0 : (int)fmin(fmax(ceil(needs_ms), 0), LOOK_AHEAD_MAX_MS);
    if (seated->counted_ms) self->speakers_needing[seated->counted_ms]++;
}

int64_t look_ahead_frames(const look_ahead *self, int sending_ms) {
    enum { FRAMES_PER_MS = SONG_RATE / 1000 };
    int64_t slowest_ms = LOOK_AHEAD_MAX_MS;
    while (slowest_ms && !self->speakers_needing[slowest_ms]) slowest_ms--;
    const int64_t frames = MAX(slowest_ms * FRAMES_PER_MS, LOOK_AHEAD_MIN_FRAMES) + (int64_t)sending_ms * FRAMES_PER_MS;
    return MIN(frames, LOOK_AHEAD_MAX_FRAMES);
}
