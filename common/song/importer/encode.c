/* Cuts the stems into segments and encodes them. A job is one segment of one stem. Jobs go through all layers
 * abreast, so that their peaks can be added as they pass, and take turns at a stem's reader, so that even a lone file
 * keeps every core busy. The first segments come last, because their lead-ins are chosen from the stems' ends.
 * A free layer keeps step with no other, so it goes through by itself. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/music/segment_audio.h"
#include "os/memory.h"
#include "song/importer/gain.h"
#include "song/importer/headroom.h"
#include "song/importer/layer_store.h"
#include "song/importer/lead_in.h"
#include "song/importer/opus_coder.h"
#include "song/importer/packed_folder.h"
#include "song/importer/parallel.h"
#include "song/importer/predict.h"
#include "song/importer/stem_reader.h"

enum { OVERLAP_FRAMES = 2 * GUARD_FRAMES };

typedef struct {
    int turn;            /* the segment that may read next */
    stem_reader *reader; /* NULL after the last segment, and after a failure */
    stereo *overlap;     /* what the next segment shares with the one before; after the last, the stem's end */
} stem_progress;

typedef struct {
    int arrangement, index;
    headroom peaks;
} stretch;

typedef struct {
    draft *work;
    const char *folder;
    const layer_store *stored; /* those layers are only read, for their peaks */
    gain_group group;
    stem_progress *stems;
    stretch *stretches;
    int first_stretch[SONG_MAX_ARRANGEMENTS];
    pthread_mutex_t lock; /* guards turns and peaks */
    pthread_cond_t turn_changed;
} encoding;

typedef struct {
    stretch *place;
    int layer, stem; /* the second is an index into all of the song's stems */
    int body_frames;
    bool is_last; /* of the stem, with any tail */
    bool has_tail;
    stereo *frames; /* guard, body, guard; NULL for a layer that the arrangement lacks */
} segment_job;

static segment_job begin_job(const encoding *shared, stretch *place, int layer) {
    const song *packed = shared->work->packed;
    const draft_stem *stem = draft_stem_at(shared->work, place->arrangement, layer);
    const int count = stem->has_tail || song_shape_is_free(&packed->shape, layer)
                          ? song_shape_stem_count(&packed->shape, place->arrangement, layer)
                          : song_shape_segment_count(&packed->shape, place->arrangement);
    segment_job job = {.place = place,
                       .layer = layer,
                       .stem = (int)(stem - shared->work->stems),
                       .body_frames = song_segment_frames(packed, place->arrangement, layer, place->index),
                       .is_last = place->index == count - 1,
                       .has_tail = stem->has_tail};
    if (stem->part_count && place->index < count)
        job.frames = memory_new(job.body_frames + OVERLAP_FRAMES, sizeof(stereo));
    return job;
}

/* Reads whatever the segment does not share with the one before. Where no tail follows, the last trailing guard is
 * predicted, because the stem's own start could be an attack or a step, which the codec would smear into the body. */
static bool read_new_frames(stem_reader *reader, const segment_job *job, failure *why) {
    const int first = job->place->index ? OVERLAP_FRAMES : GUARD_FRAMES;
    const bool predicts = job->is_last && !job->has_tail;
    const int end = job->body_frames + (predicts ? GUARD_FRAMES : OVERLAP_FRAMES);
    if (!stem_reader_read(reader, job->frames + first, end - first, why)) return false;
    if (predicts) predict_extend(job->frames + end, job->body_frames, PREDICT_FORWARD, GUARD_FRAMES);
    return true;
}

static bool read_on(const draft *work, stem_progress *stem, const segment_job *job, failure *why) {
    if (job->place->index == 0) {
        stem->reader = stem_reader_new(work, job->place->arrangement, job->layer);
        stem->overlap = memory_new(OVERLAP_FRAMES, sizeof(stereo));
    }
    memcpy(job->frames, stem->overlap, OVERLAP_FRAMES * sizeof(stereo));
    const bool ok = stem->reader && read_new_frames(stem->reader, job, why);
    memcpy(stem->overlap, job->frames + job->body_frames, OVERLAP_FRAMES * sizeof(stereo));
    if (ok && !job->is_last) return true;
    stem_reader_free(stem->reader);
    stem->reader = NULL;
    /* A tail carries the stem on by itself, so nothing of its end may be in a lead-in too. */
    if (job->has_tail) memset(stem->overlap, 0, OVERLAP_FRAMES * sizeof(stereo));
    stem->overlap = memory_resize(stem->overlap, ok ? GUARD_FRAMES : OVERLAP_FRAMES, sizeof(stereo));
    return ok;
}

