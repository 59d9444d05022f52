/* A stream in PipeWire's graph. ALSA's plug-in for PipeWire misreports its queue by up to a cycle; the graph's own
 * clock is good to the sample. */
#include "audio/backend.h"

#include <errno.h>
#include <math.h>
#include <pipewire/pipewire.h>
#include <spa/param/audio/format-utils.h>
#include <stdatomic.h>

#include <pipewire/extensions/metadata.h> /* needs pipewire.h first */

#include "audio/changeover.h"
#include "audio/library.h"
#include "os/monotonic.h"

/* clang-format off */
#define FUNCTIONS(X)                                                                                                   \
    X(pw_init) X(pw_thread_loop_new) X(pw_thread_loop_get_loop) X(pw_thread_loop_start) X(pw_thread_loop_stop)         \
    X(pw_thread_loop_destroy) X(pw_thread_loop_lock) X(pw_thread_loop_unlock) X(pw_thread_loop_signal)                 \
    X(pw_thread_loop_timed_wait) X(pw_context_new) X(pw_context_connect) X(pw_context_destroy) X(pw_core_disconnect)   \
    X(pw_proxy_destroy) X(pw_properties_new) X(pw_properties_set) X(pw_stream_new) X(pw_stream_add_listener)           \
    X(pw_stream_connect) X(pw_stream_destroy) X(pw_stream_dequeue_buffer) X(pw_stream_queue_buffer)                    \
    X(pw_stream_get_time_n)
/* clang-format on */

enum { PATIENCE_S = 2, TEND_NS = 200000000, REREAD_NS = 500000000 };

/* The longest cycle that PipeWire allows by default. Other programs may shorten it. */
#define CYCLE "2048/48000"
static const double USUAL_LATENCY_NS = 90e6;
/* Half the shortest cycle. Anything less is the server's guess at its card's clock. */
static const double LEAST_SLIP_NS = 330e3;

static struct { FUNCTIONS(LIBRARY_FIELD) } pw;

typedef struct {
    struct pw_proxy *proxy;
    struct spa_hook hook;
} bound_object;

/* What the connection's thread and its owner share, under the loop's lock. */
static struct {
    struct pw_thread_loop *loop;
    struct pw_context *context;
    struct pw_core *core;
    struct pw_registry *registry;
    struct spa_source *tend_timer, *reread_timer; /* the second is NULL unless the default is followed */
    uint32_t settings_id;
    struct spa_hook core_hook, registry_hook;
    bound_object settings, nodes[MAX_DEVICES];
    int awaited, channels;
    bool answered, broken;
    audio_direction direction;
    device_list *devices; /* NULL once they are listed */
    char default_name[DEVICE_NAME_BYTES];
} server;

typedef struct {
    struct pw_stream *stream;
    struct spa_hook hook;
    struct spa_io_position *_Atomic graph;

    /* The audio thread's. */
    bool has_run;
    uint32_t clock_id, clock_rate;
    uint64_t next_position, duration;
    int cycles_since_resize;
    double next_heard_ns;
} graph_stream;

static graph_stream streams[CHANGEOVER_SLOTS];

static const char *text_of(const struct spa_dict *properties, const char *key) {
    const char *text = properties ? spa_dict_lookup(properties, key) : NULL;
    return text ? text : "";
}

static void on_node_info(void *listed, const struct pw_node_info *info) {
    audio_device *device = listed;
    const int channels = atoi(text_of(info->props, PW_KEY_AUDIO_CHANNELS));
    if (channels > 0) device->channels = channels;
}

static void start_timer(struct spa_source *timer, long after_ns) {
    pw_loop_update_timer(pw.pw_thread_loop_get_loop(server.loop), timer, &(struct timespec){0, after_ns}, NULL, false);
}

static void tend_streams(void *unused, uint64_t expirations) {
    (void)unused, (void)expirations;
    if (changeover_tend(server.default_name)) start_timer(server.tend_timer, TEND_NS);
}

