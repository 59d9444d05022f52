#include "client/native/output.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/native/handover.h"
#include "client/native/sound_chain.h"
#include "core/clock/dac_fit.h"
#include "os/hash.h"
#include "os/log.h"

/* Wider atomics take a lock on some processors, ARMv6 among them, so wider values go through a handover. */
_Static_assert(ATOMIC_INT_LOCK_FREE == 2 && ATOMIC_POINTER_LOCK_FREE == 2 && sizeof(pthread_t) == sizeof(void *),
               "the audio thread must take no lock");
_Static_assert((int)STREAM_MAX_CHANNELS <= (int)ROUTING_MAX_OUTPUTS, "the player must fill every channel");

/* Two periods and a fade, for the last of the sound to reach the queue. */
static const double FADING_NS = 150e6;
/* To open a card that was let go, and to learn its clock. */
static const double WAKING_NS = 700e6;

static const scene SILENCE = {.revision = UINT64_MAX};
static scene scene_slots[3];
static handover scenes = HANDOVER_OF(scene_slots);
static output_status health_slots[3];
static handover healths = HANDOVER_OF(health_slots);
static bool priority_raised, priority_refused;

/* The audio thread's while the stream runs, and the keeper's otherwise. */
static const opened_device *opening; /* only while it is being opened */
static stream_format format;
static output_status health;
typedef struct {
    dac_fit fit, former_fit; /* after a move, the sound goes on by the former until the new one has settled */
    int64_t frames_given;
} device_clock;
static device_clock playing, coming;

static _Atomic pthread_t audio_thread;
static atomic_uint period_count, is_silenced;

/* The fit to play by, or NULL while there is none. */
static const dac_fit *follow_clock(device_clock *clock, const stream_period *period) {
    clock->frames_given += period->lost_frames + period->slipped_frames;
    if (period->moved) {
        if (dac_fit_is_settled(&clock->fit)) clock->former_fit = clock->fit;
        dac_fit_init(&clock->fit, format.rate_hz);
    }
    if (period->after_gap) {
        dac_fit_restart(&clock->fit);
        dac_fit_restart(&clock->former_fit);
    }
    if (!isnan(period->stamp_ns))
        dac_fit_observe_queue(&clock->fit, clock->frames_given, period->queued_ns, period->stamp_ns);
    return dac_fit_is_settled(&clock->fit)          ? &clock->fit
           : dac_fit_is_settled(&clock->former_fit) ? &clock->former_fit
                                                    : NULL;
}

static void forget_clock(device_clock *clock) {
    dac_fit_init(&clock->fit, format.rate_hz);
    clock->former_fit = clock->fit;
}

static void on_coming_period(const stream_period *period) {
    if (period->moved) forget_clock(&coming);
    follow_clock(&coming, period);
    coming.frames_given += period->frames;
}

static void on_period(const stream_period *period) {
    audio_thread = pthread_self();
    if (period->moved || period->takes_over) health.device = health.device % INT_MAX + 1;
    const bool has_lost_sound = period->after_gap || period->lost_frames;
    health.underruns += has_lost_sound;
    if (has_lost_sound || period->takes_over) sound_chain_interrupt();
    if (period->takes_over) playing = coming;
    const dac_fit *fit = follow_clock(&playing, period);
    if (fit) {
        const scene *latest = is_silenced ? &SILENCE : handover_take(&scenes);
        sound_chain_render(latest, dac_fit_leaves_ns(fit, playing.frames_given), fit->frame_ns, period->samples,
                           period->frames);
        health.oldest_revision = sound_chain_oldest_revision();
        health.uncertainty_ns = dac_fit_uncertainty_ns(fit) + format.unreported_ns + sound_chain_lag_ns();
        health.frames += period->frames;
        period_count++;
    } else {
        memset(period->samples, 0, (size_t)period->frames * format.channels * sizeof(float));
    }
    playing.frames_given += period->frames;
    handover_put(&healths, &health);
}

/* The same after a restart, so that an exhibit stays in tune. */
static int number_of_device(void) {
    char words[2 * DEVICE_NAME_BYTES];
    snprintf(words, sizeof words, "%s %s %.0f", opening->name, format.path, format.rate_hz);
    const hash name = hash_of(words, strlen(words));
    return 1 + (int)(hash_prefix(&name) % INT_MAX);
}

static void prepare(const stream_format *opened) {
    format = *opened;
    health.device = number_of_device();
    sound_chain_set_format(format.rate_hz, format.channels);
    forget_clock(&playing);
    is_silenced = false;
    health.is_working = true;
    health.path = format.path;
    health.latency_ns = format.latency_ns;
    health.uncertainty_ns = format.unreported_ns;
    health.channels = format.device_channels;
    health.oldest_revision = 0;
    handover_put(&healths, &health);
}

bool output_open(device_wish wish, int wanted_channels, opened_device *opened, failure *why) {
    const stream_request request = {AUDIO_OUTPUT, wanted_channels, PLAYER_MIN_RATE, PLAYER_MAX_RATE,
                                    prepare,      on_period,       on_coming_period};
    opening = opened;
    if (!devices_open(wish, &request, opened, why)) return false;
    log_line("playing on %s, %d channel%s at %.0f Hz, through %s", opened->name, format.channels,
             format.channels == 1 ? "" : "s", format.rate_hz, format.path);
    return true;
}

void output_close(output_state next) {
    output_lower_priority();
    devices_close();
    priority_raised = false;
    health.is_working = next == OUTPUT_RESTING;
    health.oldest_revision = UINT64_MAX;
    health.latency_ns = format.latency_ns + (next == OUTPUT_RESTING ? WAKING_NS : 0);
    health.uncertainty_ns = 0;
    handover_put(&healths, &health);
}

bool output_has_channels(int wanted_channels) {
    return stream_channels(wanted_channels, format.device_channels) <= format.channels;
}

unsigned output_period_count(void) { return period_count; }

/* PortAudio's own switch for this keeps a refusal to itself. PipeWire's thread may have it from the desktop. */
int output_hurry_thread(pthread_t thread) {
    int policy;
    struct sched_param now;
    if (pthread_getschedparam(thread, &policy, &now) == 0 && now.sched_priority > 0) return 0;
    return pthread_setschedparam(thread, SCHED_FIFO, &(struct sched_param){.sched_priority = OUTPUT_PRIORITY});
}

void output_raise_priority(void) {
    if (priority_raised || priority_refused) return;
    const int error = output_hurry_thread(audio_thread);
    priority_raised = !error;
    priority_refused = error;
    if (error)
        log_line("real-time priority was refused (%s), so a busy machine may cause dropouts; allow rtprio %d in "
                 "/etc/security/limits.conf",
                 strerror(error), OUTPUT_PRIORITY);
}

void output_lower_priority(void) {
    if (!priority_raised || strcmp(format.path, PIPEWIRE_BACKEND.name) == 0) return; /* it could not be had back */
    pthread_setschedparam(audio_thread, SCHED_OTHER, &(struct sched_param){0});
    priority_raised = false;
}

void output_fall_silent(void) {
    is_silenced = true;
    usleep((useconds_t)((format.latency_ns + FADING_NS) / 1e3));
}

void output_show(const scene *latest) {
    scene_copy(handover_slot(&scenes), latest);
    handover_pass(&scenes);
}

output_status output_check(void) {
    output_status latest = *(const output_status *)handover_take(&healths);
    if (!latest.is_working) latest.oldest_revision = UINT64_MAX; /* as before there has been a card */
    return latest;
}
