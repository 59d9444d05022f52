#include "core/dsp/placement.h"

#include <assert.h>
#include <math.h>

#include "core/dsp/fade.h"

static const double RADIANS_PER_DEGREE = 3.14159265358979323846 / 180;
static const double VIEW_BLEND_DEG = 3; /* outside the field of view */
/* Of near_m. Inside it a sound loses its direction, so that one passing through the listener does not flip. */
static const float HEAD_SHARE = 0.125F;

spatial_settings spatial_defaults(void) {
    /* A resonance of 1 peaks at 4/3 in power. */
    return (spatial_settings){{2, 10 * log10(4.0 / 3), 2456}, 114, 1, 343};
}

acoustics acoustics_from(const spatial_settings *settings) {
    assert(settings->near_m > 0 && settings->sound_speed_mps > 0 && settings->field_of_view_deg >= 0);
    const double edge_deg = settings->field_of_view_deg / 2, edge = cos(edge_deg * RADIANS_PER_DEGREE);
    const double span = edge - cos(fmin(edge_deg + VIEW_BLEND_DEG, 180) * RADIANS_PER_DEGREE);
    return (acoustics){(float)settings->near_m, (float)(1 / settings->sound_speed_mps), (float)edge,
                       edge_deg < 180 && span > 0 ? (float)(1 / span) : 0};
}

viewpoint viewpoint_from(sound_motion at, float heading_rad) {
    return (viewpoint){at, sinf(heading_rad), -cosf(heading_rad)};
}

static float within(float value, float low, float high) { return value > low ? value < high ? value : high : low; }

placement placement_find(const acoustics *air, const viewpoint *listener, sound_motion sound) {
    const float x = sound.x_m - listener->at.x_m, y = sound.y_m - listener->at.y_m;
    const float distance = sqrtf(x * x + y * y), head = air->near_m * HEAD_SHARE;
    const float scale = 1 / (distance > head ? distance : head), toward_x = x * scale, toward_y = y * scale;

    const float gain = within(air->near_m * scale, 0, 1), half_power = gain * gain / 2;
    const float rightward = within(toward_y * listener->ahead_x - toward_x * listener->ahead_y, -1, 1);

    const float outside_head = distance * scale;
    const float ahead = toward_x * listener->ahead_x + toward_y * listener->ahead_y + (1 - outside_head);
    const float muffled = fade_in((air->view_edge_cosine - ahead) * air->view_blend_scale);

    const float approach = (listener->at.x_mps * toward_x + listener->at.y_mps * toward_y) * air->slowness;
    const float retreat = (sound.x_mps * toward_x + sound.y_mps * toward_y) * air->slowness;
    const float slowest = 1.0F / PLACEMENT_MAX_PITCH;
    const float pitch = (1 + approach) / within(1 + retreat, slowest, INFINITY);
    return (placement){half_power * (1 - rightward), half_power * (1 + rightward), muffled,
                       within(pitch, slowest, PLACEMENT_MAX_PITCH)};
}
