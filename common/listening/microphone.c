#include "listening/microphone.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "audio/devices.h"
#include "core/clock/dac_fit.h"
#include "core/tuning/survey.h"
#include "os/memory.h"
#include "os/monotonic.h"

enum {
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

/* The reader's own. */
static dac_fit crystal;
static int64_t periods_seen, frames_read;
static bool has_gap;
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
    static const stream_request REQUEST = {AUDIO_INPUT, 1, SURVEY_MIN_RATE, SURVEY_MAX_RATE, prepare, on_period, NULL};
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
    frames_read = frames_written;
    has_gap = true;
    return (++idle_restarts <= MAX_IDLE_RESTARTS && start_stream(why)) ||
           FAIL(why, "the microphone has stopped; was it unplugged?");
}

static void observe(const period_note *next) {
    if (next->after_gap || has_gap) dac_fit_restart(&crystal);
    has_gap |= next->after_gap;
    /* An input's word on when a frame came errs on the late side, just as an output's does. */
    if (!isnan(next->stamp_ns)) dac_fit_observe_queue(&crystal, next->first_frame, next->queued_ns, next->stamp_ns);
}

bool microphone_read(microphone_sound *sound, failure *why) {
    const int64_t written = periods_written;
    const double now_ns = (double)monotonic_ns();
    *sound = (microphone_sound){0};
    if (written == periods_seen) return now_ns - advanced_ns < STALLED_NS || restart(why);
    advanced_ns = now_ns;
    idle_restarts = 0;
    if (written - periods_seen > INTACT_PERIODS || frames_written - frames_read > INTACT_FRAMES) {
        periods_seen = written - 1;
        frames_read = notes[periods_seen % RING_PERIODS].first_frame;
        has_gap = true;
    }
    const period_note *next = &notes[periods_seen % RING_PERIODS];
    if (frames_read == next->first_frame) observe(next);
    const int at = (int)(frames_read % RING_FRAMES), count = (int)MIN(next->end_frame - frames_read, RING_FRAMES - at);
    *sound = (microphone_sound){samples + at, count, device.format.rate_hz,
                                crystal.group_count < 0 ? now_ns : dac_fit_leaves_ns(&crystal, frames_read), has_gap};
    has_gap = false;
    frames_read += count;
    periods_seen += frames_read == next->end_frame;
    return true;
}

bool microphone_is_settled(void) { return dac_fit_is_settled(&crystal); }
