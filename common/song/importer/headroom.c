#include "song/importer/headroom.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "os/memory.h"

enum {
    FULL_SCALE = 1 << 14, /* leaves room for 64 layers, each at eight times AUDIO_FILE_MAX_SAMPLE */
    SUMS_PER_FRAME = 2 * STEREO_CHANNELS,
};

static const double HEADROOM_DB = 1;

void headroom_add(headroom *stretch, const stereo *frames, int count, int layer_count) {
    if (frames && !stretch->sums) stretch->sums = memory_new(count * SUMS_PER_FRAME, sizeof *stretch->sums);
    for (int i = 0; frames && i < count; i++) {
        for (int channel = 0; channel < STEREO_CHANNELS; channel++) {
            const int32_t sample = (int32_t)(frames[i].channel[channel] * FULL_SCALE);
            stretch->sums[i * SUMS_PER_FRAME + 2 * channel + (sample < 0)] += abs(sample);
        }
    }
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

double headroom_gain_db(double peak) { return peak < 1 ? 0 : -round((20 * log10(peak) + HEADROOM_DB) * 10) / 10; }