static int on_setting(void *unused, uint32_t subject, const char *key, const char *type, const char *value) {
    (void)unused, (void)subject, (void)type;
    const char *wanted = server.direction == AUDIO_INPUT ? "default.audio.source" : "default.audio.sink";
    if (key && value && !strcmp(key, wanted) && sscanf(value, " { \"name\" : \"%199[^\"]", server.default_name) == 1)
        tend_streams(NULL, 0);
    return 0;
}

static void unbind(bound_object *object) {
    if (!object->proxy) return;
    spa_hook_remove(&object->hook);
    pw.pw_proxy_destroy(object->proxy);
    *object = (bound_object){.proxy = NULL};
}

static void *bind_object(bound_object *object, uint32_t id, const char *type, uint32_t version) {
    unbind(object);
    return object->proxy = pw_registry_bind(server.registry, id, type, version, 0);
}

/* The server sends them all, and then each change. */
static void read_settings(void *unused, uint64_t expirations) {
    (void)unused, (void)expirations;
    static const struct pw_metadata_events EVENTS = {PW_VERSION_METADATA_EVENTS, .property = on_setting};
    struct pw_metadata *settings =
        bind_object(&server.settings, server.settings_id, PW_TYPE_INTERFACE_Metadata, PW_VERSION_METADATA);
    if (settings) pw_metadata_add_listener(settings, &server.settings.hook, &EVENTS, NULL);
}

static void on_global(void *unused, uint32_t id, uint32_t permissions, const char *type, uint32_t version,
                      const struct spa_dict *properties) {
    (void)unused, (void)permissions, (void)version;
    static const struct pw_node_events NODE_EVENTS = {PW_VERSION_NODE_EVENTS, .info = on_node_info};
    if (!strcmp(type, PW_TYPE_INTERFACE_Metadata) && !strcmp(text_of(properties, PW_KEY_METADATA_NAME), "default")) {
        server.settings_id = id;
        read_settings(NULL, 0);
    }
    /* While the server sends the settings to a new client, it tells no other of a change. */
    if (!strcmp(type, PW_TYPE_INTERFACE_Client) && server.reread_timer && server.settings.proxy)
        start_timer(server.reread_timer, REREAD_NS);
    const char *wanted = server.direction == AUDIO_INPUT ? "Audio/Source" : "Audio/Sink";
    if (!server.devices || strcmp(type, PW_TYPE_INTERFACE_Node) != 0 ||
        strncmp(text_of(properties, PW_KEY_MEDIA_CLASS), wanted, strlen(wanted)) != 0)
        return;
    audio_device *device = device_list_add(server.devices);
    if (!device) return;
    const char *name = text_of(properties, PW_KEY_NODE_NAME), *title = text_of(properties, PW_KEY_NODE_DESCRIPTION);
    *device = (audio_device){.channels = 2, .rate_hz = STREAM_USUAL_RATE};
    snprintf(device->address, sizeof device->address, "%s", name);
    snprintf(device->name, sizeof device->name, "%.180s (PipeWire)", *title ? title : name);
    bound_object *bound = &server.nodes[device - server.devices->items];
    struct pw_node *node = bind_object(bound, id, type, PW_VERSION_NODE);
    if (node) pw_node_add_listener(node, &bound->hook, &NODE_EVENTS, device);
}

static void on_done(void *unused, uint32_t id, int sequence) {
    (void)unused;
    server.answered |= id == PW_ID_CORE && sequence == server.awaited;
    pw.pw_thread_loop_signal(server.loop, false);
}

static void on_error(void *unused, uint32_t id, int sequence, int error, const char *text) {
    (void)unused, (void)sequence, (void)text;
    server.broken |= id == PW_ID_CORE && error == -EPIPE;
    pw.pw_thread_loop_signal(server.loop, false);
}

/* Until the server has answered all that was asked of it. */
static bool catch_up(void) {
    server.answered = false;
    server.awaited = pw_core_sync(server.core, PW_ID_CORE, 0);
    while (!server.answered && !server.broken && pw.pw_thread_loop_timed_wait(server.loop, PATIENCE_S) == 0) {
    }
    return server.answered;
}

