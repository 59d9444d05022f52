/* A PulseAudio stream, timed by the server's own reports. ALSA's plug-in passes on only a smoothed guess at those. */
#include "audio/backend.h"

#include <math.h>
#include <pulse/pulseaudio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "audio/changeover.h"
#include "audio/library.h"
#include "os/monotonic.h"

/* clang-format off */
#define FUNCTIONS(X)                                                                                                   \
    X(pa_threaded_mainloop_new) X(pa_threaded_mainloop_get_api) X(pa_threaded_mainloop_start)                          \
    X(pa_threaded_mainloop_stop) X(pa_threaded_mainloop_free) X(pa_threaded_mainloop_lock)                             \
    X(pa_threaded_mainloop_unlock) X(pa_threaded_mainloop_wait) X(pa_threaded_mainloop_signal) X(pa_context_new)       \
    X(pa_context_set_state_callback) X(pa_context_connect) X(pa_context_get_state) X(pa_context_disconnect)            \
    X(pa_context_unref) X(pa_context_errno) X(pa_context_get_server_info) X(pa_context_get_sink_info_list)             \
    X(pa_context_get_source_info_list) X(pa_operation_get_state) X(pa_operation_unref) X(pa_strerror)                  \
    X(pa_stream_new) X(pa_stream_set_state_callback) X(pa_stream_set_write_callback) X(pa_stream_set_read_callback)    \
    X(pa_stream_set_underflow_callback) X(pa_stream_set_moved_callback) X(pa_stream_set_suspended_callback)            \
    X(pa_stream_connect_playback) X(pa_stream_connect_record) X(pa_stream_get_state) X(pa_stream_unref)                \
    X(pa_stream_begin_write) X(pa_stream_write) X(pa_stream_peek) X(pa_stream_drop) X(pa_stream_update_timing_info)    \
    X(pa_stream_get_timing_info) X(pa_stream_disconnect) X(pa_context_subscribe) X(pa_context_set_subscribe_callback)
/* clang-format on */

/* The server asks for a period at a time, and keeps the rest of the queue between itself and the card. */
static const double PERIOD_S = 0.03, QUEUE_S = 0.15, INPUT_PERIOD_S = 0.02;
/* PipeWire's stand-in for PulseAudio reports its queue only to the nearest cycle. */
static const double STAND_IN_UNREPORTED_NS = 10e6;

static struct { FUNCTIONS(LIBRARY_FIELD) } pa;

/* Under the loop's lock, which its thread holds in every callback. */
static struct {
    pa_threaded_mainloop *loop;
    pa_context *context;
    audio_direction direction;
    device_list *devices;
    pa_channel_map maps[MAX_DEVICES];
    char default_name[DEVICE_NAME_BYTES];
    bool is_stand_in;
    pa_sample_spec spec;
    const pa_channel_map *map; /* NULL for the usual one */
    size_t frame_bytes;
} server;

/* Likewise. A stream that has been closed is called until the server hears of that, when its slot may be another's. */
typedef struct {
    pa_stream *stream;
    int64_t passed_bytes, asked_at_bytes;
    bool after_gap, moved, asking;
    double stamp_ns, stamp_frame; /* which was at the device at that time */
} server_stream;

static server_stream streams[CHANGEOVER_SLOTS];

static void wake(void) { pa.pa_threaded_mainloop_signal(server.loop, 0); }

static void on_context_state(pa_context *context, void *unused) {
    (void)context, (void)unused;
    wake();
}

static void on_stream_state(pa_stream *stream, void *unused) {
    (void)stream, (void)unused;
    wake();
}

/* The library lets this variable overrule the desktop's choice. */
static const char *overruling_name(void) {
    return getenv(server.direction == AUDIO_INPUT ? "PULSE_SOURCE" : "PULSE_SINK");
}

static void on_server_info(pa_context *context, const pa_server_info *info, void *unused) {
    (void)context, (void)unused;
    wake();
    if (!info) return;
    const char *name = overruling_name();
    if (!name) name = server.direction == AUDIO_INPUT ? info->default_source_name : info->default_sink_name;
    snprintf(server.default_name, sizeof server.default_name, "%s", name ? name : "");
    server.is_stand_in = info->server_name && strstr(info->server_name, "PipeWire");
    changeover_tend(server.default_name);
}

