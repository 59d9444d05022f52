#include "client/native/sound_chain.h"

#include <string.h>

#include "client/native/trackside.h"
#include "core/music/channel_filters.h"

static player music;
static channel_filters filters;

void sound_chain_set_format(double rate_hz, int channels) {
    player_init(&music, rate_hz, channels);
    trackside_set_format(rate_hz, channels);
    memset(&filters, 0, sizeof filters);
}

void sound_chain_render(const scene *latest, double leaves_ns, double frame_ns, float *out, int count) {
    player_render(&music, latest, leaves_ns, frame_ns, out, count);
    trackside_mix(latest, leaves_ns, frame_ns, out, count);
    channel_filters_run(&filters, &latest->music.routes, 1e9 / music.nominal_frame_ns, out, music.channels, count);
}

void sound_chain_interrupt(void) { player_interrupt(&music); }

uint64_t sound_chain_oldest_revision(void) { return player_oldest_revision(&music); }

double sound_chain_lag_ns(void) { return player_lag_ns(&music); }
