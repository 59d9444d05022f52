/* The one fade curve. A fade in and one minus it add up to exactly the signal. */
#pragma once

/* 0 up to `progress` 0, 1 from `progress` 1, and smooth between. */
static inline float fade_in(float progress) {
    const float x = progress < 0 ? 0 : progress > 1 ? 1 : progress;
    return x * x * (3 - 2 * x);
}
