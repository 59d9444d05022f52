#include "song/importer/headroom.h"

#include <stdlib.h>
#include <sys/param.h>

#include "os/memory.h"

enum {
    FULL_SCALE = 1 << 13, /* leaves room for DRAFT_MAX_OPEN_TRACKS, each at twice AUDIO_FILE_MAX_SAMPLE */
    SUMS_PER_FRAME = 2 * STEREO_CHANNELS,
};

static void add_swings(int32_t *restrict upward, int32_t *restrict downward, const float *samples, int count) {
    for (int i = 0; i < count; i++) {
        const int32_t sample = (int32_t)(samples[i] * FULL_SCALE);
        upward[i] += MAX(sample, 0);
        downward[i] += MAX(-sample, 0);
    }
}

void headroom_add(headroom *stretch, const stereo *frames, int count, int layer_count) {
    if (frames && !stretch->sums) stretch->sums = memory_new(count * SUMS_PER_FRAME, sizeof *stretch->sums);
    if (frames)
        add_swings(stretch->sums, stretch->sums + count * STEREO_CHANNELS, frames->channel, count * STEREO_CHANNELS);
    if (++stretch->layers_added < layer_count || !stretch->sums) return;
    int32_t highest = 0;
    for (int i = 0; i < count * SUMS_PER_FRAME; i++) highest = MAX(highest, stretch->sums[i]);
    stretch->peak = (double)highest / FULL_SCALE;
    headroom_free(stretch);
}

void headroom_free(headroom *stretch) {
    free(stretch->sums);
    stretch->sums = NULL;
}
