#include "core/dsp/voices.h"

#include <assert.h>
#include <math.h>

typedef uint32_t vector_bits __attribute__((vector_size(sizeof(vector))));
typedef int32_t vector_int __attribute__((vector_size(sizeof(vector))));

/* A filter's state below this is dropped, before it decays into the slow denormal range. */
static const float FAINTEST_STATE = 1e-12F;

#define EACH_LANE(voices, member)                                                                                      \
    { (voices)[0].member, (voices)[1].member, (voices)[2].member, (voices)[3].member }

/* Catmull-Rom between the second and third of each lane's four neighbouring samples. */
static inline vector interpolate(const vector taps[VECTOR_WIDTH], vector fraction) {
    const vector early_a = vector_shuffle(taps[0], taps[1], 0, 4, 1, 5);
    const vector early_b = vector_shuffle(taps[2], taps[3], 0, 4, 1, 5);
    const vector late_a = vector_shuffle(taps[0], taps[1], 2, 6, 3, 7);
    const vector late_b = vector_shuffle(taps[2], taps[3], 2, 6, 3, 7);
    const vector before = vector_shuffle(early_a, early_b, 0, 1, 4, 5);
    const vector from = vector_shuffle(early_a, early_b, 2, 3, 6, 7);
    const vector to = vector_shuffle(late_a, late_b, 0, 1, 4, 5);
    const vector after = vector_shuffle(late_a, late_b, 2, 3, 6, 7);
    const vector rise = to - from, slope = (to - before) * 0.5F;
    const vector bend = slope - rise, twist = bend + ((after - from) * 0.5F - rise);
    return from + fraction * (slope + fraction * (fraction * twist - (bend + twist)));
}

/* Where each lane is in the samples. */
typedef struct {
    const float *samples;
    uint64_t positions[VECTOR_WIDTH], steps[VECTOR_WIDTH];
    vector_bits fractions, fraction_steps;
} reader;

static inline reader start_reading(const float *samples, const voice_block *voices) {
    reader self = {.samples = samples};
    for (int lane = 0; lane < VECTOR_WIDTH; lane++) {
        self.positions[lane] = voices[lane].position - (UINT64_C(1) << VOICE_FRACTION_BITS);
        self.steps[lane] = voices[lane].step;
        self.fractions[lane] = (uint32_t)self.positions[lane];
        self.fraction_steps[lane] = (uint32_t)self.steps[lane];
    }
    return self;
}

static inline vector read_frame(reader *self) {
    vector taps[VECTOR_WIDTH];
    for (int lane = 0; lane < VECTOR_WIDTH; lane++) {
        taps[lane] = vector_load(self->samples + (self->positions[lane] >> VOICE_FRACTION_BITS));
        self->positions[lane] += self->steps[lane];
    }
    /* Only signed conversion is one instruction everywhere. */
    const vector fraction = __builtin_convertvector((vector_int)(self->fractions >> 1), vector) * 0x1p-31F;
    self->fractions += self->fraction_steps;
    return interpolate(taps, fraction);
}

static float unless_faint(float state) { return fabsf(state) > FAINTEST_STATE ? state : 0; }

static void keep_state(const voice_block *voices, int section, vector band, vector low) {
    for (int lane = 0; lane < VECTOR_WIDTH; lane++) {
        voices[lane].memory->band[section] = unless_faint(band[lane]);
        voices[lane].memory->low[section] = unless_faint(low[lane]);
    }
}

static void filter_lanes(const chebyshev *filter, int index, const voice_block *voices, int frames, const vector *in,
                         vector *out) {
    const chebyshev_section section = filter->sections[index];
    vector band = EACH_LANE(voices, memory->band[index]), low = EACH_LANE(voices, memory->low[index]);
    for (int frame = 0; frame < frames; frame++) out[frame] = chebyshev_run(section, &band, &low, in[frame]);
    keep_state(voices, index, band, low);
}

/* Runs the filter's last section too, so that the rest of the work hides the delay of its feedback. It may do the
 * reading as well, if there is no other section: it is then given `direct` in place of `dry` and `wet`. */
