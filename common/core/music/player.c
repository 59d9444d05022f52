#include "core/music/player.h"

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "core/dsp/fade.h"

static const double FADE_S = 0.02;
/* Phase error is steered out with this time constant, at a pitch change of under two cents. */
static const double STEERING_S = 0.1, MAX_STEERING = 1000e-6;
/* More would take over two seconds to steer out. */
static const double MAX_ERROR_FRAMES = 0.002 * SONG_RATE;
/* No pair of clocks is this far apart; it bounds the input that a block reads. */
static const double MAX_RATE_ERROR = 0.02;

void scene_copy(scene *to, const scene *from) {
    memcpy(to, from, offsetof(scene, music));
    score_copy(&to->music, &from->music);
    shelf_copy(&to->held, &from->held);
}

void player_init(player *self, double rate_hz, int channels) {
    assert(rate_hz >= PLAYER_MIN_RATE && rate_hz <= PLAYER_MAX_RATE && channels >= 1 &&
           channels <= ROUTING_MAX_OUTPUTS);
    self->channels = channels;
    self->nominal_frame_ns = 1e9 / rate_hz;
    self->fade_frames = (int)(FADE_S * rate_hz);
    self->current = 0;
    resampler_init(&self->sinc, SONG_RATE / rate_hz);
    for (int c = 0; c < ROUTING_MAX_OUTPUTS; c++) self->limiters[c] = limiter_new(rate_hz, 1);
    tuning_synth_init(&self->synth);
    memset(self->voices, 0, sizeof self->voices);
    player_interrupt(self);
}

void player_interrupt(player *self) {
    self->interrupted = true;
    self->fade_left = 0;
}

uint64_t player_oldest_revision(const player *self) {
    return self->voices[self->fade_left ? !self->current : self->current].shown.revision;
}

double player_frame_at(const scene *shown, double local_ns) {
    return timeline_frame_at(clock_map_server_ns(&shown->clock, local_ns) - shown->trim_ns);
}

player_mark player_get_mark(const player *self) {
    return (player_mark){self->voices[self->current].position, {self->limiters[0], self->limiters[1]}};
}

double player_lag_ns(const player *self) { return fabs(self->lag_frames) * 1e9 / SONG_RATE; }

void player_rewind(player *self, player_mark mark) {
    memcpy(self->limiters, mark.limiters, sizeof mark.limiters);
    self->voices[self->current].position = mark.position;
    self->voices[self->current].sounding = true;
    self->fade_left = 0;
}

static bool is_lost(const player *self, double target) {
    return self->interrupted || fabs(target - self->voices[self->current].position) > MAX_ERROR_FRAMES;
}

bool player_is_outdated(const player *self, const scene *latest, double leaves_ns) {
    return is_lost(self, player_frame_at(latest, leaves_ns)) ||
           latest->revision != self->voices[self->current].shown.revision;
}

static double clamp(double value, double limit) { return value > limit ? limit : value < -limit ? -limit : value; }

static void follow(player *self, const scene *latest, double leaves_ns, double frame_ns) {
    player_voice *voice = &self->voices[self->current];
    const double target = player_frame_at(latest, leaves_ns);
    const bool lost = is_lost(self, target);
    if (lost || latest->revision != voice->shown.revision) {
        if (self->fade_left) return;
        player_voice *old = voice;
        voice = &self->voices[self->current ^= 1];
        scene_copy(&voice->shown, latest);
        voice->position = lost || !old->sounding ? target : old->position;
        if (self->interrupted) old->shown.held.count = 0;
        self->interrupted = false;
        self->fade_left = self->fade_frames;
    }
    const double rate_error = frame_ns / self->nominal_frame_ns * (1 + latest->clock.drift) - 1;
    self->lag_frames = target - voice->position;
    const double steering = self->lag_frames / (STEERING_S * SONG_RATE);
    voice->step = timeline_frame_at(self->nominal_frame_ns) *
                  (1 + clamp(rate_error, MAX_RATE_ERROR) + clamp(steering, MAX_STEERING));
}

