#include "core/music/player.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "core/dsp/fade.h"
#include "core/music/mixer.h"

static const double FADE_S = 0.02;
/* Phase error is steered out with this time constant, at a pitch change of under two cents. */
static const double STEERING_S = 0.1, MAX_STEERING = 1000e-6;
/* More would take over two seconds to steer out. */
static const double MAX_ERROR_FRAMES = 0.002 * SONG_RATE;
/* No pair of clocks is this far apart; it bounds the input that a block reads. */
static const double MAX_RATE_ERROR = 0.02;

void player_init(player *self, double rate_hz, int outputs) {
    assert(rate_hz >= PLAYER_MIN_RATE && rate_hz <= PLAYER_MAX_RATE && (outputs == 1 || outputs == 2));
    self->outputs = outputs;
    self->nominal_frame_ns = 1e9 / rate_hz;
    self->fade_frames = (int)(FADE_S * rate_hz);
    self->current = 0;
    resampler_init(&self->sinc, SONG_RATE / rate_hz);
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

double player_position(const player *self) { return self->voices[self->current].position; }

void player_rewind(player *self, double position) {
    self->voices[self->current].position = position;
    self->voices[self->current].sounding = true;
    self->fade_left = 0;
}

static bool is_lost(const player *self, double target) {
    return self->interrupted || fabs(target - player_position(self)) > MAX_ERROR_FRAMES;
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
        voice->shown = *latest;
        voice->position = lost || !old->sounding ? target : old->position;
        if (self->interrupted) old->shown.held.count = 0;
        self->interrupted = false;
        self->fade_left = self->fade_frames;
    }
    const double rate_error = frame_ns / self->nominal_frame_ns * (1 + latest->clock.drift) - 1;
    const double steering = (target - voice->position) / (STEERING_S * SONG_RATE);
    voice->step = timeline_frame_at(self->nominal_frame_ns) *
                  (1 + clamp(rate_error, MAX_RATE_ERROR) + clamp(steering, MAX_STEERING));
}

/* Leaves one block per output in `heard`. */
static void play(player *self, player_voice *voice, float heard[2][PLAYER_BLOCK_FRAMES], int count) {
    const int rounded = (count + VECTOR_WIDTH - 1) / VECTOR_WIDTH * VECTOR_WIDTH, reach = resampler_reach(&self->sinc);
    const int64_t from_frame = (int64_t)floor(voice->position) - reach;
    const double position = voice->position - (double)from_frame;
    const int needed = (int)(position + rounded * voice->step) + reach + 1;
    float *const mixed[2] = {self->mixed[0], self->mixed[1]}, *const out[2] = {heard[0], heard[1]};
    int channels = mixer_render(&voice->shown.music, &voice->shown.held, from_frame, needed, mixed);
    if (channels > self->outputs) {
        for (int i = 0; i < needed; i++) mixed[0][i] = (mixed[0][i] + mixed[1][i]) / 2;
        channels = 1;
    }
    if (channels)
        resampler_read(&self->sinc, (const float *const *)mixed, channels, position, voice->step, out, rounded);
    else
        memset(heard[0], 0, count * sizeof *heard[0]);
    if (channels < self->outputs) memcpy(heard[1], heard[0], count * sizeof *heard[0]);
    voice->position += count * voice->step;
    voice->sounding = channels > 0;
}

static void blend_in_old_voice(player *self, int count) {
    play(self, &self->voices[!self->current], self->heard[1], count);
    for (int c = 0; c < self->outputs; c++)
        for (int i = 0; i < count; i++) {
            const float old = fade_in((float)(self->fade_left - i) / (float)self->fade_frames);
            self->heard[0][c][i] += old * (self->heard[1][c][i] - self->heard[0][c][i]);
        }
    self->fade_left = self->fade_left > count ? self->fade_left - count : 0;
}

static float within_full_scale(float sample) {
    const float low = sample < 1 ? sample : 1;
    return low > -1 ? low : -1;
}

static void interleave(const player *self, float *restrict out, int count) {
    const float *left = self->heard[0][0], *right = self->heard[0][1];
    if (self->outputs == 1)
        for (int i = 0; i < count; i++) out[i] = within_full_scale(left[i]);
    else
        for (int i = 0; i < count; i++) {
            out[2 * i] = within_full_scale(left[i]);
            out[2 * i + 1] = within_full_scale(right[i]);
        }
}

void player_render(player *self, const scene *latest, double leaves_ns, double frame_ns, float *out, int count) {
    for (int done = 0; done < count; done += PLAYER_BLOCK_FRAMES) {
        const int block = count - done < PLAYER_BLOCK_FRAMES ? count - done : PLAYER_BLOCK_FRAMES;
        follow(self, latest, leaves_ns + done * frame_ns, frame_ns);
        play(self, &self->voices[self->current], self->heard[0], block);
        if (self->fade_left) blend_in_old_voice(self, block);
        interleave(self, out + done * self->outputs, block);
    }
}
