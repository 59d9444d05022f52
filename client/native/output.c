#include "client/native/output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "audio/devices.h"
#include "client/native/handover.h"
#include "client/native/sound_chain.h"
#include "core/clock/dac_fit.h"
#include "os/log.h"
#include "os/monotonic.h"

/* Waking the audio thread costs more than what it computes, and a long queue rides out a busy machine. */
static const double PERIOD_S = 0.04, QUEUE_S = 0.08;
/* A driver that claims more is not telling the time. */
static const double MAX_LATENCY_S = 5;
enum { PRIORITY = 20, STALLED_WATCHES = 2 };

static const char *device_name;
static PaStream *stream;
static scene silence, scene_slots[3];
static handover scenes = HANDOVER_OF(scene_slots);
static int idle_watches, wanted_channels = 2, card_channels;
static bool priority_asked, priority_refused;

/* The audio thread's own, once the stream runs. */
static int channels;
static dac_fit dac;
static _Atomic int64_t frames_given;
static double usual_latency_s, period_s;

static _Atomic pthread_t audio_thread;
static _Atomic uint64_t oldest_revision;
static atomic_bool was_called;
static atomic_int underruns;

static int on_period(const void *input, void *out, unsigned long frames, const PaStreamCallbackTimeInfo *time,
                     PaStreamCallbackFlags flags, void *unused) {
    (void)input, (void)unused;
    const double now_ns = (double)monotonic_ns();
    /* The two times are on the wall clock, or zero, with some drivers; only their difference means anything. */
    const double latency_s = time->outputBufferDacTime - time->currentTime;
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
    } else {
        memset(out, 0, frames * channels * sizeof(float));
    }
    frames_given += (int64_t)frames;
    atomic_store(&audio_thread, pthread_self());
    atomic_store(&was_called, true);
    return paContinue;
}

/* PortAudio's own switch for this keeps a refusal to itself. */
static void ask_for_priority(void) {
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

/* A card of some size is opened whole, so that using one more of its channels later needs no gap. */
static int choose_channels(void) {
    const bool whole = wanted_channels > card_channels || (wanted_channels > 2 && card_channels <= ROUTING_MAX_OUTPUTS);
    return whole ? card_channels : wanted_channels;
}

static bool start_stream(PaDeviceIndex device, failure *why) {
    const PaDeviceInfo *info = Pa_GetDeviceInfo(device);
    card_channels = info->maxOutputChannels;
    channels = choose_channels();
    const PaStreamParameters format = {device, channels, paFloat32, QUEUE_S, NULL};
    const double rate_hz =
        Pa_IsFormatSupported(NULL, &format, SONG_RATE) == paFormatIsSupported ? SONG_RATE : info->defaultSampleRate;
    if (rate_hz < PLAYER_MIN_RATE || rate_hz > PLAYER_MAX_RATE)
        return FAIL(why, "%s: its rate of %.0f Hz is not from %d to %d", info->name, rate_hz, PLAYER_MIN_RATE,
                    PLAYER_MAX_RATE);
    unsigned long period_frames = 1; /* many cards take only powers of two */
    while ((double)period_frames < 0.7 * PERIOD_S * rate_hz) period_frames *= 2;

    PaError error = Pa_OpenStream(&stream, NULL, &format, rate_hz, period_frames, paClipOff, on_period, NULL);
    if (error == paNoError) {
        period_s = (double)period_frames / rate_hz;
        usual_latency_s = Pa_GetStreamInfo(stream)->outputLatency;
        sound_chain_set_format(rate_hz, channels);
        dac_fit_init(&dac, rate_hz);
        error = Pa_StartStream(stream);
    }
    if (error != paNoError)
        return FAIL(why, "the sound card %s cannot be opened: %s", info->name, Pa_GetErrorText(error));
    log_line("playing on %s, %d channel%s at %.0f Hz", info->name, channels, channels == 1 ? "" : "s", rate_hz);
    priority_asked = false;
    return true;
}

static void let_go(void) {
    Pa_Terminate(); /* closes the stream */
    stream = NULL;
    atomic_store(&was_called, false);
}

static bool open_device(failure *why) {
    if (!devices_scan(DEVICES_OUTPUT, why)) return false;
    const PaDeviceIndex device = devices_find(DEVICES_OUTPUT, device_name, why);
    if (device != paNoDevice && start_stream(device, why)) return true;
    let_go();
    return false;
}

bool output_open(const char *device, failure *why) {
    device_name = device;
    return open_device(why);
}

void output_close(void) {
    if (!stream) return;
    silence.revision = UINT64_MAX;
    output_show(&silence);
    Pa_Sleep((long)(1000 * (usual_latency_s + 3 * period_s)));
    let_go();
}

void output_watch(void) {
    idle_watches = atomic_exchange(&was_called, false) ? 0 : idle_watches + 1;
    if (!idle_watches) ask_for_priority();
    if (idle_watches < STALLED_WATCHES) return;
    if (stream) {
        log_line("the sound card has stopped; trying to open it again");
        let_go();
    }
    failure why;
    if (open_device(&why)) idle_watches = 0;
}

void output_want_channels(int count) {
    if (count <= wanted_channels) return;
    wanted_channels = count;
    failure why;
    if (!stream || choose_channels() == channels) return;
    let_go();
    if (!open_device(&why)) log_line("%s", why.text);
}

void output_show(const scene *latest) { handover_put(&scenes, latest); }

uint64_t output_oldest_revision(void) { return stream ? atomic_load(&oldest_revision) : UINT64_MAX; }

output_health output_check(void) {
    return (output_health){stream, 1e9 * (usual_latency_s + period_s), atomic_load(&underruns), frames_given,
                           card_channels};
}
