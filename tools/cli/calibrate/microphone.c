#include "tools/cli/calibrate/microphone.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "audio/devices.h"
#include "core/clock/dac_fit.h"
#include "os/memory.h"
#include "os/monotonic.h"

enum {
    MAX_RATE = 192000,
    MAX_IDLE_RESTARTS = 2,
    RING_FRAMES = 1 << 21, /* over ten seconds at any rate */
    RING_PERIODS = 8192,
    /* The other half of each is room for the callback to write in while we read. */
    INTACT_FRAMES = RING_FRAMES / 2,
    INTACT_PERIODS = RING_PERIODS / 2,
};

static const double STALLED_NS = 1e9;

typedef struct {
    int64_t first_frame, end_frame;
    double stamp_ns, queued_ns;
    bool after_gap;
} period_note;

static const char *asked;
static opened_device device;
static float *samples;
static period_note *notes;
static _Atomic int64_t periods_written, frames_written;

/* The loop's own. */
static dac_fit crystal;
static int64_t periods_seen, frames_seen, unbroken_from_frame;
static double advanced_ns;
static int idle_restarts;

static void on_period(const stream_period *period) {
    const int64_t index = periods_written, first = frames_written;
    for (int i = 0; i < period->frames; i++)
        samples[(first + i) % RING_FRAMES] = period->samples[i * device.format.channels];
    notes[index % RING_PERIODS] = (period_note){first, first + period->frames, period->stamp_ns, period->queued_ns,
                                                period->after_gap || period->moved || period->lost_frames};
    frames_written = first + period->frames;
    periods_written = index + 1;
}

static void prepare(const stream_format *format) { dac_fit_init(&crystal, format->rate_hz); }

static bool start_stream(failure *why) {
    static const stream_request REQUEST = {AUDIO_INPUT, 1, RESPONSE_MIN_RATE, MAX_RATE, prepare, on_period, NULL};
    const opened_device before = device;
    const bool ok = devices_open((device_wish){asked, before.memo}, &REQUEST, &device, why);
    advanced_ns = (double)monotonic_ns();
    return ok;
}

bool microphone_open(const char *name, failure *why) {
    asked = name;
    samples = memory_new(RING_FRAMES, sizeof *samples);
    notes = memory_new(RING_PERIODS, sizeof *notes);
    if (start_stream(why)) return true;
    microphone_close();
    return false;
}

void microphone_close(void) {
    devices_close();
    free(samples);
    free(notes);
}

/* PortAudio 19.6 never resumes after an overrun on an input that it cannot map. */
static bool restart(failure *why) {
    devices_close();
    periods_seen = periods_written;
    unbroken_from_frame = frames_seen = frames_written;
    return (++idle_restarts <= MAX_IDLE_RESTARTS && start_stream(why)) ||
           FAIL(why, "the microphone has stopped; was it unplugged?");
}

bool microphone_follow(failure *why) {
    const int64_t written = periods_written;
    const double now_ns = (double)monotonic_ns();
    if (written == periods_seen) return now_ns - advanced_ns < STALLED_NS || restart(why);
    advanced_ns = now_ns;
    idle_restarts = 0;
    const bool fell_behind = written - periods_seen > INTACT_PERIODS;
    if (fell_behind) periods_seen = written - 1;
    for (; periods_seen < written; periods_seen++) {
        const period_note *next = &notes[periods_seen % RING_PERIODS];
        if (next->after_gap || fell_behind) {
            dac_fit_restart(&crystal);
            unbroken_from_frame = next->first_frame;
        }
        /* An input's word on when a frame came errs on the late side, just as an output's does. */
        if (!isnan(next->stamp_ns)) dac_fit_observe_queue(&crystal, next->first_frame, next->queued_ns, next->stamp_ns);
        frames_seen = next->end_frame;
    }
    return true;
}

double microphone_heard_ns(void) {
    return dac_fit_is_settled(&crystal) ? dac_fit_leaves_ns(&crystal, frames_seen) : -INFINITY;
}

bool microphone_take(double due_ns, double second_ns, recording *heard, failure *why) {
    const double rate_hz = second_ns / crystal.frame_ns;
    const double due_frame = (due_ns - dac_fit_leaves_ns(&crystal, 0)) / crystal.frame_ns;
    const int64_t first = (int64_t)floor(due_frame - rate_hz * RESPONSE_LEAD_FRAMES / SONG_RATE);
    const int count = (int)(rate_hz * RESPONSE_HEARD_FRAMES / SONG_RATE);
    if (first < unbroken_from_frame || first < frames_written - INTACT_FRAMES || first + count > frames_seen)
        return FAIL(why, "the microphone's input overran, so sound was lost; is this machine busy?");
    *heard = (recording){memory_new(count, sizeof *heard->samples), count, rate_hz, due_frame - (double)first};
    for (int64_t frame = first; frame < first + count; frame++)
        heard->samples[frame - first] = samples[frame % RING_FRAMES];
    return true;
}
