/* An ALSA capture device with its own crystal, which hears the tapes of sound_card.c along delayed paths, and noise.
 *
 * Its frame n is the sound at epoch + n / hz in true time. The file named by the setting `room` has a line
 * "EPOCH_NS RATE HZ POINTER_STEP NOISE", and then for each path "DELAY_S GAIN TAPE_HZ CHANNELS CHANNEL TAPE". */
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "alsa_plugin.h"

enum { MAX_PATHS = 512, HALF_TAPS = 8, MAX_BUFFER_FRAMES = MAX_BUFFER_BYTES / 2, FULL_SCALE = 32767 };

typedef struct {
    double delay_s, gain, hz;
    long channels, channel;
    float *tape;
    size_t tape_bytes;
} sound_path;

typedef struct {
    snd_pcm_ioplug_t io;
    crystal clock;
    unsigned rate;
    double noise; /* RMS */
    long pointer_step;
    int64_t start_frame; /* the microphone's frame of stream frame 0; negative while stopped */
    int64_t recorded;    /* stream frames */
    int16_t buffer[MAX_BUFFER_FRAMES];
    unsigned short dice[3];
    int path_count;
    sound_path paths[MAX_PATHS];
} microphone;

/* Makes the poll descriptor readable at the first step of the position that leaves a period unread. */
static void wake_after(const microphone *m, int64_t frames_read) {
    const int64_t steps = (frames_read + (int64_t)m->io.period_size + m->pointer_step - 1) / m->pointer_step;
    plugin_wake_at(&m->io, crystal_time_after(m->clock, m->start_frame + steps * m->pointer_step));
}

/* By a windowed sinc. */
static double hear(const sound_path *path, double time_s) {
    const double at = (time_s - path->delay_s) * path->hz + 1e-7; /* never on a frame, where the sinc is 0 / 0 */
    const int64_t whole = (int64_t)at, frames = (int64_t)(path->tape_bytes / sizeof *path->tape) / path->channels;
    if (whole < HALF_TAPS || whole + HALF_TAPS >= frames) return 0;
    const float *centre = path->tape + whole * path->channels + path->channel;
    if (centre[0] == 0 && centre[path->channels] == 0) return 0;
    double sum = 0;
    for (int tap = 1 - HALF_TAPS; tap <= HALF_TAPS; tap++) {
        const double distance = at - (double)(whole + tap), window = 1 - distance * distance / HALF_TAPS / HALF_TAPS;
        sum += (tap & 1 ? -1 : 1) * window * window * centre[tap * path->channels] / distance;
    }
    return path->gain * sum * sin(M_PI * (at - (double)whole)) / M_PI;
}

static void record_until(microphone *m, int64_t stream_frame) {
    for (; m->recorded < stream_frame; m->recorded++) {
        const double time_s = (double)(m->start_frame + m->recorded) / m->clock.hz;
        double sample = m->noise * sqrt(12) * (erand48(m->dice) - 0.5);
        for (int path = 0; path < m->path_count; path++) sample += hear(&m->paths[path], time_s);
        m->buffer[m->recorded % MAX_BUFFER_FRAMES] = (int16_t)lrint(FULL_SCALE * fmax(-1, fmin(1, sample)));
    }
}

/* The work is done here, because time spent between a reader's timestamp and its samples would pass for latency. */
static int on_poll(snd_pcm_ioplug_t *io, struct pollfd *fds, unsigned count, unsigned short *events) {
    (void)count;
    microphone *m = io->private_data;
    if (m->start_frame >= 0) record_until(m, crystal_frame_now(m->clock) - m->start_frame);
    *events = fds[0].revents & POLLIN;
    return 0;
}

static snd_pcm_sframes_t on_transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas,
                                     snd_pcm_uframes_t offset, snd_pcm_uframes_t size) {
    microphone *m = io->private_data;
    int16_t *out = (int16_t *)((char *)areas->addr + areas->first / 8) + offset;
    record_until(m, (int64_t)(io->appl_ptr + size));
    for (snd_pcm_uframes_t i = 0; i < size; i++) out[i] = m->buffer[(io->appl_ptr + i) % MAX_BUFFER_FRAMES];
    wake_after(m, (int64_t)(io->appl_ptr + size));
    return (snd_pcm_sframes_t)size;
}

static int on_start(snd_pcm_ioplug_t *io) {
    microphone *m = io->private_data;
    m->start_frame = crystal_frame_now(m->clock);
    m->recorded = 0;
    wake_after(m, 0);
    return 0;
}

static int on_stop(snd_pcm_ioplug_t *io) {
    ((microphone *)io->private_data)->start_frame = -1;
    return 0;
}

static snd_pcm_sframes_t on_pointer(snd_pcm_ioplug_t *io) {
    const microphone *m = io->private_data;
    const int64_t heard = m->start_frame < 0 ? 0 : crystal_frame_now(m->clock) - m->start_frame;
    return heard > (int64_t)(io->appl_ptr + io->buffer_size) ? -EPIPE : heard / m->pointer_step * m->pointer_step;
}

static int on_close(snd_pcm_ioplug_t *io) {
    microphone *m = io->private_data;
    for (int i = 0; i < m->path_count; i++) munmap(m->paths[i].tape, m->paths[i].tape_bytes);
    close(io->poll_fd);
    free(m);
    return 0;
}

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = on_start,
    .stop = on_stop,
    .prepare = on_stop,
    .pointer = on_pointer,
    .transfer = on_transfer,
    .poll_revents = on_poll,
    .close = on_close,
};

static bool read_path(FILE *room, sound_path *path) {
    char name[PATH_MAX];
    struct stat about;
    if (fscanf(room, "%lf %lf %lf %ld %ld %4095[^\n]", &path->delay_s, &path->gain, &path->hz, &path->channels,
               &path->channel, name) != 6 ||
        stat(name, &about) != 0)
        return false;
    const int file = open(name, O_RDONLY | O_CLOEXEC);
    path->tape_bytes = (size_t)about.st_size;
    path->tape = mmap(NULL, path->tape_bytes, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return path->tape != MAP_FAILED;
}

static microphone *read_room(snd_config_t *conf) {
    FILE *room = fopen(plugin_setting(conf, "room"), "re");
    if (!room) return NULL;
    microphone *m = calloc(1, sizeof *m);
    if (m && fscanf(room, "%lld %u %lf %ld %lf", &m->clock.epoch_ns, &m->rate, &m->clock.hz, &m->pointer_step,
                    &m->noise) == 5)
        while (m->path_count < MAX_PATHS && read_path(room, &m->paths[m->path_count])) m->path_count++;
    fclose(room);
    return m;
}

SND_PCM_PLUGIN_DEFINE_FUNC(rigmicrophone) {
    (void)root;
    microphone *m = stream == SND_PCM_STREAM_CAPTURE ? read_room(conf) : NULL;
    if (!m) return -ENOENT;
    m->start_frame = -1;
    snd_pcm_ioplug_t *io = &m->io;
    *io = plugin_new("rig microphone", &callbacks, m);
    const int error = snd_pcm_ioplug_create(io, name, stream, mode);
    if (error) return error;
    *pcmp = io->pcm;
    return snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_ACCESS, 1, &(unsigned){SND_PCM_ACCESS_RW_INTERLEAVED}) |
           snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_FORMAT, 1, &(unsigned){SND_PCM_FORMAT_S16_LE}) |
           plugin_set_limits(io, 1, m->rate);
}
SND_PCM_PLUGIN_SYMBOL(rigmicrophone);
