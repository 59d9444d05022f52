#include "core/music/channel_filters.h"

/* The tone comes after the high-pass, which would remove it. */
void channel_filters_run(channel_filters *self, const routing *routes, double rate_hz, float *samples, int channels,
                         int count) {
    float cutoffs_hz[ROUTING_MAX_OUTPUTS] = {0};
    bool awake[ROUTING_MAX_OUTPUTS] = {false};
    for (int output = 0; output < routes->output_count; output++) {
        const output_route route = routing_output(routes, output, channels);
        if (route.high_pass_hz > 0)
            cutoffs_hz[route.left_channel] = cutoffs_hz[route.right_channel] = route.high_pass_hz;
        if (route.keep_awake) awake[route.left_channel] = awake[route.right_channel] = true;
    }
    for (int c = 0; c < channels; c++) {
        high_pass_run(&self->filters[c], cutoffs_hz[c], rate_hz, samples + c, channels, count);
        keep_awake_add(&self->tones[c], awake[c], rate_hz, samples + c, channels, count);
    }
}
