/* An ALSA playback device with its own crystal, which records what it plays.
 *
 * Card frame n leaves the speaker at epoch + n / (rate * (1 + ppm / 1e6)) in true time, and is stored
 * at index n of a file of interleaved floats. The file is therefore an exact record of what a
 * microphone would have heard, and when. */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "alsa_plugin.h"

/* The byte in the file `condition`, which a test may change at any time. Any other value is a working card. */
enum { UNPLUGGED = 'u', HANGS_WHILE_OPEN = 'h', SPINS_WHILE_OPEN = 's', HANGS_ON_OPENING = 'o' };
enum { IN_USE = 'b', SHARED = 'm' };

/* A USB card's own delay, which dmix does not pass on. */
enum { UNREPORTED_FRAMES = 192 };

typedef struct {
    snd_pcm_ioplug_t io;
    crystal clock;
    long channels;
    long pointer_step; /* real cards report their position in steps: 48 frames is typical of USB */
    long unreported_frames;
    float *tape;
    int64_t tape_frames;
    float *queued;       /* frames written before the stream starts */
    int64_t start_frame; /* card frame of stream frame 0; negative while stopped */
    snd_pcm_uframes_t avail_min;
    volatile char *condition;
    bool gone; /* as with a real card, a handle does not come back to life */
} card;

static void hang(bool spinning) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    for (;;)
        if (!spinning) pause();
}

static bool is_gone(card *c) {
    const char condition = *c->condition;
    const bool stuck = condition == HANGS_WHILE_OPEN || condition == SPINS_WHILE_OPEN;
    if (stuck) {
        *c->condition = 0; /* whoever opens it next finds it well */
        hang(condition == SPINS_WHILE_OPEN);
    }
    return c->gone |= condition == UNPLUGGED || condition == HANGS_ON_OPENING;
}

static int64_t frames_played(const card *c) {
    int64_t played = c->start_frame < 0 ? 0 : crystal_frame_now(c->clock) - c->start_frame;
    return played < 0 ? 0 : played;
}

/* Makes the poll descriptor readable from the first period boundary with room to write. */
static void arm_wakeup(const card *c, int64_t written) {
    const int64_t period = (int64_t)c->io.period_size;
    const int64_t needed = written + (int64_t)c->avail_min - (int64_t)c->io.buffer_size;
    struct timespec when = {0};
    if (needed <= frames_played(c) / c->pointer_step * c->pointer_step) {
        when.tv_nsec = 1;
    } else if (c->start_frame >= 0) {
        int64_t frame = (needed + period - 1) / period * period;
        frame = (frame + c->pointer_step - 1) / c->pointer_step * c->pointer_step;
        when = crystal_time_after(c->clock, c->start_frame + frame);
    }
    plugin_wake_at(&c->io, when);
}

/* Where a frame of the stream is stored, or NULL beyond the end of the tape. */
static float *frame_slot(card *c, int64_t stream_frame) {
    if (c->start_frame < 0) return c->queued + stream_frame % (int64_t)c->io.buffer_size * c->channels;
    const int64_t at = c->start_frame + stream_frame + c->unreported_frames;
    return at < c->tape_frames ? c->tape + at * c->channels : NULL;
}

static float read_sample(const snd_pcm_channel_area_t *area, snd_pcm_uframes_t frame, snd_pcm_format_t format) {
    const void *p = (const char *)area->addr + (area->first + area->step * frame) / 8;
    if (format == SND_PCM_FORMAT_S16_LE) return (float)*(const int16_t *)p / 32768.0f;
    if (format == SND_PCM_FORMAT_S32_LE) return (float)*(const int32_t *)p / 2147483648.0f;
    if (format == SND_PCM_FORMAT_FLOAT_LE) return *(const float *)p;
    const uint32_t word = *(const uint32_t *)p; /* a subframe has its sample in bits 4 to 27 */
    const uint32_t bits = format == SND_PCM_FORMAT_S24_LE   ? word << 8
                          : format == SND_PCM_FORMAT_S32_BE ? __builtin_bswap32(word)
                                                            : word >> 4 << 8;
    return (float)(int32_t)bits / 2147483648.0f;
}