/* Leaves a block of one output in `out`, and returns how many channels it has. */
static int play_output(player *self, const player_voice *voice, int output, output_route route, float *const out[2],
                       int count) {
    const int rounded = (count + VECTOR_WIDTH - 1) / VECTOR_WIDTH * VECTOR_WIDTH, reach = resampler_reach(&self->sinc);
    const int64_t from_frame = (int64_t)floor(voice->position - route.delay_frames) - reach;
    const double position = voice->position - route.delay_frames - (double)from_frame;
    const int needed = (int)(position + rounded * voice->step) + reach + 1;
    float *const mixed[2] = {self->mixed[0], route.left_channel == route.right_channel ? NULL : self->mixed[1]};
    const int channels =
        tuning_signal_render(&self->synth, &voice->shown.music, &voice->shown.held, output, from_frame, needed, mixed);
    for (int c = 0; route.gain != 1 && c < channels; c++)
        for (int i = 0; i < needed; i++) mixed[c][i] *= route.gain;
    if (channels)
        resampler_read(&self->sinc, (const float *const *)mixed, channels, position, voice->step, out, rounded);
    return channels;
}

/* Leaves a block of every channel in one side of `heard`. */
static void play(player *self, player_voice *voice, int side, int count) {
    const routing *routes = &voice->shown.music.routes;
    const size_t size = count * sizeof(float);
    uint64_t written = 0;
    for (int output = 0; output < routing_output_count(routes); output++) {
        const output_route route = routing_output(routes, output, self->channels);
        float *const out[2] = {self->heard[route.left_channel][side], self->heard[route.right_channel][side]};
        const int channels = route.gain == 0 ? 0 : play_output(self, voice, output, route, out, count);
        if (channels == 1 && out[1] != out[0]) memcpy(out[1], out[0], size);
        if (channels) written |= UINT64_C(1) << route.left_channel | UINT64_C(1) << route.right_channel;
    }
    for (int c = 0; c < self->channels; c++)
        if (!(written >> c & 1)) memset(self->heard[c][side], 0, size);
    voice->position += count * voice->step;
    voice->sounding = written;
}

static void blend_in_old_voice(player *self, int count) {
    play(self, &self->voices[!self->current], 1, count);
    for (int c = 0; c < self->channels; c++)
        for (int i = 0; i < count; i++) {
            const float old = fade_in((float)(self->fade_left - i) / (float)self->fade_frames);
            self->heard[c][0][i] += old * (self->heard[c][1][i] - self->heard[c][0][i]);
        }
    self->fade_left = self->fade_left > count ? self->fade_left - count : 0;
}

/* A song alone is left as it is, whatever its peaks. */
static void limit(player *self, int count) {
    const bool may_overload = score_may_overload(&self->voices[self->current].shown.music);
    for (int c = 0; c < self->channels; c++)
        if (may_overload || self->limiters[c].envelope > self->limiters[c].threshold)
            limiter_run(&self->limiters[c], self->heard[c][0], 1, count);
}

static void interleave(const player *self, float *restrict out, int count) {
    if (self->channels == 2) /* a known stride is vectorised */
        for (int i = 0; i < count; i++) {
            out[2 * i] = within_full_scale(self->heard[0][0][i]);
            out[2 * i + 1] = within_full_scale(self->heard[1][0][i]);
        }
    else
        for (int c = 0; c < self->channels; c++)
            for (int i = 0; i < count; i++) out[i * self->channels + c] = within_full_scale(self->heard[c][0][i]);
}

void player_render(player *self, const scene *latest, double leaves_ns, double frame_ns, float *out, int count) {
    for (int done = 0; done < count; done += PLAYER_BLOCK_FRAMES) {
        const int block = count - done < PLAYER_BLOCK_FRAMES ? count - done : PLAYER_BLOCK_FRAMES;
        follow(self, latest, leaves_ns + done * frame_ns, frame_ns);
        play(self, &self->voices[self->current], 0, block);
        if (self->fade_left) blend_in_old_voice(self, block);
        limit(self, block);
        interleave(self, out + done * self->channels, block);
    }
}