/* The library lets this variable overrule the desktop's choice. */
static const char *overruling_name(void) { return getenv("PIPEWIRE_NODE"); }

static void mark_default(device_list *list) {
    const char *name = overruling_name() ? overruling_name() : server.default_name;
    for (audio_device *device = list->items; device < list->items + list->count; device++)
        device->is_default = strcmp(name, device->address) == 0;
}

static bool list_devices(void) {
    static const struct pw_core_events CORE_EVENTS = {PW_VERSION_CORE_EVENTS, .done = on_done, .error = on_error};
    static const struct pw_registry_events REGISTRY_EVENTS = {PW_VERSION_REGISTRY_EVENTS, .global = on_global};
    server.core = pw.pw_context_connect(server.context, NULL, 0);
    if (!server.core) return false;
    pw_core_add_listener(server.core, &server.core_hook, &CORE_EVENTS, NULL);
    server.registry = pw_core_get_registry(server.core, PW_VERSION_REGISTRY, 0);
    pw_registry_add_listener(server.registry, &server.registry_hook, &REGISTRY_EVENTS, NULL);
    bool ok = catch_up();  /* brings the objects */
    ok = ok && catch_up(); /* brings their details */
    for (int i = 0; i < server.devices->count; i++) unbind(&server.nodes[i]);
    mark_default(server.devices);
    server.devices = NULL;
    return ok;
}

static bool connect_server(audio_direction direction, device_list *devices, failure *why) {
    static const char *const NAMES[] = {FUNCTIONS(LIBRARY_NAME) NULL};
    static bool loaded;
    if (!loaded && !library_load("libpipewire-0.3.so.0", NAMES, &pw, why)) return false;
    if (!loaded) pw.pw_init(NULL, NULL);
    loaded = true;
    server.direction = direction;
    server.devices = devices;
    server.loop = pw.pw_thread_loop_new("pipewire", NULL);
    /* This configuration asks the desktop for real-time priority. */
    if (server.loop)
        server.context = pw.pw_context_new(pw.pw_thread_loop_get_loop(server.loop),
                                           pw.pw_properties_new(PW_KEY_CONFIG_NAME, "client-rt.conf", NULL), 0);
    if (!server.context || pw.pw_thread_loop_start(server.loop) < 0)
        return FAIL(why, "PipeWire's library cannot start: %s", strerror(errno));
    pw.pw_thread_loop_lock(server.loop);
    server.tend_timer = pw_loop_add_timer(pw.pw_thread_loop_get_loop(server.loop), tend_streams, NULL);
    const bool ok = server.tend_timer && list_devices();
    pw.pw_thread_loop_unlock(server.loop);
    return ok || FAIL(why, "PipeWire does not answer");
}

static void on_io_changed(void *own, uint32_t id, void *area, uint32_t size) {
    (void)size;
    graph_stream *self = own;
    if (id == SPA_IO_Position) self->graph = area;
}

/* The graph's clock tells of cycles that ran without this stream, and of a move to a device with another clock. */
static void note_breaks(graph_stream *self, const struct spa_io_clock *clock, stream_period *period) {
    const int64_t missed = (int64_t)(clock->position - self->next_position);
    const bool same_clock = clock->id == self->clock_id && clock->rate.denom == self->clock_rate;
    if (self->has_run && same_clock && missed >= 0 && missed < clock->rate.denom)
        period->lost_frames = (int)(missed * STREAM_USUAL_RATE / clock->rate.denom);
    else if (self->has_run)
        *(same_clock ? &period->after_gap : &period->moved) = true;
    self->has_run = true;
    self->clock_id = clock->id;
    self->clock_rate = clock->rate.denom;
    self->cycles_since_resize = clock->duration == self->duration ? SPA_MIN(self->cycles_since_resize + 1, 2) : 0;
    self->duration = clock->duration;
    self->next_position = clock->position + clock->duration;
}

