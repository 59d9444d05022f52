/* Plays a tone on each channel in turn, and meanwhile judges the card's timestamps. */
#include "client/native/check/check.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/native/card_choice.h"
#include "client/native/output.h"
#include "core/clock/dac_fit.h"
#include "os/memory.h"

enum { MAX_STAMPS = 1 << 16, PLUGIN_CHANNELS = 32, LOOK_US = 20000, STALLED_LOOKS = 100 };

/* Each channel has a turn, which begins with its tone. */
static const double TURN_S = 1, TONE_S = 0.7, TONE_HZ = 440, TONE_PEAK = 0.05;
static const double JUDGED_S = 6, TRACED_S = 60;
/* The first keeps a speaker within its usual error, and the second within what can be heard. */
static const double GOOD_NOISE_NS = 50e3, FAIR_NOISE_NS = 500e3;
static const double USUAL_RATE_PPM = 500;

typedef struct {
    int64_t frame;
    double queued_ns, stamp_ns;
} stamp;

/* The audio thread's until the card is closed. */
static stream_format format;
static dac_fit dac;
static int64_t frames_given;
static int gap_count, stamp_count;
static stamp *stamps;

static atomic_int given_ms;
static _Atomic pthread_t audio_thread;

static void prepare(const stream_format *opened) {
    format = *opened;
    dac_fit_init(&dac, format.rate_hz);
    frames_given = gap_count = stamp_count = 0;
    given_ms = 0;
}

static void play_tones(const stream_period *period) {
    memset(period->samples, 0, (size_t)period->frames * format.channels * sizeof(float));
    for (int i = 0; i < period->frames; i++) {
        const double time_s = (double)(frames_given + i) / format.rate_hz, in_turn_s = fmod(time_s, TURN_S);
        const int channel = (int)(time_s / TURN_S);
        if (channel >= format.channels || in_turn_s > TONE_S) continue;
        period->samples[i * format.channels + channel] =
            (float)(TONE_PEAK * sin(M_PI * in_turn_s / TONE_S) * sin(2 * M_PI * TONE_HZ * in_turn_s));
    }
}

static void on_period(const stream_period *period) {
    audio_thread = pthread_self();
    frames_given += period->lost_frames + period->slipped_frames;
    gap_count += period->after_gap || period->lost_frames;
    if (period->after_gap || period->moved) dac_fit_restart(&dac);
    if (!isnan(period->stamp_ns)) {
        dac_fit_observe_queue(&dac, frames_given, period->queued_ns, period->stamp_ns);
        if (stamp_count < MAX_STAMPS)
            stamps[stamp_count++] = (stamp){frames_given, period->queued_ns, period->stamp_ns};
    }
    play_tones(period);
    frames_given += period->frames;
    given_ms = (int)(1e3 * (double)frames_given / format.rate_hz);
}

/* False if the card stops first. */
static bool wait_until(double time_s) {
    for (int idle_looks = 0, seen_ms; (seen_ms = given_ms) <= 1e3 * time_s;) {
        usleep(LOOK_US);
        idle_looks = given_ms == seen_ms ? idle_looks + 1 : 0;
        if (idle_looks == STALLED_LOOKS) return false;
    }
    return true;
}

static bool play(double seconds, int *priority_error) {
    if (!wait_until(0)) return false;
    *priority_error = output_hurry_thread(audio_thread);
    for (int channel = 0; channel < format.channels; channel++) {
        check_say("Tone", "channel %d", channel + 1);
        if (!wait_until((channel + 1) * TURN_S + format.latency_ns / 1e9)) return false;
    }
    return wait_until(seconds);
}

