/* tutti spatialise: a file placed round the listener, by the voice that plays a race's cars. */
#include <errno.h>
#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/dsp/limiter.h"
#include "core/dsp/resampler.h"
#include "core/dsp/voices.h"
#include "os/arguments.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/importer/audio_file.h"
#include "tools/cli/commands.h"
#include "tools/cli/sound_path.h"

enum {
    BLOCK_FRAMES = VOICES_MAX_FRAMES,
    WINDOW_FRAMES = PLACEMENT_MAX_PITCH * BLOCK_FRAMES + RESAMPLER_MAX_TAPS,
    FILE_FRAMES = 32 * BLOCK_FRAMES, /* at a time, because libsndfile makes a system call for each read and write */
    /* Doppler can double the length, and WAV describes at most 4 GB. */
    LONGEST_WAV_INPUT_FRAMES = 340000000,
};

static const char USAGE[] =
    "Usage: tutti spatialise IN OUT --azimuth DEGREES [--distance METRES] [OPTION...]\n"
    "       tutti spatialise IN OUT --path SECONDS:DEGREES[:METRES],... [OPTION...]\n"
    "Mixes IN to mono and places it round a listener in headphones. 0 degrees is ahead and 90 is right.\n"
    "OUT, a .wav or .flac file, is 24-bit stereo at the rate of IN.\n"
    "\n"
    "  --distance METRES        full level within 1, and 6 dB less at each doubling (1)\n"
    "  --path 0:0,8:360         points to move through, with Doppler; this one circles in 8 s\n"
    "  --field-of-view DEGREES  outside it, the sound goes through the rear filter; 360 is never (114)\n"
    "  --cutoff HZ              of that Chebyshev low-pass (2456)\n"
    "  --order N                1 to 8 (2)\n"
    "  --ripple DB              0.01 to 12 (1.249, which at order 2 is resonance 1)\n";

static struct {
    const char *in_path, *out_path;
    spatial_settings space;
    sound_path path;
    SNDFILE *in, *out;
    SF_INFO format;
    float *interleaved;
    int read_count, taken; /* of its frames */
    float unwritten[FILE_FRAMES][2];
    int unwritten_count;
    resampler sinc;
    float window[WINDOW_FRAMES]; /* of the input, in mono */
    int filled;
    int64_t unplayed; /* input frames read, from the window's first that is due */
} job;

/* Past the end of the input, with silence. */
static bool fill_window(failure *why) {
    const int channels = job.format.channels;
    while (job.filled < WINDOW_FRAMES) {
        if (job.taken == job.read_count) {
            job.taken = 0;
            job.read_count = (int)sf_readf_float(job.in, job.interleaved, FILE_FRAMES);
            if (sf_error(job.in)) return FAIL(why, "%s: %s", job.in_path, sf_strerror(job.in));
        }
        const int count = MIN(job.read_count - job.taken, WINDOW_FRAMES - job.filled);
        const float *frame = job.interleaved + job.taken * channels, share = 1 / (float)channels;
        float *mono = job.window + job.filled;
        if (!count) memset(mono, 0, (WINDOW_FRAMES - job.filled) * sizeof *mono);
        for (int i = 0; i < count; i++, frame += channels) {
            float sum = 0;
            for (int channel = 0; channel < channels; channel++) sum += frame[channel];
            if (!(fabsf(mono[i] = sum * share) <= AUDIO_FILE_MAX_SAMPLE))
                return FAIL(why, "%s: damaged: a sample is far past full scale, or not a number", job.in_path);
        }
        job.filled = count ? job.filled + count : WINDOW_FRAMES;
        job.taken += count;
        job.unplayed += count;
    }
    return true;
}

static bool flush(failure *why) {
    const int count = job.unwritten_count;
    job.unwritten_count = 0;
    return sf_writef_float(job.out, *job.unwritten, count) == count ||
           FAIL(why, "%s: %s", job.out_path, sf_strerror(job.out));
}

static placement placement_at(const acoustics *air, int64_t frame) {
    const viewpoint listener = viewpoint_from((sound_motion){0}, 0);
    return placement_find(air, &listener, sound_path_motion(&job.path, (double)frame / job.format.samplerate));
}

static voice_levels levels_of(placement heard) {
    return (voice_levels){sqrtf(heard.left_power), sqrtf(heard.right_power), heard.muffled};
}