static void add_device(const char *name, const char *title, pa_sample_spec spec, const pa_channel_map *map) {
    audio_device *device = device_list_add(server.devices);
    if (!device) return;
    *device = (audio_device){
        .channels = spec.channels, .rate_hz = spec.rate, .is_default = strcmp(name, server.default_name) == 0};
    snprintf(device->address, sizeof device->address, "%s", name);
    snprintf(device->name, sizeof device->name, "%.180s (PulseAudio)", title ? title : name);
    server.maps[device - server.devices->items] = *map;
}

static void on_sink(pa_context *context, const pa_sink_info *info, int ended, void *unused) {
    (void)context, (void)unused;
    if (!ended) add_device(info->name, info->description, info->sample_spec, &info->channel_map);
    wake();
}

static void on_source(pa_context *context, const pa_source_info *info, int ended, void *unused) {
    (void)context, (void)unused;
    if (!ended) add_device(info->name, info->description, info->sample_spec, &info->channel_map);
    wake();
}

static bool finish(pa_operation *operation) {
    if (!operation) return false;
    while (pa.pa_operation_get_state(operation) == PA_OPERATION_RUNNING) pa.pa_threaded_mainloop_wait(server.loop);
    const bool done = pa.pa_operation_get_state(operation) == PA_OPERATION_DONE;
    pa.pa_operation_unref(operation);
    return done;
}

static bool list_devices(void) {
    pa.pa_context_set_state_callback(server.context, on_context_state, NULL);
    if (pa.pa_context_connect(server.context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL) < 0) return false;
    for (pa_context_state_t state; (state = pa.pa_context_get_state(server.context)) != PA_CONTEXT_READY;) {
        if (!PA_CONTEXT_IS_GOOD(state)) return false;
        pa.pa_threaded_mainloop_wait(server.loop);
    }
    return finish(pa.pa_context_get_server_info(server.context, on_server_info, NULL)) &&
           finish(server.direction == AUDIO_INPUT ? pa.pa_context_get_source_info_list(server.context, on_source, NULL)
                                                  : pa.pa_context_get_sink_info_list(server.context, on_sink, NULL));
}

static const char *last_error(void) { return pa.pa_strerror(pa.pa_context_errno(server.context)); }

