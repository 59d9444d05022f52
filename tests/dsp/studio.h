/* Made-up sound banks whose output is easy to read, and a device that renders them. */
#pragma once

#include <math.h>

#include "core/dsp/soundscape.h"
#include "tests/support/check.h"

#define assert_near(value, expected, tolerance) assert_at_most(fabs((double)(value) - (expected)), tolerance)

enum { STUDIO_SHORT_FRAMES = SONG_RATE /* of every region but the acceleration */ };

static const double STUDIO_LEVEL = 0.25;

/* These two replace one bank, which is never freed. Engine sounds go on through their guards, and sprites do not. */

/* A cosine at STUDIO_LEVEL; at 0 Hz, the output is the gain itself. */
sound_bank *studio_tone_bank(double hz);

/* Every sample tells its frame: see studio_frame_of(). */
sound_bank *studio_ramp_bank(void);
double studio_frame_of(double sample);

/* At the origin, facing up. */
static const sound_listener STUDIO_LISTENER = {.mine = true, .right_output = 1};

/* In stereo at SONG_RATE with STUDIO_LISTENER. There is one, which this sets up anew. */
soundscape *studio_device(const sound_bank *bank, soundscape_settings settings);

sound_car studio_car(int id, double azimuth_deg, double distance_m);

/* Renders the next frames of studio_device(). The result lasts until the next call. */
const float *studio_render(int frames);
double studio_frame(void);

/* Of interleaved stereo. The amplitude is exact if the frames hold whole cycles. */
double studio_amplitude(const float *stereo, int side, int frames, double hz);
double studio_largest_step(const float *stereo, int frames);

static inline double studio_db(double gain) { return 20 * log10(gain); }
