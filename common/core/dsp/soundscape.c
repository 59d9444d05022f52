#include "core/dsp/soundscape.h"

#include <assert.h>
#include <math.h>

#include "core/dsp/source.h"

enum { FIRST_SPRITE = 2 * SOUNDSCAPE_MAX_CARS };

static const float EFFECTS_CEILING = 0.75F;
/* The hold bridges the gap between cars, so that the music does not pump. */
static const float DUCK_ATTACK_S = 0.005F, DUCK_HOLD_S = 0.15F, DUCK_RELEASE_S = 0.3F;
static const float FAINTEST_DUCK = 1e-3F;

soundscape_settings soundscape_defaults(void) {
    soundscape_settings settings = {spatial_defaults(), 24};
    settings.space.near_m = 0.25;
    settings.space.sound_speed_mps /= 10;
    return settings;
}

bool soundscape_init(soundscape *self, const sound_bank *bank, double rate_hz, int outputs,
                     soundscape_settings settings) {
    assert(rate_hz >= 8000 && outputs >= 1 && outputs <= SOUNDSCAPE_MAX_OUTPUTS && settings.max_voices >= 1);
    for (int name = 0; name < SOUND_COUNT; name++)
        if (!sound_bank_holds(bank, (sound_name)name)) return false;
    memset(self, 0, sizeof *self);
    self->bank = bank;
    self->rate_hz = rate_hz;
    self->outputs = outputs;
    self->max_voices = settings.max_voices;
    self->block_frames = rate_hz >= 44100 ? VOICES_MAX_FRAMES : (int)(VOICES_MAX_FRAMES * rate_hz / SONG_RATE);
    self->air = acoustics_from(&settings.space);
    self->rear_filter = chebyshev_design(settings.space.rear_filter, rate_hz);
    self->effects_limiter = limiter_new(rate_hz, EFFECTS_CEILING);
    self->sum_limiter = limiter_new(rate_hz, 1);
    self->music_gain = self->mix_gain = self->wanted_mix_gain = 1;
    return true;
}

bool soundscape_set_listeners(soundscape *self, const sound_listener *listeners, int count) {
    const int pairs_before = self->listeners.pair_count;
    if (!audience_set(&self->listeners, listeners, count, self->outputs)) return false;
    for (int pair = self->listeners.pair_count; pair < pairs_before; pair++)
        for (sound_source *source = self->sources; source < self->sources + SOUNDSCAPE_MAX_SOURCES; source++) {
            source->shares[pair] = (pair_share){0};
            memset(source->voices[pair], 0, sizeof source->voices[pair]);
        }
    return true;
}

void soundscape_set_cars(soundscape *self, const sound_car *cars, int count) {
    for (int i = 0; i < FIRST_SPRITE; i++)
        if (self->sources[i].state == SOURCE_PLAYING) self->sources[i].state = SOURCE_LEAVING;
    for (int i = 0; i < count; i++) {
        sound_car car = cars[i];
        if (car.id < 0 || car.id >= SOUNDSCAPE_MAX_CARS) continue;
        if (!sound_motion_is_finite(car.at) || !isfinite(car.speed_share)) continue;
        car.speed_share = car.speed_share < 0 ? 0 : car.speed_share > 1 ? 1 : car.speed_share;
        sound_source *source = &self->sources[car.id + (car.own ? SOUNDSCAPE_MAX_CARS : 0)];
        if (source->state == SOURCE_FREE)
            *source = (sound_source){.is_engine = true,
                                     .everywhere = car.own,
                                     .head = playhead_start_engine(self->bank, car.speed_share, car.throttle)};
        source->state = SOURCE_PLAYING;
        source->car = car;
    }
}

bool soundscape_play(soundscape *self, sound_sprite sprite) {
    const sound_motion at = {.x_m = sprite.x_m, .y_m = sprite.y_m};
    if (sprite.name < SOUND_COUNTDOWN || sprite.name >= SOUND_COUNT) return false;
    if (!isfinite(sprite.frame) || !sound_motion_is_finite(at)) return false;
    for (int i = FIRST_SPRITE; i < SOUNDSCAPE_MAX_SOURCES; i++) {
        if (self->sources[i].state != SOURCE_FREE) continue;
        self->sources[i] =
            (sound_source){.state = SOURCE_WAITING, .everywhere = sprite.everywhere, .car.at = at, .sprite = sprite};
        return true;
    }
    return false;
}

void soundscape_move_sprite(soundscape *self, int id, sound_motion at) {
    for (int i = FIRST_SPRITE; i < SOUNDSCAPE_MAX_SOURCES; i++)
        if (self->sources[i].sprite.id == id && sound_motion_is_finite(at)) self->sources[i].car.at = at;
}

void soundscape_cancel_sprites(soundscape *self) {
    for (int i = FIRST_SPRITE; i < SOUNDSCAPE_MAX_SOURCES; i++)
        if (self->sources[i].state == SOURCE_WAITING) self->sources[i].state = SOURCE_FREE;
}