static bool read_in_turn(encoding *shared, const segment_job *job, failure *why) {
    stem_progress *stem = &shared->stems[job->stem];
    pthread_mutex_lock(&shared->lock);
    while (stem->turn != job->place->index) pthread_cond_wait(&shared->turn_changed, &shared->lock);
    pthread_mutex_unlock(&shared->lock);
    const bool ok = read_on(shared->work, stem, job, why);
    pthread_mutex_lock(&shared->lock);
    stem->turn++;
    pthread_cond_broadcast(&shared->turn_changed);
    pthread_mutex_unlock(&shared->lock);
    return ok;
}

static void write_lead_in(const encoding *shared, const segment_job *job) {
    const song_shape *shape = &shared->work->packed->shape;
    const bool is_free = song_shape_is_free(shape, job->layer); /* then only its own end leads into it */
    if (!is_free && draft_carries_on(shared->work, job->place->arrangement)) {
        memcpy(job->frames, shared->stems[job->stem - shape->layer_count].overlap, GUARD_FRAMES * sizeof(stereo));
        return;
    }
    const stereo *ends[SONG_MAX_ARRANGEMENTS];
    int end_count = 0;
    for (int back = 0; back < (is_free ? 1 : shape->arrangement_count); back++) {
        const int arrangement = (job->place->arrangement + shape->arrangement_count - back) % shape->arrangement_count;
        const stereo *end = shared->stems[arrangement * shape->layer_count + job->layer].overlap;
        if (end) ends[end_count++] = end;
    }
    lead_in_write(job->frames + GUARD_FRAMES, ends, end_count);
}

static bool read_with_lead_in(const encoding *shared, const segment_job *job, failure *why) {
    stem_reader *reader = stem_reader_new(shared->work, job->place->arrangement, job->layer);
    const bool ok = read_new_frames(reader, job, why);
    stem_reader_free(reader);
    if (ok) write_lead_in(shared, job);
    return ok;
}

/* Whether all that a speaker would keep of it rounds to zero. */
static bool is_silent(const segment_job *job) {
    for (int i = GUARD_FRAMES - SEGMENT_LEAD_FRAMES; job->frames && i < GUARD_FRAMES + job->body_frames; i++)
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            if (fabsf(job->frames[i].channel[channel]) >= 0.5f / SEGMENT_FULL_SCALE) return false;
    return true;
}

static bool write_segment(const encoding *shared, const segment_job *job, failure *why) {
    const recipe *wishes = &shared->work->wishes;
    const int own_kbps = wishes->layers[job->layer].bitrate_kbps;
    song_stem *stem = &shared->work->packed->stems[job->stem];
    blob encoded;
    const bool ok = opus_coder_encode(job->frames, job->body_frames + OVERLAP_FRAMES, stem->channels,
                                      own_kbps ? own_kbps : wishes->bitrate_kbps, &encoded, why) &&
                    packed_folder_add_segment(shared->folder, encoded, &stem->segments[job->place->index], why);
    free(encoded.bytes);
    return ok;
}

static bool finish_segment(encoding *shared, const segment_job *job, failure *why) {
    const bool silent = is_silent(job);
    if (!silent && !shared->stored->has_layer[job->layer] && !write_segment(shared, job, why)) return false;
    pthread_mutex_lock(&shared->lock);
    headroom_add(&job->place->peaks, silent ? NULL : job->frames + GUARD_FRAMES, job->body_frames, shared->group.count);
    pthread_mutex_unlock(&shared->lock);
    return progress_add(&shared->work->meter, job->frames ? job->body_frames : 0, why);
}

