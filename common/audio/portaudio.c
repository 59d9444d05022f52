/* Sound cards, ALSA's plug-ins and JACK, through PortAudio. */
#include "audio/backend.h"

#include <dlfcn.h>
#include <link.h>
#include <pa_linux_alsa.h>
#include <stdio.h>
#include <string.h>

#include "audio/alsa_cards.h"
#include "audio/alsa_route.h"
#include "os/monotonic.h"

/* Waking the audio thread costs more than what it computes, and a long queue rides out a busy machine. */
static const double PERIOD_S = 0.04, QUEUE_S = 0.08, INPUT_QUEUE_S = 0.2;
/* Each period of an input is a timestamp, and only the promptest of many is near the truth. */
enum { INPUT_PERIOD_FRAMES = 256, INPUT_PERIODS = 32 };
/* A driver that claims more is not telling the time. */
static const double MAX_LATENCY_S = 5;
/* dmix reports how full its own buffer is, and drops the delay that a USB card adds behind it. */
static const double SHARED_UNREPORTED_NS = 5e6;
/* The plug-ins for sound servers misreport their queues by up to a cycle. */
static const double SERVER_UNREPORTED_NS = 10e6;

static bool is_started;
static void (*on_period)(const stream_period *period);
static double usual_latency_s;

enum { MAX_PLUGINS = 64 };

typedef struct {
    const char *paths[MAX_PLUGINS];
    int count;
} plugin_list;

static int note_plugin(struct dl_phdr_info *library, size_t size, void *list) {
    (void)size;
    plugin_list *plugins = list;
    if (strstr(library->dlpi_name, "libasound_module_") && plugins->count < MAX_PLUGINS)
        plugins->paths[plugins->count++] = library->dlpi_name;
    return 0;
}

/* Each scan would load ALSA's plugins anew, and their libraries leak some kilobytes each time: a gigabyte in a day of
 * waiting for a card. */
static void keep_plugins_loaded(void) {
    plugin_list plugins = {0};
    dl_iterate_phdr(note_plugin, &plugins);
    for (int i = 0; i < plugins.count; i++) {
        void *plugin = dlopen(plugins.paths[i], RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        if (plugin) dlclose(plugin);
    }
}

static int channels_of(const PaDeviceInfo *info, audio_direction direction) {
    return direction == AUDIO_INPUT ? info->maxInputChannels : info->maxOutputChannels;
}

static bool is_alsa(const PaDeviceInfo *info) { return Pa_GetHostApiInfo(info->hostApi)->type == paALSA; }

/* The card's entry if it has one, or else a new one. */
static audio_device *entry_for(const PaDeviceInfo *info, device_list *devices) {
    const char *mark = strrchr(info->name, '(');
    for (audio_device *card = devices->items; mark && card < devices->items + devices->count; card++)
        if (strncmp(card->address, "hw:", 3) == 0 && strcmp(strrchr(card->name, '('), mark) == 0) return card;
    audio_device *device = device_list_add(devices);
    if (device && is_alsa(info)) snprintf(device->address, sizeof device->address, "%s", info->name);
    return device;
}

static bool start(audio_direction direction, device_list *devices, failure *why) {
    if (!alsa_has_configuration()) return true; /* PortAudio 19.6 would fail an assertion */
    const PaError error = Pa_Initialize();
    keep_plugins_loaded();
    if (error != paNoError) return FAIL(why, "PortAudio cannot start: %s", Pa_GetErrorText(error));
    is_started = true;
    alsa_cards_list(direction, devices);
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); index++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
        audio_device *device = channels_of(info, direction) ? entry_for(info, devices) : NULL;
        if (!device) continue;
        snprintf(device->name, sizeof device->name, "%s", info->name);
        device->channels = channels_of(info, direction);
        device->rate_hz = info->defaultSampleRate;
        device->is_default = strcmp(info->name, "default") == 0;
    }
    return true;
}

/* The two times are on the wall clock, or zero, with some drivers; only their difference means anything. */
static int on_buffer(const void *in, void *out, unsigned long frames, const PaStreamCallbackTimeInfo *time,
                     PaStreamCallbackFlags flags, void *unused) {
    (void)unused;
    const double now_ns = (double)monotonic_ns();
    const double latency_s =
        out ? time->outputBufferDacTime - time->currentTime : time->currentTime - time->inputBufferAdcTime;
    const double believed_s = latency_s > 0 && latency_s < MAX_LATENCY_S ? latency_s : usual_latency_s;
    on_period(&(stream_period){.samples = out ? out : (float *)in,
                               .frames = (int)frames,
                               .after_gap = flags & (paOutputUnderflow | paInputOverflow),
                               .stamp_ns = now_ns,
                               .queued_ns = out ? 1e9 * believed_s : -1e9 * believed_s});
    return paContinue;
}