/* Doppler goes through the sinc resampler, since music is brighter than cubic interpolation can bear. */
static bool stream(failure *why) {
    const acoustics air = acoustics_from(&job.space);
    const chebyshev filter = chebyshev_design(job.space.rear_filter, job.format.samplerate);
    limiter peaks = limiter_new(job.format.samplerate, 1);
    voice_memory memory = {.levels = levels_of(placement_at(&air, 0))};
    resampler_init(&job.sinc, 1);
    const int lead = job.filled = resampler_reach(&job.sinc);
    double fraction = 0;
    for (int64_t frame = 0; fill_window(why); frame += BLOCK_FRAMES) {
        const double step = placement_at(&air, frame + BLOCK_FRAMES / 2).pitch;
        const int count = (int)fmin(BLOCK_FRAMES, ceil(((double)job.unplayed - fraction) / step));
        if (count <= 0) return frame > 0 ? flush(why) : FAIL(why, "%s: holds no audio", job.in_path);

        float pitched[BLOCK_FRAMES + 3] = {0}, left[BLOCK_FRAMES], right[BLOCK_FRAMES];
        float(*both)[2] = job.unwritten + job.unwritten_count;
        resampler_read(&job.sinc, (const float *[]){job.window}, 1, lead + fraction, step, (float *[]){pitched + 1},
                       BLOCK_FRAMES);
        const voice_block voice = {voice_fixed(1), voice_fixed(1), levels_of(placement_at(&air, frame + count)),
                                   &memory};
        voices_mix(&filter, pitched, &voice, 1, count, left, right);
        for (int i = 0; i < count; i++) both[i][0] = left[i], both[i][1] = right[i];
        limiter_run(&peaks, *both, 2, count);
        if ((job.unwritten_count += count) > FILE_FRAMES - BLOCK_FRAMES && !flush(why)) return false;

        fraction += step * BLOCK_FRAMES;
        const int used = (int)fraction;
        fraction -= used;
        job.unplayed -= used;
        job.filled -= used;
        memmove(job.window, job.window + used, job.filled * sizeof *job.window);
    }
    return false;
}

/* OUT appears only once it is whole, so a failure leaves an earlier file as it was. */
static bool write_output(int container, failure *why) {
    if (container == SF_FORMAT_WAV && job.format.frames > LONGEST_WAV_INPUT_FRAMES) container = SF_FORMAT_RF64;
    SF_INFO format = {.samplerate = job.format.samplerate, .channels = 2, .format = container | SF_FORMAT_PCM_24};
    char *unfinished = text_format("%s.%d.part", job.out_path, (int)getpid());
    job.out = sf_open(unfinished, SFM_WRITE, &format);
    bool ok = job.out ? stream(why) : FAIL(why, "%s: %s", job.out_path, sf_strerror(NULL));
    if (job.out && sf_close(job.out) != 0 && ok) ok = FAIL(why, "%s: cannot be written to its end", job.out_path);
    if (ok && rename(unfinished, job.out_path) != 0) ok = FAIL(why, "%s: %s", job.out_path, strerror(errno));
    if (!ok) unlink(unfinished);
    free(unfinished);
    return ok;
}

static bool spatialise(int container, failure *why) {
    struct stat in, out;
    if (stat(job.in_path, &in) != 0) return FAIL(why, "%s: %s", job.in_path, strerror(errno));
    if (stat(job.out_path, &out) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return FAIL(why, "%s: is the input; give OUT another name", job.out_path);
    if (!(job.in = sf_open(job.in_path, SFM_READ, &job.format)))
        return FAIL(why, "%s: %s", job.in_path, sf_strerror(NULL));
    job.interleaved = memory_new((size_t)FILE_FRAMES * job.format.channels, sizeof *job.interleaved);
    const bool ok = job.space.rear_filter.cutoff_hz <= CHEBYSHEV_HIGHEST_CUTOFF * job.format.samplerate
                        ? write_output(container, why)
                        : FAIL(why, "%s: at its rate of %d Hz, --cutoff must be at most %d", job.in_path,
                               job.format.samplerate, (int)(CHEBYSHEV_HIGHEST_CUTOFF * job.format.samplerate));
    free(job.interleaved);
    sf_close(job.in);
    return ok;
}

static int container_of(const char *path) {
    const char *suffix = strrchr(path, '.');
    if (suffix && strcasecmp(suffix, ".wav") == 0) return SF_FORMAT_WAV;
    if (suffix && strcasecmp(suffix, ".flac") == 0) return SF_FORMAT_FLAC;
    arguments_reject("OUT must end in .wav or .flac, not \"%s\"", path);
}

int spatialise_main(int argc, char **argv) {
    const char *azimuth = NULL, *distance = "1", *points = NULL, *view = NULL, *cutoff = NULL, *order = NULL,
               *ripple = NULL;
    const argument_option options[] = {
        {.name = "azimuth", .value = &azimuth}, {.name = "distance", .value = &distance},
        {.name = "path", .value = &points},     {.name = "field-of-view", .value = &view},
        {.name = "cutoff", .value = &cutoff},   {.name = "order", .value = &order},
        {.name = "ripple", .value = &ripple},   {0},
    };
    int count;
    char **words = arguments_parse(argc, argv, options, USAGE, &count);
    if (count != 2 || !azimuth == !points) arguments_reject("spatialise takes IN, OUT, and either --azimuth or --path");
    job.in_path = words[0];
    job.out_path = words[1];
    sound_path_read(&job.path, points, azimuth, distance);
    job.space = spatial_defaults();
    if (view) job.space.field_of_view_deg = arguments_number("--field-of-view", view, 0, 360);
    if (cutoff) job.space.rear_filter.cutoff_hz = arguments_number("--cutoff", cutoff, 20, 100000);
    if (order) job.space.rear_filter.order = arguments_int("--order", order, 1, CHEBYSHEV_MAX_ORDER);
    if (ripple) job.space.rear_filter.ripple_db = arguments_number("--ripple", ripple, 0.01, 12);

    failure why;
    if (spatialise(container_of(job.out_path), &why)) return EXIT_SUCCESS;
    log_error("%s", why.text);
    return EXIT_FAILURE;
}