static void limit_voices(sound_source *const sources[], int count, int max_voices) {
    int admitted = 0;
    for (int i = 0; i < count; i++) admitted += sources[i]->admitted = sources[i]->rank > 0;
    for (; admitted > max_voices; admitted--) {
        int least = 0;
        for (int i = 1; i < count; i++)
            if (sources[i]->admitted && (!sources[least]->admitted || sources[i]->rank <= sources[least]->rank))
                least = i;
        sources[least]->admitted = false;
    }
}

static void render_pair(soundscape *self, sound_source *const sources[], int count, int pair, float *out, int frames) {
    voice_block voices[2 * SOUNDSCAPE_MAX_SOURCES];
    int voice_count = 0;
    for (int i = 0; i < count; i++) voice_count += source_voices(self, sources[i], pair, voices + voice_count);
    if (!voice_count) return;
    float left[VOICES_MAX_FRAMES], right[VOICES_MAX_FRAMES];
    voices_mix(&self->rear_filter, self->bank->samples, voices, voice_count, frames, left, right);
    const output_pair to = self->listeners.pairs[pair];
    for (int frame = 0; frame < frames; frame++, out += self->outputs) {
        out[to.left_output] += left[frame];
        out[to.right_output] += right[frame];
    }
}

/* The music gives up just the room that the effects take. */
static void follow_peak(soundscape *self, float peak, float block_s) {
    if (self->hold_left_s > 0)
        self->hold_left_s -= block_s;
    else
        self->held_peak *= 1 - block_s / DUCK_RELEASE_S;
    if (peak > self->held_peak) {
        self->held_peak = peak;
        self->hold_left_s = DUCK_HOLD_S;
    }
    if (peak == 0 && self->held_peak < FAINTEST_DUCK) self->held_peak = 0;
}

/* Renders up to `count` frames, stopping short where a sprite starts, and returns how many. */
static int render_block(soundscape *self, double frame, float *out, int count) {
    int frames = count < self->block_frames ? count : self->block_frames, active = 0;
    sound_source *sources[SOUNDSCAPE_MAX_SOURCES];
    for (sound_source *source = self->sources; source < self->sources + SOUNDSCAPE_MAX_SOURCES; source++) {
        if (source->state == SOURCE_WAITING) frames = source_start_if_due(self, source, frame, frames);
        if (source->state >= SOURCE_PLAYING) sources[active++] = source;
    }
    const float block_s = (float)(frames / self->rate_hz);
    audience_advance(&self->listeners, block_s);
    for (int i = 0; i < active; i++) source_place(self, sources[i], block_s);
    limit_voices(sources, active, self->max_voices);
    for (int i = 0; i < active; i++) source_fade(sources[i], block_s);
    memset(out, 0, sizeof *out * frames * self->outputs);
    for (int pair = 0; pair < self->listeners.pair_count; pair++) render_pair(self, sources, active, pair, out, frames);
    for (int i = 0; i < active; i++) source_advance(self, sources[i], frames);
    follow_peak(self, limiter_run(&self->effects_limiter, out, self->outputs, frames), block_s);
    return frames;
}

float soundscape_render(soundscape *self, double frame, float *out, int count) {
    float peak = count > 0 ? 0 : self->held_peak;
    for (int done = 0; done < count;) {
        done +=
            render_block(self, frame + done * (SONG_RATE / self->rate_hz), out + done * self->outputs, count - done);
        if (self->held_peak > peak) peak = self->held_peak;
    }
    return 1 - peak;
}

void soundscape_set_mix_gain(soundscape *self, float gain) { self->wanted_mix_gain = gain; }

void soundscape_mix(soundscape *self, double frame, float *samples, int count) {
    const float most_per_frame = (float)(1 / (DUCK_ATTACK_S * self->rate_hz));
    for (int done = 0, frames; done < count; done += frames) {
        frames = render_block(self, frame + done * (SONG_RATE / self->rate_hz), self->effects, count - done);
        const float from = self->music_gain, target = 1 - self->held_peak;
        const float from_mix = self->mix_gain, most = most_per_frame * (float)frames;
        self->mix_gain += fmaxf(-most, fminf(most, self->wanted_mix_gain - from_mix));
        if (from == 1 && target == 1) continue;
        self->music_gain = fmaxf(target, from - most);
        float *music = samples + done * self->outputs;
        for (int i = 0; i < frames; i++) {
            const float progress = (float)(i + 1) / (float)frames, gain = from + (self->music_gain - from) * progress;
            const float effects_gain = from_mix + (self->mix_gain - from_mix) * progress;
            for (int at = i * self->outputs; at < (i + 1) * self->outputs; at++)
                music[at] = music[at] * gain + self->effects[at] * effects_gain;
        }
    }
    limiter_run(&self->sum_limiter, samples, self->outputs, count);
}
