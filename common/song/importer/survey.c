/* Listens to every track once. They are read abreast, so that the pulse can be found in their sum. A track that cannot
 * be read keeps the cause, which stops the import only if the track is to play. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/decoded_copy.h"
#include "song/importer/listener.h"
#include "song/importer/names.h"
#include "song/importer/parallel.h"

enum {
    ABREAST = 64,
    BLOCK_SAMPLES = 32 * ONSETS_HOP_SAMPLES,
    STRETCH_SAMPLES = 32 * BLOCK_SAMPLES, /* 8 s */
    MAX_PULSE_HOPS = 20 * 60 * ONSETS_HOPS_PER_SECOND,
    FULL_SCALE = 1 << 15, /* leaves room for ABREAST tracks at twice AUDIO_FILE_MAX_SAMPLE */
};

typedef struct {
    draft *work;
    track *tracks[ABREAST];
    listener *listeners[ABREAST]; /* NULL once the track has ended */
    int count;
    bool has_begun;
    pthread_mutex_t lock; /* guards the sum and its size */
    /* Whole numbers, so that the order of adding changes nothing. */
    int32_t *sum, *last_sum;
    int size, last_size;
    onsets *heard; /* NULL where no pulse is looked for */
} batch;

static double stated_frames(const track *each) {
    return each->format.rate ? (double)each->format.stated_frames * SONG_RATE / each->format.rate : 0;
}

/* By the headers, so that the refusal is quick. */
static bool check_stated_length(const draft *work, failure *why) {
    double total = 0;
    DRAFT_EACH_TRACK (each, work) {
        bool is_longest = !recipe_names(work->wishes.skip, each);
        for (const track *other = NULL; is_longest && (other = draft_next_track(work, other));)
            if (other != each && names_equal(other->folder, each->folder) && !recipe_names(work->wishes.skip, other))
                is_longest = other < each ? stated_frames(other) < stated_frames(each)
                                          : stated_frames(other) <= stated_frames(each);
        if (is_longest) total += stated_frames(each);
    }
    return work->wishes.arrangement_count || draft_check_length(work, total, why);
}

static void add_to_sum(batch *self, const float *samples, int start) {
    pthread_mutex_lock(&self->lock);
    for (int i = 0; i < BLOCK_SAMPLES; i++) self->sum[start + i] += (int32_t)(samples[i] * FULL_SCALE);
    self->size = MAX(self->size, start + BLOCK_SAMPLES);
    pthread_mutex_unlock(&self->lock);
}

static void find_onsets(batch *self) {
    for (int start = 0; self->heard && start < self->last_size; start += ONSETS_HOP_SAMPLES) {
        float hop[ONSETS_HOP_SAMPLES];
        for (int i = 0; i < ONSETS_HOP_SAMPLES; i++) hop[i] = (float)self->last_sum[start + i] / FULL_SCALE;
        if (self->heard->count < MAX_PULSE_HOPS) onsets_add_hop(self->heard, hop);
    }
}

/* The first job works on the stretch before, and each other reads on in one track. */
static bool hear_stretch(void *context, int job, failure *why) {
    batch *self = context;
    if (!job) {
        find_onsets(self);
        return true;
    }
    track *each = self->tracks[job - 1];
    listener **reader = &self->listeners[job - 1];
    failure damage = {0};
    if (!self->has_begun) *reader = listener_open(self->work, each, &damage);
    int start = 0;
    for (; *reader && start < STRETCH_SAMPLES; start += BLOCK_SAMPLES) {
        float samples[BLOCK_SAMPLES];
        const bool ok = listener_read(*reader, samples, BLOCK_SAMPLES, &damage);
        if (ok) add_to_sum(self, samples, start);
        if (ok && !listener_has_ended(*reader)) continue;
        listener_close(*reader);
        *reader = NULL;
    }
    if (*damage.text) each->damage = text_format("%s", damage.text);
    return progress_add(&self->work->meter, (double)start * SONG_RATE / ONSETS_RATE, why);
}

static bool hear_batch(batch *self, failure *why) {
    bool ok = true;
    for (self->has_begun = false; ok && (!self->has_begun || self->last_size); self->has_begun = true) {
        memset(self->sum, 0, STRETCH_SAMPLES * sizeof *self->sum);
        self->size = 0;
        ok = parallel_run(self->count + 1, hear_stretch, self, why);
        int32_t *spare = self->last_sum;
        self->last_sum = self->sum;
        self->last_size = self->size;
        self->sum = spare;
    }
    for (int i = 0; i < self->count; i++) listener_close(self->listeners[i]);
    return ok;
}

/* Only the first batch of the first call has a say in the pulse. */
static bool hear_all(batch *self, track *(*after)(const draft *, const track *), failure *why) {
    bool ok = true;
    for (track *next = after(self->work, NULL); ok && next; self->heard = NULL) {
        for (self->count = 0; next && self->count < ABREAST; next = after(self->work, next))
            if (!next->damage) self->tracks[self->count++] = next;
        ok = hear_batch(self, why);
    }
    self->heard = NULL;
    return ok;
}

static double first_sound_seconds(const draft *work) {
    int64_t first = SONG_MAX_FRAMES;
    DRAFT_EACH_TRACK (each, work)
        if (each->audible_frames) first = MIN(first, each->silent_frames);
    return (double)first / SONG_RATE;
}

bool draft_survey(draft *work, failure *why) {
    if (!check_stated_length(work, why)) return false;
    double total = 0;
    DRAFT_EACH_TRACK (each, work) total += stated_frames(each);
    DRAFT_EACH_CUE (each, work) total += stated_frames(each);
    decoded_copy_plan(work);
    progress_begin(&work->meter, "listening", total);
    onsets heard = onsets_new(MAX_PULSE_HOPS);
    batch self = {.work = work,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .sum = memory_new(STRETCH_SAMPLES, sizeof(int32_t)),
                  .last_sum = memory_new(STRETCH_SAMPLES, sizeof(int32_t)),
                  .heard = &heard};
    const bool ok = hear_all(&self, draft_next_track, why) && hear_all(&self, draft_next_cue, why);
    if (ok && heard.count && heard.count < MAX_PULSE_HOPS) work->heard = pulse_find(&heard, first_sound_seconds(work));
    onsets_free(&heard);
    free(self.sum);
    free(self.last_sum);
    return ok;
}
