#include "client/native/placed_effects.h"

#include "client/native/effects_download.h"
#include "client/native/handover.h"

static cue_share share_slots[3];
static handover shares = HANDOVER_OF(share_slots);

/* The audio thread's. Each channel has a player, whose memory is not touched until it is needed. */
static cue_player players[ROUTING_MAX_OUTPUTS];
static uint64_t set_up;
static double device_rate_hz;
static int device_channels;

void placed_effects_take(const cue_share *share) {
    static bool ever_placed;
    ever_placed |= share->sheet.listener_count > 0;
    if (ever_placed) handover_put(&shares, share);
    if (share->sheet.listener_count) effects_download_start();
}

void placed_effects_set_format(double rate_hz, int channels) {
    device_rate_hz = rate_hz;
    device_channels = channels;
    set_up = 0;
}

static void mix_block(cue_player *effects, double frame, float *out, int count) {
    float samples[VOICES_MAX_FRAMES];
    for (int i = 0; i < count; i++) samples[i] = out[i * device_channels];
    soundscape_mix(&effects->scape, frame, samples, count);
    for (int i = 0; i < count; i++) out[i * device_channels] = samples[i];
}

static cue_player *player_of(int channel, const sound_bank *bank) {
    if (!(set_up >> channel & 1) && !cue_player_init(&players[channel], bank, device_rate_hz)) return NULL;
    set_up |= UINT64_C(1) << channel;
    return &players[channel];
}

void placed_effects_mix(const scene *latest, double leaves_ns, double frame_ns, float *out, int count) {
    const sound_bank *bank = effects_download_bank();
    const cue_share *share = handover_take(&shares);
    const routing *routes = &latest->music.routes;
    for (int output = 0; bank && share->sheet.listener_count && output < routes->output_count; output++) {
        const output_route route = routing_output(routes, output, device_channels);
        if (share->listener_of[output] < 0 || route.gain == 0) continue;
        for (int side = 0; side <= (route.left_channel != route.right_channel); side++) {
            const int channel = side ? route.right_channel : route.left_channel;
            cue_player *effects = player_of(channel, bank);
            for (int done = 0; effects && done < count; done += VOICES_MAX_FRAMES) {
                const double frame = player_frame_at(latest, leaves_ns + done * frame_ns) - route.delay_frames;
                soundscape_set_mix_gain(&effects->scape, latest->music.effects_gain * route.gain);
                if (cue_player_follow(effects, &share->sheet, share->listener_of[output], frame))
                    mix_block(effects, frame, out + done * device_channels + channel,
                              count - done < VOICES_MAX_FRAMES ? count - done : VOICES_MAX_FRAMES);
            }
        }
    }
}