static bool encode_later_segment(void *context, int index, failure *why) {
    encoding *shared = context;
    const int layer_count = shared->group.count;
    const segment_job job =
        begin_job(shared, &shared->stretches[index / layer_count], shared->group.layers[index % layer_count]);
    const bool ok = (!job.frames || read_in_turn(shared, &job, why)) &&
                    (job.place->index == 0 || finish_segment(shared, &job, why));
    free(job.frames);
    return ok;
}

static bool encode_first_segment(void *context, int index, failure *why) {
    encoding *shared = context;
    const int layer_count = shared->group.count;
    stretch *place = &shared->stretches[shared->first_stretch[index / layer_count]];
    const segment_job job = begin_job(shared, place, shared->group.layers[index % layer_count]);
    const bool ok = (!job.frames || read_with_lead_in(shared, &job, why)) && finish_segment(shared, &job, why);
    free(job.frames);
    return ok;
}

/* Makes room for every peak, and returns the number of stretches. */
static int plan_stretches(encoding *shared) {
    song *packed = shared->work->packed;
    int total = 0;
    for (int arrangement = 0; arrangement < packed->shape.arrangement_count; arrangement++) {
        const int count = song_shape_stem_count(&packed->shape, arrangement, shared->group.layers[0]);
        shared->first_stretch[arrangement] = total;
        shared->stretches = memory_resize(shared->stretches, total + count, sizeof *shared->stretches);
        for (int i = 0; i < count; i++) shared->stretches[total++] = (stretch){.arrangement = arrangement, .index = i};
    }
    return total;
}

static double count_frames(const draft *work) {
    const song_shape *shape = &work->packed->shape;
    double total = 0;
    for (int i = 0; i < draft_stem_count(work); i++) {
        const int arrangement = i / shape->layer_count;
        const int64_t loop_frames = shape->free_loops[i % shape->layer_count].frames;
        if (work->stems[i].part_count)
            total += (double)(loop_frames ? loop_frames : shape->arrangements[arrangement].frames);
        if (work->stems[i].has_tail) total += shape->tail_frames[arrangement];
    }
    return total;
}

/* Adds the group's peak to that in `stored`, since groups meet at any offset. */
static bool encode_group(draft *work, gain_group group, layer_store *stored, const char *segment_folder, failure *why) {
    const int stem_count = draft_stem_count(work);
    encoding shared = {.work = work,
                       .folder = segment_folder,
                       .stored = stored,
                       .group = group,
                       .stems = memory_new(stem_count, sizeof *shared.stems),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .turn_changed = PTHREAD_COND_INITIALIZER};
    const int stretch_count = plan_stretches(&shared);
    bool ok = parallel_run(stretch_count * group.count, encode_later_segment, &shared, why) &&
              parallel_run(work->packed->shape.arrangement_count * group.count, encode_first_segment, &shared, why);
    gain_stretch *peaks = memory_new(stretch_count, sizeof *peaks);
    for (int i = 0; i < stretch_count; i++) {
        stretch *place = &shared.stretches[i];
        peaks[i] = (gain_stretch){place->arrangement, place->index, place->peaks.peak};
        headroom_free(&place->peaks);
    }
    for (int i = 0; i < stem_count; i++) {
        stem_reader_free(shared.stems[i].reader);
        free(shared.stems[i].overlap);
    }
    free(shared.stems);
    free(shared.stretches);
    double peak = 0;
    ok = ok && gain_find_peak(work, &group, peaks, stretch_count, segment_folder, &peak, why);
    stored->peak += peak;
    free(peaks);
    return ok;
}

bool draft_encode(draft *work, layer_store *stored, const char *segment_folder, failure *why) {
    const song_shape *shape = &work->packed->shape;
    gain_group in_step = {0};
    stored->peak = 0;
    progress_begin(&work->meter, "encoding", count_frames(work));
    for (int layer = 0; layer < shape->layer_count; layer++) {
        if (!song_shape_is_free(shape, layer))
            in_step.layers[in_step.count++] = layer;
        else if (!encode_group(work, (gain_group){1, {layer}}, stored, segment_folder, why))
            return false;
    }
    return !in_step.count || encode_group(work, in_step, stored, segment_folder, why);
}