__attribute__((always_inline)) static inline void pan_lanes(const chebyshev *filter, const voice_block *voices,
                                                            int frames, reader *direct, const vector *dry,
                                                            const vector *wet, vector (*restrict sums)[2]) {
    const int index = filter->section_count - 1;
    const chebyshev_section section = filter->sections[index];
    const float per_frame = 1 / (float)frames;
    vector band = EACH_LANE(voices, memory->band[index]), low = EACH_LANE(voices, memory->low[index]);
    vector left = EACH_LANE(voices, memory->levels.left), right = EACH_LANE(voices, memory->levels.right);
    vector muffled = EACH_LANE(voices, memory->levels.muffled);
    const vector left_step = ((vector)EACH_LANE(voices, levels.left) - left) * per_frame;
    const vector right_step = ((vector)EACH_LANE(voices, levels.right) - right) * per_frame;
    const vector muffled_step = ((vector)EACH_LANE(voices, levels.muffled) - muffled) * per_frame;
    for (int frame = 0; frame < frames; frame++) {
        const vector input = direct ? read_frame(direct) : dry[frame];
        const vector filtered = chebyshev_run(section, &band, &low, direct ? input : wet[frame]);
        const vector signal = input + (filtered - input) * (muffled += muffled_step);
        sums[frame][0] += signal * (left += left_step);
        sums[frame][1] += signal * (right += right_step);
    }
    keep_state(voices, index, band, low);
    for (int lane = 0; lane < VECTOR_WIDTH; lane++) voices[lane].memory->levels = voices[lane].levels;
}

/* `in_one_pass` is quicker with AVX2, and slower in WebAssembly. */
static inline void mix_lanes(const chebyshev *filter, const float *samples, const voice_block *voices, int frames,
                             vector (*sums)[2], bool in_one_pass) {
    vector dry[VOICES_MAX_FRAMES], filtered[VOICES_MAX_FRAMES];
    reader heads = start_reading(samples, voices);
    if (in_one_pass && filter->section_count == 1) {
        pan_lanes(filter, voices, frames, &heads, NULL, NULL, sums);
        return;
    }
    for (int frame = 0; frame < frames; frame++) dry[frame] = read_frame(&heads);
    const vector *wet = dry;
    for (int section = 0; section < filter->section_count - 1; section++, wet = filtered)
        filter_lanes(filter, section, voices, frames, wet, filtered);
    pan_lanes(filter, voices, frames, NULL, dry, wet, sums);
}

static void mix_all(const chebyshev *filter, const float *samples, const voice_block *voices, int count, int frames,
                    float left[VOICES_MAX_FRAMES], float right[VOICES_MAX_FRAMES], bool in_one_pass) {
    vector sums[VOICES_MAX_FRAMES][2] = {0};
    for (; count >= VECTOR_WIDTH; count -= VECTOR_WIDTH, voices += VECTOR_WIDTH)
        mix_lanes(filter, samples, voices, frames, sums, in_one_pass);
    if (count) {
        voice_memory unused = {0};
        voice_block padded[VECTOR_WIDTH];
        for (int lane = 0; lane < VECTOR_WIDTH; lane++)
            padded[lane] = lane < count ? voices[lane] : (voice_block){.position = voices->position, .memory = &unused};
        mix_lanes(filter, samples, padded, frames, sums, in_one_pass);
    }
    for (int frame = 0; frame < frames; frame += VECTOR_WIDTH)
        for (int side = 0; side < 2; side++) {
            const vector parts[] = {sums[frame][side], sums[frame + 1][side], sums[frame + 2][side],
                                    sums[frame + 3][side]};
            vector_store((side ? right : left) + frame, vector_sums(parts));
        }
}

#ifdef __x86_64__
VECTOR_AVX2_COPY static void mix_all_avx2(const chebyshev *filter, const float *samples, const voice_block *voices,
                                          int count, int frames, float left[VOICES_MAX_FRAMES],
                                          float right[VOICES_MAX_FRAMES]) {
    mix_all(filter, samples, voices, count, frames, left, right, true);
}
#endif

void voices_mix(const chebyshev *filter, const float *samples, const voice_block *voices, int count, int frames,
                float left[VOICES_MAX_FRAMES], float right[VOICES_MAX_FRAMES]) {
    assert(count > 0 && frames > 0 && frames <= VOICES_MAX_FRAMES);
#ifdef __x86_64__
    if (vector_has_avx2()) {
        mix_all_avx2(filter, samples, voices, count, frames, left, right);
        return;
    }
#endif
    mix_all(filter, samples, voices, count, frames, left, right, false);
}
