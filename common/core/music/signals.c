#include "core/music/signals.h"

#include <math.h>

#include "core/dsp/sweep.h"

enum { CHIRPS = 3, CHIRP_SPACING_FRAMES = SONG_RATE * 4 / 10 };

/* A sine that glides, under a smooth bump. */
typedef struct {
    int frames;
    float from_hz, to_hz, level;
} blip;

/* Both lie where the smallest loudspeaker is loud. */
static const blip CHIRP = {SONG_RATE / 7, 1000, 2600, 0.25F}, CLICK = {SONG_RATE / 500, 2500, 2500, 0.4F};
static const float PI = 3.14159265F;

/* `start` counts from the block's first frame. */
static bool add_blip(const blip *sound, float gain, int64_t start, int count, int channels, float *const out[2]) {
    if (start >= count || start + sound->frames <= 0) return false;
    for (int i = start > 0 ? (int)start : 0; i < count && i < start + sound->frames; i++) {
        const float age = (float)(i - start), progress = age / (float)sound->frames, bump = sinf(PI * progress);
        const float mean_hz = sound->from_hz + (sound->to_hz - sound->from_hz) * progress / 2;
        const float sample = gain * sound->level * bump * bump * sinf(2 * PI * mean_hz * age / SONG_RATE);
        for (int c = 0; c < channels; c++) out[c][i] += sample;
    }
    return true;
}

static bool add_sweep(float gain, int64_t start, int count, int channels, float *const out[2]) {
    if (start >= count || start + SWEEP_FRAMES <= 0) return false;
    for (int i = start > 0 ? (int)start : 0; i < count && i < start + SWEEP_FRAMES; i++) {
        const float sample = gain * sweep_sample((int)(i - start));
        for (int c = 0; c < channels; c++) out[c][i] += sample;
    }
    return true;
}

static int64_t next_click(const timeline *line, int64_t frame) {
    const int index = timeline_index_at(line, frame);
    const timeline_entry *entry = index < 0 ? 0 : &line->entries[index];
    if (entry && timeline_entry_sounds(entry) && song_shape_has_tempo(entry->song))
        return timeline_next_point(entry, SWITCH_ON_BEAT, frame);
    return frame + (SONG_RATE - frame % SONG_RATE) % SONG_RATE;
}

bool signals_add(const score *music, int64_t from_frame, int count, int channels, float *const out[2]) {
    bool any =
        music->sweep_frame && add_sweep(music->signal_gain, music->sweep_frame - from_frame, count, channels, out);
    for (int i = 0; music->chirp_frame && i < CHIRPS; i++)
        any |= add_blip(&CHIRP, music->signal_gain, music->chirp_frame + i * CHIRP_SPACING_FRAMES - from_frame, count,
                        channels, out);
    for (int64_t frame = from_frame - CLICK.frames; music->clicks && frame < from_frame + count; frame++) {
        frame = next_click(&music->timeline, frame);
        any |= add_blip(&CLICK, music->signal_gain, frame - from_frame, count, channels, out);
    }
    return any;
}
