#include "client/native/sound_chain.h"

#include <string.h>

#include "client/native/trackside.h"
#include "core/dsp/high_pass.h"
#include "core/dsp/keep_awake.h"

static player music;
static high_pass filters[ROUTING_MAX_OUTPUTS];
static keep_awake tones[ROUTING_MAX_OUTPUTS];

void sound_chain_set_format(double rate_hz, int channels) {
    player_init(&music, rate_hz, channels);
    trackside_set_format(rate_hz, channels);
    memset(filters, 0, sizeof filters);
    memset(tones, 0, sizeof tones);
}

/* The tone comes after the high-pass, which would remove it. */
static void finish_channels(const routing *routes, float *out, int count) {
    float cutoffs_hz[ROUTING_MAX_OUTPUTS] = {0};
    bool awake[ROUTING_MAX_OUTPUTS] = {false};
    for (int output = 0; output < routes->output_count; output++) {
        const output_route route = routing_output(routes, output, music.channels);
        if (route.high_pass_hz > 0)
            cutoffs_hz[route.left_channel] = cutoffs_hz[route.right_channel] = route.high_pass_hz;
        if (route.keep_awake) awake[route.left_channel] = awake[route.right_channel] = true;
    }
    const double rate_hz = 1e9 / music.nominal_frame_ns;
    for (int c = 0; c < music.channels; c++) {
        high_pass_run(&filters[c], cutoffs_hz[c], rate_hz, out + c, music.channels, count);
        keep_awake_add(&tones[c], awake[c], rate_hz, out + c, music.channels, count);
    }
}

void sound_chain_render(const scene *latest, double leaves_ns, double frame_ns, float *out, int count) {
    player_render(&music, latest, leaves_ns, frame_ns, out, count);
    trackside_mix(latest, leaves_ns, frame_ns, out, count);
    finish_channels(&latest->music.routes, out, count);
}

void sound_chain_interrupt(void) { player_interrupt(&music); }

uint64_t sound_chain_oldest_revision(void) { return player_oldest_revision(&music); }

double sound_chain_lag_ns(void) { return player_lag_ns(&music); }
