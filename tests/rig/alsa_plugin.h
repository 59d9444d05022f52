/* What the virtual sound card and the virtual microphone share. */
#pragma once

#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

enum { MAX_BUFFER_BYTES = 1 << 20 };

typedef struct {
    long long epoch_ns; /* the true time of frame 0 */
    double hz;          /* frames per second of true time */
} crystal;

/* Raw system calls, here and below, keep a device out of reach of host_clock.c. */
static inline int64_t crystal_frame_now(crystal self) {
    struct timespec t;
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &t);
    return (int64_t)((double)(t.tv_sec * 1000000000LL + t.tv_nsec - self.epoch_ns) * 1e-9 * self.hz);
}

/* A microsecond late, so that rounding never wakes a reader before the frame. */
static inline struct timespec crystal_time_after(crystal self, int64_t frame) {
    const int64_t ns = self.epoch_ns + (int64_t)((double)frame / self.hz * 1e9) + 1000;
    return (struct timespec){ns / 1000000000, ns % 1000000000};
}

/* Makes the poll descriptor readable from a true time on, or never if that is zero. */
static inline void plugin_wake_at(const snd_pcm_ioplug_t *io, struct timespec when) {
    syscall(SYS_timerfd_settime, io->poll_fd, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = when}, NULL);
}

/* "" if there is none. */
static inline const char *plugin_setting(snd_config_t *conf, const char *key) {
    snd_config_t *node;
    const char *text = "";
    if (snd_config_search(conf, key, &node) == 0) snd_config_get_string(node, &text);
    return text;
}

static inline snd_pcm_ioplug_t plugin_new(const char *name, const snd_pcm_ioplug_callback_t *callbacks, void *device) {
    return (snd_pcm_ioplug_t){
        .version = SND_PCM_IOPLUG_VERSION,
        .name = name,
        .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
        .poll_fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC),
        .poll_events = POLLIN,
        .callback = callbacks,
        .private_data = device,
    };
}

/* All but the access and the format. Negative on failure. */
static inline int plugin_set_limits(snd_pcm_ioplug_t *io, unsigned channels, unsigned rate) {
    return snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_CHANNELS, 1, channels) |
           snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_RATE, rate, rate) |
           snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 256, MAX_BUFFER_BYTES / 2) |
           snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_BUFFER_BYTES, 512, MAX_BUFFER_BYTES) |
           snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIODS, 2, 1024);
}
