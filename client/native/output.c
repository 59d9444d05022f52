#include "client/native/output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "client/native/handover.h"
#include "client/native/sound_chain.h"
#include "core/clock/dac_fit.h"
#include "os/log.h"
#include "os/monotonic.h"

/* Waking the audio thread costs more than what it computes, and a long queue rides out a busy machine. */
static const double PERIOD_S = 0.04, QUEUE_S = 0.08;
/* A driver that claims more is not telling the time. */
static const double MAX_LATENCY_S = 5;
enum { PRIORITY = 20 };

static scene silence, scene_slots[3];
static handover scenes = HANDOVER_OF(scene_slots);
static bool priority_asked, priority_refused;

/* The audio thread's own, once the stream runs. */
static int channels;
static dac_fit dac;
static int64_t frames_given;
static double usual_latency_s;

static _Atomic pthread_t audio_thread;
static _Atomic uint64_t oldest_revision = UINT64_MAX;
static _Atomic int64_t frames_rendered; /* which stand still on a card that only ever underruns */
static _Atomic double latency_ns;
static atomic_bool playing;
static atomic_int underruns, card_channels;

static int on_period(const void *input, void *out, unsigned long frames, const PaStreamCallbackTimeInfo *time,
                     PaStreamCallbackFlags flags, void *unused) {
    (void)input, (void)unused;
    const double now_ns = (double)monotonic_ns();
    /* The two times are on the wall clock, or zero, with some drivers; only their difference means anything. */
    const double latency_s = time->outputBufferDacTime - time->currentTime;
    atomic_store(&audio_thread, pthread_self());
    if (flags & paOutputUnderflow) {
        atomic_fetch_add(&underruns, 1);
        dac_fit_restart(&dac);
        sound_chain_interrupt();
    }
    const double queued_ns = 1e9 * (latency_s > 0 && latency_s < MAX_LATENCY_S ? latency_s : usual_latency_s);
    dac_fit_observe_queue(&dac, frames_given, queued_ns, now_ns);
    if (dac_fit_is_settled(&dac)) {
        const scene *latest = handover_take(&scenes);
        const double leaves_ns = dac_fit_leaves_ns(&dac, frames_given);
        sound_chain_render(latest, leaves_ns, dac.frame_ns, out, (int)frames);
        atomic_store(&oldest_revision, sound_chain_oldest_revision());
        atomic_fetch_add(&frames_rendered, (int64_t)frames);
    } else {
        memset(out, 0, frames * channels * sizeof(float));
    }
    frames_given += (int64_t)frames;
    return paContinue;
}

/* PortAudio's own switch for this keeps a refusal to itself. */
void output_raise_priority(void) {
    if (priority_asked || priority_refused) return;
    priority_asked = true;
    const int error = pthread_setschedparam(atomic_load(&audio_thread), SCHED_FIFO,
                                            &(struct sched_param){.sched_priority = PRIORITY});
    priority_refused = error;
    if (error)
        log_line("real-time priority was refused (%s), so a busy machine may cause dropouts; allow rtprio %d in "
                 "/etc/security/limits.conf",
                 strerror(error), PRIORITY);
}

void output_lower_priority(void) {
    if (priority_asked) pthread_setschedparam(atomic_load(&audio_thread), SCHED_OTHER, &(struct sched_param){0});
    priority_asked = false;
}

/* A card of some size is opened whole, so that using one more of its channels later needs no gap. */
static int choose_channels(int wanted_channels) {
    const bool whole = wanted_channels > card_channels || (wanted_channels > 2 && card_channels <= ROUTING_MAX_OUTPUTS);
    return whole ? card_channels : wanted_channels;
}

bool output_has_channels(int wanted_channels) { return choose_channels(wanted_channels) == channels; }

PaStream *output_open(PaDeviceIndex device, int wanted_channels, failure *why) {
    const PaDeviceInfo *info = Pa_GetDeviceInfo(device);
    card_channels = info->maxOutputChannels;
    channels = choose_channels(wanted_channels);
    const PaStreamParameters format = {device, channels, paFloat32, QUEUE_S, NULL};
    const double rate_hz =
        Pa_IsFormatSupported(NULL, &format, SONG_RATE) == paFormatIsSupported ? SONG_RATE : info->defaultSampleRate;
    if (rate_hz < PLAYER_MIN_RATE || rate_hz > PLAYER_MAX_RATE) {
        failure_set(why, "%s: its rate of %.0f Hz is not from %d to %d", info->name, rate_hz, PLAYER_MIN_RATE,
                    PLAYER_MAX_RATE);
        return NULL;
    }
    unsigned long period_frames = 1; /* many cards take only powers of two */
    while ((double)period_frames < 0.7 * PERIOD_S * rate_hz) period_frames *= 2;

    PaStream *stream;
    PaError error = Pa_OpenStream(&stream, NULL, &format, rate_hz, period_frames, paClipOff, on_period, NULL);
    if (error == paNoError) {
        usual_latency_s = Pa_GetStreamInfo(stream)->outputLatency;
        latency_ns = 1e9 * (usual_latency_s + (double)period_frames / rate_hz);
        sound_chain_set_format(rate_hz, channels);
        dac_fit_init(&dac, rate_hz);
        oldest_revision = 0;
        error = Pa_StartStream(stream);
    }
    if (error != paNoError) {
        failure_set(why, "the sound card %s cannot be opened: %s", info->name, Pa_GetErrorText(error));
        return NULL;
    }
    log_line("playing on %s, %d channel%s at %.0f Hz", info->name, channels, channels == 1 ? "" : "s", rate_hz);
    playing = true;
    return stream;
}

void output_close(void) {
    playing = false;
    output_lower_priority();
    Pa_Terminate(); /* closes the stream */
    oldest_revision = UINT64_MAX;
}

void output_wait_for_silence(void) { Pa_Sleep((long)(latency_ns / 1e6 + 2e3 * PERIOD_S) + 10); }

void output_show(const scene *latest) { handover_put(&scenes, latest); }

void output_fade_out(void) {
    silence.revision = UINT64_MAX;
    output_show(&silence);
}

uint64_t output_oldest_revision(void) { return oldest_revision; }

output_health output_check(void) {
    return (output_health){playing, latency_ns, underruns, frames_rendered, card_channels};
}