static void judge_timestamps(void) {
    const double noise_ns = dac_fit_noise_ns(&dac), rate_ppm = 1e6 * (dac.nominal_frame_ns / dac.frame_ns - 1);
    const bool hides_delay = format.unreported_ns > SERVER_SMOOTHING_NS;
    const char *verdict = hides_delay                ? "incomplete"
                          : noise_ns < GOOD_NOISE_NS ? "good"
                          : noise_ns < FAIR_NOISE_NS ? "fair"
                                                     : "poor";
    check_say("Timestamps", "%s: jitter of %.0f us, so timing within %.0f us; %.0f ms of buffer", verdict,
              noise_ns / 1e3, (dac_fit_uncertainty_ns(&dac) + format.unreported_ns) / 1e3, format.latency_ns / 1e6);
    if (hides_delay)
        check_advise("this sound path does not report all of its latency. Give this speaker a card of its own with "
                     "--device, or run `tutti calibrate`");
    else if (noise_ns >= FAIR_NOISE_NS)
        check_advise("a wired card, named with --device, should give steadier timestamps");
    check_say("Card's clock", "%+.0f ppm from this machine's%s", rate_ppm,
              fabs(rate_ppm) > USUAL_RATE_PPM ? ", which is unusually far; Tutti corrects for it" : "");
    check_say("Dropouts", "%d in %.0f s", gap_count, (double)frames_given / format.rate_hz);
    if (gap_count) check_advise("stop what keeps this machine busy, and see that the speaker has real-time priority");
}

static void write_trace(const char *path, const opened_device *opened) {
    FILE *file = fopen(path, "w");
    if (file) fprintf(file, "# %s, through %s\n%.0f\n", opened->name, format.path, format.rate_hz);
    for (const stamp *each = stamps; file && each < stamps + stamp_count; each++)
        fprintf(file, "%.2f %.0f\n", (double)each->frame - each->queued_ns / dac.nominal_frame_ns,
                (each->stamp_ns - stamps->stamp_ns) / 1e3);
    if (file && fclose(file) == 0) {
        check_say("Trace", "%d timestamps are in %s", stamp_count, path);
        return;
    }
    check_say("Trace", "%s cannot be written: %s", path, strerror(errno));
    check_advise("give --trace a file that this user may write");
}

static void try_card(const opened_device *opened, const char *trace_path) {
    check_say("Card", "%s, %d channel%s at %.0f Hz", opened->name, format.channels, format.channels == 1 ? "" : "s",
              format.rate_hz);
    check_say("Path", "%s", format.path);
    int priority_error = 0;
    const bool lasted = play(trace_path ? TRACED_S : JUDGED_S, &priority_error);
    devices_close();
    if (!lasted) {
        check_say("Timestamps", "the card stopped playing");
        check_advise("check its cable and its power, or name another with --device");
        return;
    }
    judge_timestamps();
    if (trace_path) write_trace(trace_path, opened);
    check_say("Priority", "%s", priority_error ? "real-time priority was refused" : "real-time");
    if (priority_error)
        check_advise("allow this user rtprio %d in /etc/security/limits.conf. The system service has it already",
                     OUTPUT_PRIORITY);
}

/* With all its channels. A plug-in claims any number, and so gets two. */
static bool open_whole(opened_device *opened, failure *why) {
    stream_request request = {AUDIO_OUTPUT, STREAM_MAX_CHANNELS, PLAYER_MIN_RATE, PLAYER_MAX_RATE, prepare, on_period,
                              NULL};
    if (!devices_open(card_choice_wish(), &request, opened, why)) return false;
    if (format.channels < PLUGIN_CHANNELS || strncmp(format.path, "ALSA", 4) != 0 || strstr(opened->name, "(hw:"))
        return true;
    devices_close();
    request.channels = 2;
    return devices_open(card_choice_wish(), &request, opened, why);
}

void check_card(const char *trace_path) {
    opened_device opened;
    failure why;
    stamps = memory_new(MAX_STAMPS, sizeof *stamps);
    if (open_whole(&opened, &why)) {
        try_card(&opened, trace_path);
    } else {
        devices_close();
        check_say("Card", "%s", why.text);
        check_advise("%s", failure_is(&why, DEVICE_IN_USE)
                               ? "stop that program, which may be this machine's own tutti-speaker service"
                               : "connect a card, or name one with --device");
    }
    free(stamps);
}
