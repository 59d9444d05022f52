/* Keeps peaks under a ceiling. It does not look ahead, so it adds no delay, and it leaves every bit as it is until
 * a peak passes its threshold, 0.9 of the ceiling. All channels share one gain. */
#pragma once

typedef struct {
    float ceiling, threshold, release;
    int hold_frames, hold_left;
    float envelope;
} limiter;

limiter limiter_new(double rate_hz, float ceiling);

/* Limits interleaved frames in place, and returns their peak afterwards. Real-time safe. */
float limiter_run(limiter *self, float *samples, int channels, int count);

/* The last resort, since a sound card's driver may wrap a sample round instead. */
static inline float within_full_scale(float sample) {
    const float low = sample < 1 ? sample : 1;
    return low > -1 ? low : -1;
}
