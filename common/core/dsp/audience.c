#include "core/dsp/audience.h"

#include <math.h>

#include "core/dsp/fade.h"

/* The hysteresis: a sound is judged by where it was this long ago, so it changes hands past the midpoint. */
static const float TRAIL_S = 0.015F;
/* A hand-over spans this much travel, and this much more, so that a sound at rest on a border cannot flutter. */
static const float HANDOVER_S = 0.05F, HANDOVER_M = 0.01F;

bool sound_motion_is_finite(sound_motion motion) {
    return isfinite(motion.x_m * motion.x_m + motion.y_m * motion.y_m + motion.x_mps * motion.x_mps +
                    motion.y_mps * motion.y_mps);
}

static bool are_valid(const sound_listener *listeners, int count, int outputs) {
    if (count < 0 || count > AUDIENCE_MAX_LISTENERS) return false;
    int mine = 0;
    for (const sound_listener *one = listeners; one != listeners + count; one++) {
        if (!sound_motion_is_finite(one->at) || !isfinite(one->heading_rad)) return false;
        if (!one->mine) continue;
        if (one->left_output < 0 || one->left_output >= outputs) return false;
        if (one->right_output < 0 || one->right_output >= outputs) return false;
        mine++;
    }
    return mine <= AUDIENCE_MAX_MINE;
}

static int find_pair(audience *self, const sound_listener *listener) {
    for (int i = 0; i < self->pair_count; i++)
        if (self->pairs[i].left_output == listener->left_output &&
            self->pairs[i].right_output == listener->right_output)
            return i;
    self->pairs[self->pair_count] = (output_pair){listener->left_output, listener->right_output};
    return self->pair_count++;
}

bool audience_set(audience *self, const sound_listener *listeners, int count, int outputs) {
    if (!are_valid(listeners, count, outputs)) return false;
    self->count = count;
    self->pair_count = 0;
    for (int i = 0; i < count; i++) {
        self->listeners[i] = viewpoint_from(listeners[i].at, listeners[i].heading_rad);
        self->pair_of[i] = listeners[i].mine ? find_pair(self, &listeners[i]) : -1;
    }
    return true;
}

void audience_advance(audience *self, float seconds) {
    for (int i = 0; i < self->count; i++) self->listeners[i].at = sound_motion_after(self->listeners[i].at, seconds);
}

/* Fills in a weight for each listener, and returns their sum. */
static float weigh(const audience *self, sound_motion sound, float weights[]) {
    const sound_motion judged = sound_motion_after(sound, -TRAIL_S);
    float nearest_m = INFINITY, sum = 0;
    for (int i = 0; i < self->count; i++) {
        const sound_motion listener = sound_motion_after(self->listeners[i].at, -TRAIL_S);
        const float x = judged.x_m - listener.x_m, y = judged.y_m - listener.y_m;
        weights[i] = sqrtf(x * x + y * y);
        if (weights[i] < nearest_m) nearest_m = weights[i];
    }
    if (!isfinite(nearest_m)) return 0;
    const float per_m = 1 / (HANDOVER_M + HANDOVER_S * sqrtf(sound.x_mps * sound.x_mps + sound.y_mps * sound.y_mps));
    for (int i = 0; i < self->count; i++) sum += weights[i] = fade_in(1 - (weights[i] - nearest_m) * per_m);
    return sum;
}

float audience_hear(const audience *self, const acoustics *air, sound_motion sound, pair_share shares[]) {
    float weights[AUDIENCE_MAX_LISTENERS], pitch = 0;
    const float sum = weigh(self, sound, weights);
    if (sum == 0) return 1;
    for (int i = 0; i < self->count; i++) {
        if (weights[i] == 0) continue;
        const float share = weights[i] / sum;
        const placement heard = placement_find(air, &self->listeners[i], sound);
        pitch += share * heard.pitch;
        if (self->pair_of[i] < 0) continue;
        pair_share *pair = &shares[self->pair_of[i]];
        pair->left_power += share * heard.left_power;
        pair->right_power += share * heard.right_power;
        pair->muffled_power += share * (heard.left_power + heard.right_power) * heard.muffled;
    }
    return pitch;
}