/* When another program changes the cycle's length, older servers still time one cycle by the former length, and a sink
 * with no queue of its own really does slip by the difference. Every speaker in the graph must follow that at once. */
static void note_resize(graph_stream *self, const struct spa_io_clock *clock, double now_ns, stream_period *period) {
    const double frame_ns = 1e9 / STREAM_USUAL_RATE;
    if (self->cycles_since_resize == 0 && clock->next_nsec > clock->nsec)
        period->queued_ns +=
            (double)(clock->next_nsec - clock->nsec) - 1e9 * (double)clock->duration / clock->rate.denom;
    const double heard_ns = now_ns + period->queued_ns;
    const double slip_ns = heard_ns - self->next_heard_ns - period->lost_frames * frame_ns;
    const bool is_continuous = self->next_heard_ns > 0 && !period->moved && !period->after_gap;
    if (is_continuous && self->cycles_since_resize < 2 && fabs(slip_ns) > LEAST_SLIP_NS && fabs(slip_ns) < 1e9)
        period->slipped_frames = (int)lround(slip_ns / frame_ns);
    self->next_heard_ns = heard_ns + period->frames * frame_ns;
}

static void time_period(graph_stream *self, stream_period *period) {
    const struct spa_io_position *position = self->graph;
    struct pw_time time;
    if (!position || pw.pw_stream_get_time_n(self->stream, &time, sizeof time) < 0 || !time.rate.denom) return;
    note_breaks(self, &position->clock, period);
    const double delay_ns =
        1e9 * ((double)time.delay * time.rate.num / time.rate.denom + (double)time.buffered / STREAM_USUAL_RATE);
    period->stamp_ns = (double)monotonic_of(CLOCK_MONOTONIC, time.now);
    period->queued_ns = server.direction == AUDIO_INPUT ? -delay_ns : delay_ns;
    if (server.direction == AUDIO_OUTPUT) note_resize(self, &position->clock, (double)time.now, period);
}

static void on_process(void *own) {
    graph_stream *self = own;
    struct pw_buffer *buffer = pw.pw_stream_dequeue_buffer(self->stream);
    if (!buffer) return;
    const struct spa_data *data = &buffer->buffer->datas[0];
    const uint32_t stride = (uint32_t)(server.channels * sizeof(float));
    stream_period period = {.samples = data->data, .stamp_ns = NAN};
    if (server.direction == AUDIO_INPUT) {
        const uint32_t offset = SPA_MIN(data->chunk->offset, data->maxsize);
        period.samples += offset / sizeof(float);
        period.frames = (int)(SPA_MIN(data->chunk->size, data->maxsize - offset) / stride);
    } else {
        period.frames = (int)SPA_MIN(buffer->requested, data->maxsize / stride);
        *data->chunk = (struct spa_chunk){.size = period.frames * stride, .stride = (int32_t)stride};
    }
    if (data->data && period.frames) {
        time_period(self, &period);
        changeover_pass((int)(self - streams), period);
    }
    pw.pw_stream_queue_buffer(self->stream, buffer);
}