static snd_pcm_sframes_t on_transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas,
                                     snd_pcm_uframes_t offset, snd_pcm_uframes_t size) {
    card *c = io->private_data;
    if (frames_played(c) > (int64_t)io->appl_ptr) return -EPIPE; /* these frames' time has passed */
    for (snd_pcm_uframes_t i = 0; i < size; i++) {
        float *slot = frame_slot(c, (int64_t)(io->appl_ptr + i));
        for (long ch = 0; slot && ch < c->channels; ch++)
            slot[ch] = ch < io->channels ? read_sample(&areas[ch], offset + i, io->format) : 0.0f;
    }
    arm_wakeup(c, (int64_t)(io->appl_ptr + size));
    return (snd_pcm_sframes_t)size;
}

static int on_start(snd_pcm_ioplug_t *io) {
    card *c = io->private_data;
    c->start_frame = crystal_frame_now(c->clock) + 1;
    for (int64_t i = 0; i < (int64_t)io->appl_ptr; i++) {
        float *slot = frame_slot(c, i);
        if (slot) memcpy(slot, c->queued + i * c->channels, (size_t)c->channels * sizeof *slot);
    }
    arm_wakeup(c, (int64_t)io->appl_ptr);
    return 0;
}

/* Frames that were queued but not yet played are never heard, so they come off the tape. */
static int on_stop(snd_pcm_ioplug_t *io) {
    card *c = io->private_data;
    for (int64_t i = frames_played(c); c->start_frame >= 0 && i < (int64_t)io->appl_ptr; i++) {
        float *slot = frame_slot(c, i);
        if (slot) memset(slot, 0, (size_t)c->channels * sizeof *slot);
    }
    c->start_frame = -1;
    return 0;
}

static int on_prepare(snd_pcm_ioplug_t *io) {
    card *c = io->private_data;
    if (is_gone(c)) return -ENODEV;
    c->start_frame = -1;
    if (!c->avail_min) c->avail_min = io->period_size;
    arm_wakeup(c, 0);
    return 0;
}

static snd_pcm_sframes_t on_pointer(snd_pcm_ioplug_t *io) {
    card *c = io->private_data;
    if (is_gone(c)) return -ENODEV;
    const int64_t played = frames_played(c);
    if (played > (int64_t)io->appl_ptr)
        return io->state == SND_PCM_STATE_DRAINING ? (snd_pcm_sframes_t)io->appl_ptr : -EPIPE;
    return played / c->pointer_step * c->pointer_step;
}

static int on_sw_params(snd_pcm_ioplug_t *io, snd_pcm_sw_params_t *params) {
    return snd_pcm_sw_params_get_avail_min(params, &((card *)io->private_data)->avail_min);
}

static int on_poll(snd_pcm_ioplug_t *io, struct pollfd *fds, unsigned count, unsigned short *events) {
    (void)io, (void)count;
    *events = fds[0].revents & POLLIN ? POLLOUT : 0;
    return 0;
}

static int on_close(snd_pcm_ioplug_t *io) {
    card *c = io->private_data;
    munmap(c->tape, (size_t)(c->tape_frames * c->channels) * sizeof *c->tape);
    munmap((void *)c->condition, 1);
    close(io->poll_fd);
    free(c->queued);
    free(c);
    return 0;
}

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = on_start,
    .stop = on_stop,
    .pointer = on_pointer,
    .transfer = on_transfer,
    .prepare = on_prepare,
    .sw_params = on_sw_params,
    .poll_revents = on_poll,
    .close = on_close,
};

static int set_limits(card *c, unsigned rate, const char *format) {
    static const unsigned access[] = {SND_PCM_ACCESS_RW_INTERLEAVED, SND_PCM_ACCESS_MMAP_INTERLEAVED};
    static const unsigned formats[] = {SND_PCM_FORMAT_S16_LE, SND_PCM_FORMAT_S32_LE, SND_PCM_FORMAT_FLOAT_LE};
    const unsigned only = (unsigned)snd_pcm_format_value(format);
    snd_pcm_ioplug_t *io = &c->io;
    return snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_ACCESS, 2, access) |
           snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_FORMAT, *format ? 1 : 3, *format ? &only : formats) |
           plugin_set_limits(io, (unsigned)c->channels, rate);
}

