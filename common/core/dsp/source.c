#include "core/dsp/source.h"

#include <math.h>

static const float OWN_ENGINE_POWER = 0.1F;
static const float FAINTEST_POWER = 1e-7F;
/* The same on every device, and applied to powers, so that it leaves their sum as it is. */
static const float SMOOTHING_S = 0.012F;
static const float PRESENCE_FADE_S = 0.015F;
static const double LATEST_START_FRAMES = SONG_RATE / 4.0;
/* A start this close to a device frame is on it: server frames are large numbers, with rounding to match. */
static const double START_TOLERANCE_FRAMES = 1e-3;
/* A playing voice counts as this much stronger, so that two of a level do not take turns. */
static const float INCUMBENT_ADVANTAGE = 2;
static const float PRIORITY_STEP = 4; /* more than any power, with that advantage */

/* Neighbouring lanes are far apart, and no two of the first eight are within a third of a semitone. */
static float engine_pitch(int id) {
    static const float PITCHES[] = {1, 1.09F, 0.92F, 1.045F, 0.88F, 1.135F, 0.96F, 1.18F};
    const int count = sizeof PITCHES / sizeof *PITCHES, round = id / count;
    return PITCHES[id % count] * (1 - 0.005F * (float)round);
}

int source_start_if_due(const soundscape *scape, sound_source *self, double frame, int frames) {
    const double step = SONG_RATE / scape->rate_hz;
    double late = frame - self->sprite.frame;
    const double wait = ceil(-late / step - START_TOLERANCE_FRAMES);
    if (wait > 0) return wait < frames ? (int)wait : frames;
    const bool missed = late > step + START_TOLERANCE_FRAMES;
    const double limit = self->everywhere ? scape->bank->regions[self->sprite.name].frames : LATEST_START_FRAMES;
    self->state = late < limit ? SOURCE_PLAYING : SOURCE_FREE;
    if (late < START_TOLERANCE_FRAMES || (missed && !self->everywhere)) late = 0;
    self->head = playhead_at(scape->bank, self->sprite.name, late);
    self->presence = missed && self->everywhere ? 0 : 1;
    return frames;
}

static void approach(float *value, float target, float share) {
    const float gap = *value - target;
    *value = fabsf(gap) < FAINTEST_POWER ? target : target + gap * (1 - share);
}

static int priority_of(const sound_source *self) {
    if (self->is_engine) return self->car.own ? 2 : 0;
    return self->everywhere ? 3 : self->sprite.name == SOUND_SKID ? 0 : 1;
}

void source_place(const soundscape *scape, sound_source *self, float block_s) {
    const int pairs = scape->listeners.pair_count;
    pair_share targets[AUDIENCE_MAX_MINE] = {0};
    float pitch = 1, strongest = 0;
    self->car.at = sound_motion_after(self->car.at, block_s);
    if (self->everywhere) {
        const float half_power = (self->is_engine ? OWN_ENGINE_POWER : 1) / 2;
        for (int pair = 0; pair < pairs; pair++) targets[pair] = (pair_share){half_power, half_power, 0};
    } else {
        pitch = audience_hear(&scape->listeners, &scape->air, self->car.at, targets);
    }
    if (self->is_engine) {
        pitch *= engine_pitch(self->car.id);
        playhead_steer_engine(&self->head, scape->bank, self->car.speed_share, self->car.throttle, block_s);
    }
    self->step = pitch * (SONG_RATE / scape->rate_hz);

    const float share = self->placed ? block_s / (SMOOTHING_S + block_s / 2) : 1;
    for (int pair = 0; pair < pairs; pair++) {
        pair_share *heard = &self->shares[pair];
        approach(&heard->left_power, targets[pair].left_power, share);
        approach(&heard->right_power, targets[pair].right_power, share);
        approach(&heard->muffled_power, targets[pair].muffled_power, share);
        const float power = heard->left_power + heard->right_power;
        if (power > strongest) strongest = power;
    }
    const bool heard = strongest > 0 && self->state == SOURCE_PLAYING;
    self->rank =
        heard ? (float)priority_of(self) * PRIORITY_STEP + strongest * (self->admitted ? INCUMBENT_ADVANTAGE : 1) : 0;
}

void source_fade(sound_source *self, float block_s) {
    /* One that is merely out of earshot stays present, or it would come into a hand-over late. */
    const bool wanted = self->state == SOURCE_PLAYING && (self->admitted || self->rank == 0);
    const float presence = self->presence + (wanted ? block_s : -block_s) / PRESENCE_FADE_S;
    self->presence = presence > 1 ? 1 : presence > 0 && (wanted || self->placed) ? presence : 0;
}

static voice_levels levels_of(pair_share heard, output_pair outputs) {
    const float power = heard.left_power + heard.right_power;
    const float muffled = heard.muffled_power < power ? heard.muffled_power / power : 1;
    if (outputs.left_output == outputs.right_output) return (voice_levels){sqrtf(power), 0, muffled};
    return (voice_levels){sqrtf(heard.left_power), sqrtf(heard.right_power), muffled};
}

int source_voices(const soundscape *scape, sound_source *self, int pair, voice_block *voices) {
    const voice_levels full = levels_of(self->shares[pair], scape->listeners.pairs[pair]);
    int count = 0;
    for (int head = 0; head < 2; head++) {
        const float gain = self->presence * self->head.gains[head];
        const voice_levels levels = {full.left * gain, full.right * gain, full.muffled};
        voice_memory *memory = &self->voices[pair][head];
        if (memory->levels.left + memory->levels.right == 0) {
            if (levels.left + levels.right == 0) continue;
            /* A sprite on time has its own attack; all else fades in. */
            const bool struck = !self->placed && self->presence == 1;
            *memory = (voice_memory){.levels = struck ? levels : (voice_levels){0, 0, levels.muffled}};
        }
        voices[count++] = (voice_block){voice_fixed(self->head.frames[head]), voice_fixed(self->step), levels, memory};
    }
    return count;
}

void source_advance(const soundscape *scape, sound_source *self, int frames) {
    playhead *head = &self->head;
    self->placed = true;
    head->frames[head->current] += self->step * frames;
    if (head->faded < 1) head->frames[!head->current] += self->step * frames;
    if (self->is_engine ? self->state == SOURCE_LEAVING && self->presence == 0
                        : playhead_frames_left(head, scape->bank) <= 0)
        self->state = SOURCE_FREE;
}