static int connect_stream(graph_stream *self, const char *address) {
    static const struct pw_stream_events EVENTS = {PW_VERSION_STREAM_EVENTS, .io_changed = on_io_changed,
                                                   .process = on_process};
    const bool is_input = server.direction == AUDIO_INPUT;
    const int channels = server.channels;
    struct pw_properties *properties =
        pw.pw_properties_new(PW_KEY_MEDIA_TYPE, "Audio", PW_KEY_MEDIA_CATEGORY, is_input ? "Capture" : "Playback",
                             PW_KEY_APP_NAME, "Tutti", PW_KEY_NODE_LATENCY, CYCLE, NULL);
    if (*address) pw.pw_properties_set(properties, PW_KEY_TARGET_OBJECT, address);
    if (channels > 2) pw.pw_properties_set(properties, PW_KEY_STREAM_DONT_REMIX, "true");
    self->stream = pw.pw_stream_new(server.core, "Tutti", properties);
    if (!self->stream) return -errno;
    pw.pw_stream_add_listener(self->stream, &self->hook, &EVENTS, self);

    struct spa_audio_info_raw raw = {.format = SPA_AUDIO_FORMAT_F32, .rate = STREAM_USUAL_RATE, .channels = channels};
    for (int c = 0; c < channels; c++)
        raw.position[c] = channels == 1   ? SPA_AUDIO_CHANNEL_MONO
                          : channels == 2 ? SPA_AUDIO_CHANNEL_FL + c
                                          : SPA_AUDIO_CHANNEL_AUX0 + c;
    _Alignas(uint64_t) uint8_t room[1024];
    struct spa_pod_builder builder = {.data = room, .size = sizeof room};
    const struct spa_pod *format = spa_format_audio_raw_build(&builder, SPA_PARAM_EnumFormat, &raw);
    /* A stream stays on the device that it names. One that was asked for is waited for, and the default is followed
     * by another stream. */
    const int flags = PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_MAP_BUFFERS | PW_STREAM_FLAG_RT_PROCESS |
                      (*address ? PW_STREAM_FLAG_DONT_RECONNECT : 0);
    return pw.pw_stream_connect(self->stream, is_input ? PW_DIRECTION_INPUT : PW_DIRECTION_OUTPUT, PW_ID_ANY, flags,
                                &format, 1);
}

static bool open_slot(int slot, const char *address) { return connect_stream(&streams[slot], address) >= 0; }

static void close_slot(int slot) {
    if (streams[slot].stream) pw.pw_stream_destroy(streams[slot].stream);
    memset(&streams[slot], 0, sizeof *streams);
}

static bool open_stream(const audio_device *device, const stream_request *request, stream_format *format,
                        failure *why) {
    /* A microphone is opened whole, because asking for one channel would mix them all. */
    const int wanted = request->direction == AUDIO_INPUT ? device->channels : request->channels;
    const int channels = SPA_MIN(stream_channels(wanted, device->channels), STREAM_MAX_CHANNELS);
    *format = (stream_format){STREAM_USUAL_RATE,   channels,  device->channels, USUAL_LATENCY_NS,
                              SERVER_SMOOTHING_NS, "PipeWire"};
    request->prepare(format);
    pw.pw_thread_loop_lock(server.loop);
    server.channels = channels;
    const bool follows = !*device->address && request->on_coming_period && !overruling_name();
    changeover_init(request, channels, follows ? server.default_name : NULL,
                    (changeover_streams){open_slot, close_slot});
    if (follows && !server.reread_timer)
        server.reread_timer = pw_loop_add_timer(pw.pw_thread_loop_get_loop(server.loop), read_settings, NULL);
    const int error = connect_stream(streams, follows ? server.default_name : device->address);
    pw.pw_thread_loop_unlock(server.loop);
    return error >= 0 || FAIL(why, "%s cannot be opened: %s", device->name, strerror(-error));
}

static void disconnect_server(void) {
    if (server.loop) pw.pw_thread_loop_stop(server.loop);
    for (int slot = 0; slot < CHANGEOVER_SLOTS; slot++) close_slot(slot);
    changeover_release();
    unbind(&server.settings);
    if (server.registry) {
        spa_hook_remove(&server.registry_hook);
        pw.pw_proxy_destroy((struct pw_proxy *)server.registry);
    }
    if (server.tend_timer) pw_loop_destroy_source(pw.pw_thread_loop_get_loop(server.loop), server.tend_timer);
    if (server.reread_timer) pw_loop_destroy_source(pw.pw_thread_loop_get_loop(server.loop), server.reread_timer);
    if (server.core) pw.pw_core_disconnect(server.core);
    if (server.context) pw.pw_context_destroy(server.context);
    if (server.loop) pw.pw_thread_loop_destroy(server.loop);
    memset(&server, 0, sizeof server);
}

const audio_backend PIPEWIRE_BACKEND = {"PipeWire", connect_server, open_stream, disconnect_server};