/* Returns why the card cannot be opened, or 0. With no such file it always works. */
static int map_condition(const char *path, bool through_dmix, char **condition) {
    const int file = open(path, O_RDWR | O_CLOEXEC);
    *condition = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    if (file >= 0) close(file);
    const char now = **condition;
    if (now == HANGS_ON_OPENING) hang(false);
    const int error = now == UNPLUGGED ? -ENODEV : now == IN_USE || (now == SHARED && !through_dmix) ? -EBUSY : 0;
    if (error) munmap(*condition, 1);
    return error;
}

static int open_card(snd_pcm_t **pcmp, const char *name, snd_config_t *conf, snd_pcm_stream_t stream, int mode,
                     bool through_dmix) {
    struct stat tape_stat;
    char *condition;
    if (stream != SND_PCM_STREAM_PLAYBACK) return -ENOENT;
    int error = map_condition(plugin_setting(conf, "condition"), through_dmix, &condition);
    if (error) return error;
    const int file = open(plugin_setting(conf, "tape"), O_RDWR | O_CLOEXEC);
    if (file < 0 || fstat(file, &tape_stat) < 0) return -ENODEV;

    const unsigned rate = (unsigned)atoi(plugin_setting(conf, "rate"));
    card *c = calloc(1, sizeof *c);
    c->clock.hz = rate * (1 + atof(plugin_setting(conf, "ppm")) * 1e-6);
    c->condition = condition;
    c->clock.epoch_ns = atoll(plugin_setting(conf, "epoch_ns"));
    c->channels = atol(plugin_setting(conf, "channels"));
    c->pointer_step = atol(plugin_setting(conf, "pointer_step"));
    c->start_frame = -1;
    c->queued = calloc((size_t)(MAX_BUFFER_BYTES / 2 * c->channels), sizeof *c->queued);
    c->tape_frames = tape_stat.st_size / (c->channels * (long)sizeof *c->tape);
    c->tape = mmap(NULL, (size_t)tape_stat.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    c->io = plugin_new("rig sound card", &callbacks, c);
    c->unreported_frames = through_dmix ? UNREPORTED_FRAMES : 0;
    if (*plugin_setting(conf, "stamps")) c->io.flags |= SND_PCM_IOPLUG_FLAG_MONOTONIC;
    error = snd_pcm_ioplug_create(&c->io, name, stream, mode);
    if (!error) error = set_limits(c, rate, plugin_setting(conf, "format"));
    *pcmp = c->io.pcm;
    return error;
}

SND_PCM_PLUGIN_DEFINE_FUNC(rigcard) {
    (void)root;
    return open_card(pcmp, name, conf, stream, mode, false);
}
SND_PCM_PLUGIN_SYMBOL(rigcard);

/* In place of ALSA's types `hw` and `dmix` on a virtual board, where card N has its settings in RIG_SLOTS/N.conf. */
SND_PCM_PLUGIN_DEFINE_FUNC(rigslot) {
    (void)root;
    snd_config_t *which, *settings;
    snd_input_t *file;
    char path[4096];
    const bool through_dmix = snd_config_search(conf, "slave.pcm.card", &which) == 0;
    const int index = through_dmix || snd_config_search(conf, "card", &which) == 0 ? snd_config_get_card(which) : -1;
    snprintf(path, sizeof path, "%s/%d.conf", getenv("RIG_SLOTS"), index);
    if (snd_input_stdio_open(&file, path, "r") < 0) return -ENODEV;
    snd_config_top(&settings);
    snd_config_load(settings, file);
    snd_input_close(file);
    const int error = open_card(pcmp, name, settings, stream, mode, through_dmix);
    snd_config_delete(settings);
    return error;
}
SND_PCM_PLUGIN_SYMBOL(rigslot);

/* In place of the hook that sets a card's controls. */
// NOLINTBEGIN(bugprone-reserved-identifier)
int _snd_pcm_hook_rig_install(snd_pcm_t *pcm, snd_config_t *conf) {
    (void)pcm, (void)conf;
    return 0;
}
SND_DLSYM_BUILD_VERSION(_snd_pcm_hook_rig_install, SND_PCM_DLSYM_VERSION);
// NOLINTEND(bugprone-reserved-identifier)