static bool connect_server(audio_direction direction, device_list *devices, failure *why) {
    static const char *const NAMES[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    if (!library_load("libpulse.so.0", NAMES, &pa, why)) return false;
    server.direction = direction;
    server.devices = devices;
    server.loop = pa.pa_threaded_mainloop_new();
    if (server.loop) server.context = pa.pa_context_new(pa.pa_threaded_mainloop_get_api(server.loop), "Tutti");
    if (!server.context || pa.pa_threaded_mainloop_start(server.loop) < 0)
        return FAIL(why, "PulseAudio's library cannot start");
    pa.pa_threaded_mainloop_lock(server.loop);
    const bool ok = list_devices() || FAIL(why, "PulseAudio does not answer: %s", last_error());
    pa.pa_threaded_mainloop_unlock(server.loop);
    return ok;
}

static void on_break(pa_stream *stream, void *own) {
    server_stream *self = own;
    if (stream != self->stream) return;
    self->after_gap = true;
    self->stamp_ns = NAN;
}

static void on_moved(pa_stream *stream, void *own) {
    server_stream *self = own;
    if (stream != self->stream) return;
    self->moved = true;
    self->stamp_ns = NAN;
}

/* The server reads its device and then the wall clock, so a report errs only on the late side. */
static void on_timing(pa_stream *stream, int succeeded, void *own) {
    server_stream *self = own;
    if (stream != self->stream) return;
    self->asking = false;
    const pa_timing_info *info = succeeded ? pa.pa_stream_get_timing_info(stream) : NULL;
    const bool is_input = server.direction == AUDIO_INPUT;
    if (!info || !info->playing || (is_input ? info->write_index_corrupt : info->read_index_corrupt)) return;
    const double ahead_us = (double)info->source_usec - (double)info->sink_usec;
    self->stamp_frame = (double)(is_input ? info->write_index : info->read_index) / (double)server.frame_bytes +
                        ahead_us * STREAM_USUAL_RATE / 1e6;
    self->stamp_ns = (double)monotonic_of(CLOCK_REALTIME, info->timestamp.tv_sec * INT64_C(1000000000) +
                                                              info->timestamp.tv_usec * INT64_C(1000));
}

static void pass_period(server_stream *self, float *samples, size_t size) {
    const double first_frame = (double)self->passed_bytes / (double)server.frame_bytes;
    changeover_pass((int)(self - streams),
                    (stream_period){.samples = samples,
                                    .frames = (int)(size / server.frame_bytes),
                                    .after_gap = self->after_gap,
                                    .moved = self->moved,
                                    .stamp_ns = self->stamp_ns,
                                    .queued_ns = (first_frame - self->stamp_frame) * 1e9 / STREAM_USUAL_RATE});
    self->after_gap = self->moved = false;
    self->stamp_ns = NAN;
}

static void ask_for_timing(server_stream *self) {
    pa_operation *operation = self->asking ? NULL : pa.pa_stream_update_timing_info(self->stream, on_timing, self);
    if (!operation) return;
    self->asking = true;
    pa.pa_operation_unref(operation);
}

static void on_room(pa_stream *stream, size_t room, void *own) {
    server_stream *self = own;
    if (stream != self->stream) return;
    for (size_t size; (size = room / server.frame_bytes * server.frame_bytes); room -= size) {
        void *samples;
        if (pa.pa_stream_begin_write(stream, &samples, &size) < 0 || !size) return;
        pass_period(self, samples, size);
        pa.pa_stream_write(stream, samples, size, NULL, 0, PA_SEEK_RELATIVE);
        self->passed_bytes += (int64_t)size;
    }
    ask_for_timing(self);
    changeover_tend(server.default_name);
}

static uint32_t bytes_of(double seconds) {
    return (uint32_t)(seconds * STREAM_USUAL_RATE) * (uint32_t)server.frame_bytes;
}

/* Asking wakes the server, which then sends whatever few frames it has. Asking again for those would never end. */
static void on_sound(pa_stream *stream, size_t size, void *own) {
    server_stream *self = own;
    for (const void *samples; pa.pa_stream_peek(stream, &samples, &size) == 0 && size; pa.pa_stream_drop(stream)) {
        if (samples)
            pass_period(self, (float *)samples, size);
        else
            on_break(stream, self);
        self->passed_bytes += (int64_t)size;
    }
    if (self->passed_bytes - self->asked_at_bytes < bytes_of(INPUT_PERIOD_S)) return;
    self->asked_at_bytes = self->passed_bytes;
    ask_for_timing(self);
}

/* Opened whole, a device has its channels in its own order. */
static const pa_channel_map *map_of(const audio_device *device, int channels) {
    for (int i = 0; i < server.devices->count; i++)
        if (strcmp(server.devices->items[i].name, device->name) == 0 && server.maps[i].channels == channels)
            return &server.maps[i];
    return NULL;
}

static bool connect_stream(server_stream *self, const char *address) {
    pa_stream *stream = pa.pa_stream_new(server.context, "Tutti", &server.spec, server.map);
    *self = (server_stream){.stream = stream, .stamp_ns = NAN};
    if (!stream) return false;
    pa.pa_stream_set_state_callback(stream, on_stream_state, NULL);
    pa.pa_stream_set_write_callback(stream, on_room, self);
    pa.pa_stream_set_read_callback(stream, on_sound, self);
    pa.pa_stream_set_underflow_callback(stream, on_break, self);
    pa.pa_stream_set_moved_callback(stream, on_moved, self);
    pa.pa_stream_set_suspended_callback(stream, on_break, self);
    const pa_buffer_attr queue = {.maxlength = UINT32_MAX,
                                  .tlength = bytes_of(QUEUE_S),
                                  .prebuf = UINT32_MAX,
                                  .minreq = bytes_of(PERIOD_S),
                                  .fragsize = bytes_of(INPUT_PERIOD_S)};
    /* A stream stays on the device that it names. One that was asked for is waited for, and the default is followed
     * by another stream. */
    const char *name = *address ? address : NULL;
    const pa_stream_flags_t flags = PA_STREAM_ADJUST_LATENCY | (name ? PA_STREAM_DONT_MOVE : 0);
    return (server.direction == AUDIO_INPUT
                ? pa.pa_stream_connect_record(stream, name, &queue, flags)
                : pa.pa_stream_connect_playback(stream, name, &queue, flags, NULL, NULL)) >= 0;
}

static bool open_slot(int slot, const char *address) { return connect_stream(&streams[slot], address); }

static void close_slot(int slot) {
    pa_stream *stream = streams[slot].stream;
    if (!stream) return;
    pa.pa_stream_disconnect(stream);
    pa.pa_stream_unref(stream);
    streams[slot].stream = NULL;
}

static void on_server_change(pa_context *context, pa_subscription_event_type_t type, uint32_t index, void *unused) {
    (void)type, (void)index, (void)unused;
    pa_operation *operation = pa.pa_context_get_server_info(context, on_server_info, NULL);
    if (operation) pa.pa_operation_unref(operation);
}

static void on_subscribed(pa_context *context, int succeeded, void *unused) {
    (void)succeeded, (void)unused;
    on_server_change(context, 0, 0, NULL); /* in case it has just changed */
    wake();
}

static bool watch_default(void) {
    pa.pa_context_set_subscribe_callback(server.context, on_server_change, NULL);
    return finish(pa.pa_context_subscribe(server.context, PA_SUBSCRIPTION_MASK_SERVER, on_subscribed, NULL));
}

static bool wait_for_stream(pa_stream *stream) {
    while (pa.pa_stream_get_state(stream) == PA_STREAM_CREATING) pa.pa_threaded_mainloop_wait(server.loop);
    return pa.pa_stream_get_state(stream) == PA_STREAM_READY;
}

static bool open_stream(const audio_device *device, const stream_request *request, stream_format *format,
                        failure *why) {
    /* A microphone is opened whole, because asking for one channel would mix them all. */
    const int channels =
        request->direction == AUDIO_INPUT ? device->channels : stream_channels(request->channels, device->channels);
    *format = (stream_format){STREAM_USUAL_RATE,
                              channels,
                              device->channels,
                              1e9 * QUEUE_S,
                              server.is_stand_in ? STAND_IN_UNREPORTED_NS : SERVER_SMOOTHING_NS,
                              server.is_stand_in ? "PulseAudio on PipeWire" : "PulseAudio"};
    request->prepare(format);
    pa.pa_threaded_mainloop_lock(server.loop);
    server.spec = (pa_sample_spec){PA_SAMPLE_FLOAT32NE, STREAM_USUAL_RATE, (uint8_t)channels};
    server.map = channels > 2 ? map_of(device, channels) : NULL;
    server.frame_bytes = channels * sizeof(float);
    const bool follows = !*device->address && request->on_coming_period && !overruling_name();
    changeover_init(request, channels, follows ? server.default_name : NULL,
                    (changeover_streams){open_slot, close_slot});
    const bool ok = (connect_stream(streams, follows ? server.default_name : device->address) &&
                     wait_for_stream(streams->stream) && (!follows || watch_default())) ||
                    FAIL(why, "%s cannot be opened: %s", device->name, last_error());
    pa.pa_threaded_mainloop_unlock(server.loop);
    return ok;
}

static void disconnect_server(void) {
    if (!server.loop) return;
    pa.pa_threaded_mainloop_stop(server.loop);
    if (server.context) pa.pa_context_disconnect(server.context);
    for (int slot = 0; slot < CHANGEOVER_SLOTS; slot++) close_slot(slot);
    changeover_release();
    if (server.context) pa.pa_context_unref(server.context);
    pa.pa_threaded_mainloop_free(server.loop);
    memset(&server, 0, sizeof server);
}

const audio_backend PULSEAUDIO_BACKEND = {"PulseAudio", connect_server, open_stream, disconnect_server};
