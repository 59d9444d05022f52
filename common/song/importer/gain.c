#include "song/importer/gain.h"

#include <ebur128.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "core/music/segment_audio.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/importer/headroom.h"
#include "song/importer/lead_in.h"
#include "song/importer/opus_coder.h"
#include "song/importer/parallel.h"

/* The others are no louder to begin with, and the headroom covers what the codec does to them by chance. */
enum { MIN_MEASURED = 2, STRETCHES_PER_MEASURED = 100 };

static const double HEADROOM_DB = 1;
static const double MATCHED_LUFS = -18, MAX_RAISE_DB = 20; /* the first is ReplayGain 2's */
static const double SAFE_PEAK = 0.6;                       /* the codec does not add 4 dB */

typedef struct {
    const song *packed;
    const gain_group *group;
    const char *folder;
    gain_stretch *loudest;
} measuring;

/* The segment of the tail that rings over this one when the arrangement repeats, or -1. */
static int tail_over(const measuring *job, const gain_stretch *place) {
    const song_shape *shape = &job->packed->shape;
    if (song_shape_is_free(shape, job->group->layers[0])) return -1;
    const int count = song_shape_segment_count(shape, place->arrangement);
    return place->index < count && count + place->index < song_shape_stored_count(shape, place->arrangement)
               ? count + place->index
               : -1;
}

/* Adds up to `count` frames of a segment, as a speaker will decode them. */
static bool add_segment(const measuring *job, segment_key key, stereo *sum, int count, failure *why) {
    const hash *name = key.index < 0 ? NULL : song_segment(job->packed, key.arrangement, key.layer, key.index);
    if (!name) return true;
    const int frames = MIN(count, song_segment_frames(job->packed, key.arrangement, key.layer, key.index));
    char *path = text_format("%s/%s" SONG_SEGMENT_SUFFIX, job->folder, name->text);
    stereo *decoded = memory_new(GUARD_FRAMES + frames, sizeof *decoded);
    blob encoded = {0};
    const bool ok = files_read(path, SONG_MAX_SEGMENT_BYTES, &encoded, why) &&
                    opus_coder_decode(encoded, decoded, GUARD_FRAMES + frames, why);
    stereo_add(sum, decoded + GUARD_FRAMES, frames);
    free(encoded.bytes);
    free(decoded);
    free(path);
    return ok;
}

static double true_peak(const stereo *frames, int count) {
    ebur128_state *meter = memory_checked(ebur128_init(STEREO_CHANNELS, SONG_RATE, EBUR128_MODE_TRUE_PEAK));
    double left = 0, right = 0;
    ebur128_add_frames_float(meter, frames->channel, count);
    ebur128_true_peak(meter, 0, &left);
    ebur128_true_peak(meter, 1, &right);
    ebur128_destroy(&meter);
    return fmax(left, right);
}

static bool measure(void *context, int index, failure *why) {
    const measuring *job = context;
    gain_stretch *place = &job->loudest[index];
    const int count = song_segment_frames(job->packed, place->arrangement, job->group->layers[0], place->index);
    stereo *mix = memory_new(count, sizeof *mix);
    headroom combinations = {0};
    bool ok = true;
    for (int i = 0; ok && i < job->group->count; i++) {
        const int layer = job->group->layers[i];
        stereo *frames = memory_new(count, sizeof *frames);
        ok = add_segment(job, (segment_key){0, place->arrangement, layer, place->index}, frames, count, why) &&
             add_segment(job, (segment_key){0, place->arrangement, layer, tail_over(job, place)}, frames, count, why);
        headroom_add(&combinations, frames, count, job->group->count);
        stereo_add(mix, frames, count);
        free(frames);
    }
    place->peak = fmax(combinations.peak, true_peak(mix, count));
    headroom_free(&combinations);
    free(mix);
    return ok;
}

static int compare_peaks(const void *a, const void *b) {
    const gain_stretch *first = a, *second = b;
    if (first->peak != second->peak) return first->peak > second->peak ? -1 : 1;
    return first->arrangement != second->arrangement ? first->arrangement - second->arrangement
                                                     : first->index - second->index;
}

double gain_wanted_db(const draft *work) {
    const track *only = draft_next_track(work, NULL);
    if (!work->is_finished_song || !isfinite(only->lufs)) return 0;
    /* A mono file was measured on two channels, which is how it plays. */
    return round(10 * fmin(MATCHED_LUFS - only->lufs, MAX_RAISE_DB)) / 10;
}

bool gain_find_peak(const draft *work, const gain_group *group, const gain_stretch stretches[], int count,
                    const char *segment_folder, double *peak, failure *why) {
    const song *packed = work->packed;
    /* No peak is safe where others may be added to it. */
    const double safe_peak =
        group->count < packed->shape.layer_count ? 0 : SAFE_PEAK / pow(10, gain_wanted_db(work) / 20);
    measuring job = {packed, group, segment_folder, memory_new(count, sizeof *job.loudest)};
    *peak = 0;
    for (int i = 0; i < count; i++) {
        const int tail = tail_over(&job, &stretches[i]);
        job.loudest[i] = stretches[i];
        if (tail >= 0) job.loudest[i].peak += stretches[i + tail - stretches[i].index].peak;
        *peak = fmax(*peak, stretches[i].peak);
    }
    qsort(job.loudest, count, sizeof *job.loudest, compare_peaks);
    int measured = MIN(count, MAX(MIN_MEASURED, count / STRETCHES_PER_MEASURED));
    while (measured && job.loudest[measured - 1].peak < safe_peak) measured--;
    const bool ok = parallel_run(measured, measure, &job, why);
    for (int i = 0; i < measured; i++) *peak = fmax(*peak, job.loudest[i].peak);
    free(job.loudest);
    return ok;
}

double gain_safe_db(double wanted_db, double peak) {
    const bool would_clip = peak * pow(10, wanted_db / 20) >= 1;
    return would_clip ? fmax(-round((20 * log10(peak) + HEADROOM_DB) * 10) / 10, -SONG_MAX_GAIN_DB) : wanted_db;
}

void gain_settle(draft *work, double peak) {
    song *packed = work->packed;
    packed->gain_db = work->wishes.has_gain ? work->wishes.gain_db : gain_safe_db(gain_wanted_db(work), peak);
    if (work->wishes.has_gain) return;
    if (work->is_finished_song)
        draft_guess(work,
                    "it seems to be a finished song, so its level is changed by %+g dB to match other songs; set "
                    "\"songs\" to false if it is a stem",
                    packed->gain_db);
    else if (packed->gain_db < 0)
        draft_guess(work,
                    "the whole song is turned down by %g dB, or its layers would clip; set \"gain_db\" to choose the "
                    "level yourself",
                    -packed->gain_db);
}
