#include "tools/cli/calibrate/microphone.h"

#include <math.h>
#include <pa_linux_alsa.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "audio/devices.h"
#include "core/clock/dac_fit.h"
#include "os/memory.h"
#include "os/monotonic.h"

enum {
    MAX_RATE = 192000,
    MAX_IDLE_RESTARTS = 2,
    PERIOD_FRAMES = 256,
    QUEUE_PERIODS = 32,           /* each is a timestamp, and only the promptest of many is near the truth */
    PERIODS = 8192,               /* over ten seconds at any rate */
    INTACT_PERIODS = PERIODS / 2, /* the rest is room for the callback to write in while we read */
};

/* A long queue rides out a busy machine. A driver that claims an age beyond the limit is not telling the time. */
static const double QUEUE_S = 0.2, MAX_AGE_S = 5;
static const double STALLED_NS = 1e9;

typedef struct {
    double called_ns, age_ns; /* the age is that of its first sample */
    bool after_overrun;
    float samples[PERIOD_FRAMES];
} period;

static PaStream *stream;
static period *ring;
static _Atomic int64_t periods_written;

/* The loop's own. */
static dac_fit crystal;
static int64_t periods_seen, unbroken_from_frame;
static double advanced_ns;
static int idle_restarts;

static int on_period(const void *in, void *output, unsigned long frames, const PaStreamCallbackTimeInfo *time,
                     PaStreamCallbackFlags flags, void *unused) {
    (void)output, (void)frames, (void)unused;
    const int64_t index = atomic_load(&periods_written);
    period *next = &ring[index % PERIODS];
    next->called_ns = (double)monotonic_ns();
    const double age_s = time->currentTime - time->inputBufferAdcTime;
    next->age_ns = age_s > 0 && age_s < MAX_AGE_S ? 1e9 * age_s : 0;
    next->after_overrun = flags & paInputOverflow;
    for (int i = 0; i < PERIOD_FRAMES; i++) next->samples[i] = ((const float *)in)[i];
    atomic_store(&periods_written, index + 1);
    return paContinue;
}

static bool start_stream(PaDeviceIndex device, failure *why) {
    const PaDeviceInfo *info = Pa_GetDeviceInfo(device);
    const PaStreamParameters format = {device, 1, paFloat32, QUEUE_S, NULL};
    const double rate_hz =
        Pa_IsFormatSupported(&format, NULL, SONG_RATE) == paFormatIsSupported ? SONG_RATE : info->defaultSampleRate;
    if (rate_hz < RESPONSE_MIN_RATE || rate_hz > MAX_RATE)
        return FAIL(why, "the microphone %s: its rate of %.0f Hz is not from %d to %d", info->name, rate_hz,
                    RESPONSE_MIN_RATE, MAX_RATE);
    dac_fit_init(&crystal, rate_hz);
    PaAlsa_SetNumPeriods(QUEUE_PERIODS);
    PaError error = Pa_OpenStream(&stream, &format, NULL, rate_hz, PERIOD_FRAMES, paNoFlag, on_period, NULL);
    if (error == paNoError) error = Pa_StartStream(stream);
    advanced_ns = (double)monotonic_ns();
    return error == paNoError ||
           FAIL(why, "the microphone %s cannot be opened: %s", info->name, Pa_GetErrorText(error));
}

bool microphone_open(const char *device, failure *why) {
    if (!devices_scan(DEVICES_INPUT, why)) return false;
    ring = memory_new(PERIODS, sizeof *ring);
    const PaDeviceIndex found = devices_find(DEVICES_INPUT, device, why);
    if (found != paNoDevice && start_stream(found, why)) return true;
    microphone_close();
    return false;
}

void microphone_close(void) {
    Pa_Terminate(); /* closes the stream */
    free(ring);
}

static void note_break(void) {
    dac_fit_restart(&crystal);
    unbroken_from_frame = periods_seen * PERIOD_FRAMES;
}

/* PortAudio 19.6 never resumes after an overrun on an input that it cannot map, as a sound server's is. */
static bool restart(failure *why) {
    if (++idle_restarts <= MAX_IDLE_RESTARTS && Pa_AbortStream(stream) == paNoError) {
        periods_seen = atomic_load(&periods_written);
        note_break();
        if (Pa_StartStream(stream) == paNoError) {
            advanced_ns = (double)monotonic_ns();
            return true;
        }
    }
    return FAIL(why, "the microphone has stopped; was it unplugged?");
}

bool microphone_follow(failure *why) {
    const int64_t written = atomic_load(&periods_written);
    const double now_ns = (double)monotonic_ns();
    if (written == periods_seen) return now_ns - advanced_ns < STALLED_NS || restart(why);
    advanced_ns = now_ns;
    idle_restarts = 0;
    const bool fell_behind = written - periods_seen > INTACT_PERIODS;
    if (fell_behind) periods_seen = written - 1;
    for (; periods_seen < written; periods_seen++) {
        const period *next = &ring[periods_seen % PERIODS];
        if (next->after_overrun || fell_behind) note_break();
        /* An input's word on when a frame came errs on the late side, just as an output's does. */
        dac_fit_observe_queue(&crystal, periods_seen * PERIOD_FRAMES, -next->age_ns, next->called_ns);
    }
    return true;
}

double microphone_heard_ns(void) {
    return dac_fit_is_settled(&crystal) ? dac_fit_leaves_ns(&crystal, periods_seen * PERIOD_FRAMES) : -INFINITY;
}

bool microphone_take(double due_ns, double second_ns, recording *heard, failure *why) {
    const double rate_hz = second_ns / crystal.frame_ns;
    const double due_frame = (due_ns - dac_fit_leaves_ns(&crystal, 0)) / crystal.frame_ns;
    const int64_t first = (int64_t)floor(due_frame - rate_hz * RESPONSE_LEAD_FRAMES / SONG_RATE);
    const int count = (int)(rate_hz * RESPONSE_HEARD_FRAMES / SONG_RATE);
    if (first < unbroken_from_frame || first / PERIOD_FRAMES < atomic_load(&periods_written) - INTACT_PERIODS ||
        first + count > periods_seen * PERIOD_FRAMES)
        return FAIL(why, "the microphone's input overran, so sound was lost; is this machine busy?");
    *heard = (recording){memory_new(count, sizeof *heard->samples), count, rate_hz, due_frame - (double)first};
    for (int64_t frame = first; frame < first + count; frame++)
        heard->samples[frame - first] = ring[frame / PERIOD_FRAMES % PERIODS].samples[frame % PERIOD_FRAMES];
    return true;
}