static void describe_path(const audio_device *device, const alsa_offer *offer, audio_direction direction,
                          stream_format *format) {
    const alsa_route route = alsa_route_of(offer->address, direction);
    const bool is_server = route.end == ALSA_TO_PIPEWIRE || route.end == ALSA_TO_PULSEAUDIO;
    const bool hides_delay = route.is_shared && alsa_cards_is_usb(route.card);
    format->unreported_ns = is_server ? SERVER_UNREPORTED_NS : hides_delay ? SHARED_UNREPORTED_NS : 0;
    format->path = is_server                                      ? "ALSA to a sound server"
                   : route.is_shared                              ? "ALSA, shared"
                   : strcmp(offer->address, device->address) != 0 ? "ALSA, converted"
                                                                  : "ALSA";
}

/* For a device that is not ALSA's. */
static PaDeviceIndex find_by_name(const audio_device *device, const stream_request *request, stream_format *format) {
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); index++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
        if (strcmp(info->name, device->name) != 0) continue;
        *format = (stream_format){.rate_hz = device->rate_hz,
                                  .channels = stream_channels(request->channels, device->channels),
                                  .device_channels = device->channels,
                                  .path = Pa_GetHostApiInfo(info->hostApi)->type == paJACK ? "JACK" : "OSS"};
        return index;
    }
    return paNoDevice;
}

static PaError run_stream(PaStreamParameters parameters, const stream_request *request, stream_format *format) {
    const bool is_input = request->direction == AUDIO_INPUT;
    unsigned long period_frames = INPUT_PERIOD_FRAMES; /* many cards take only powers of two */
    while (!is_input && (double)period_frames < 0.7 * PERIOD_S * format->rate_hz) period_frames *= 2;
    if (is_input) PaAlsa_SetNumPeriods(INPUT_PERIODS);
    parameters.channelCount = format->channels;
    parameters.sampleFormat = paFloat32;
    parameters.suggestedLatency = is_input ? INPUT_QUEUE_S : QUEUE_S;
    PaStream *stream;
    const PaError error = Pa_OpenStream(&stream, is_input ? &parameters : NULL, is_input ? NULL : &parameters,
                                        format->rate_hz, period_frames, paClipOff, on_buffer, NULL);
    if (error != paNoError) return error;
    usual_latency_s = Pa_GetStreamInfo(stream)->outputLatency;
    format->latency_ns = 1e9 * (usual_latency_s + (double)period_frames / format->rate_hz);
    on_period = request->on_period;
    request->prepare(format);
    return Pa_StartStream(stream);
}

static bool open_stream(const audio_device *device, const stream_request *request, stream_format *format,
                        failure *why) {
    PaStreamParameters parameters = {.device = paUseHostApiSpecificDeviceSpecification};
    PaAlsaStreamInfo by_address;
    alsa_offer offer;
    if (!*device->address) {
        parameters.device = find_by_name(device, request, format);
    } else if (alsa_cards_ask(device, request, &offer, why)) {
        *format = (stream_format){.rate_hz = offer.rate_hz, offer.channels, offer.most_channels};
        describe_path(device, &offer, request->direction, format);
        PaAlsa_InitializeStreamInfo(&by_address);
        by_address.deviceString = offer.address;
        parameters.hostApiSpecificStreamInfo = &by_address;
    } else {
        return false;
    }
    if (format->rate_hz < request->min_rate_hz || format->rate_hz > request->max_rate_hz)
        return FAIL(why, "%s: its rate of %.0f Hz is not from %.0f to %.0f", device->name, format->rate_hz,
                    request->min_rate_hz, request->max_rate_hz);
    if (format->channels > STREAM_MAX_CHANNELS)
        return FAIL(why, "%s takes no fewer than %d channels, and the limit is %d", device->name, format->channels,
                    STREAM_MAX_CHANNELS);
    const PaError error = run_stream(parameters, request, format);
    return error == paNoError || FAIL_AS(why, error == paDeviceUnavailable ? DEVICE_IN_USE : NULL,
                                         "%s cannot be opened: %s", device->name, Pa_GetErrorText(error));
}

static void stop(void) {
    if (is_started) Pa_Terminate();
    is_started = false;
}

const audio_backend PORTAUDIO_BACKEND = {"PortAudio", start, open_stream, stop};
