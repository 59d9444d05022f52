/* The ear test's sound: one listener who turns, in the soundscape that races use. */
#include <math.h>
#include <stdlib.h>

#include "core/dsp/soundscape.h"
#include "web/export.h"

enum { CHUNK_FRAMES = 512 };

static sound_bank *bank;
static soundscape scape;
static double next_frame, chunk_step;

/* Room for the bytes that loadEffects() gives. */
sound_bank *EXPORT(ear_bank)(int size) { return bank = malloc(size); }

int EXPORT(ear_chunk_frames)(void) { return CHUNK_FRAMES; }

double EXPORT(ear_field_of_view_deg)(void) { return spatial_defaults().field_of_view_deg; }

/* False if the bank is unfit. */
bool EXPORT(ear_start)(double rate_hz, bool rear_filter) {
    soundscape_settings settings = soundscape_defaults();
    settings.space = spatial_defaults();
    if (!rear_filter) settings.space.field_of_view_deg = 360;
    chunk_step = CHUNK_FRAMES * SONG_RATE / rate_hz;
    return soundscape_init(&scape, bank, rate_hz, 2, settings);
}

void EXPORT(ear_sound_alarm)(float bearing_rad) {
    soundscape_play(&scape, (sound_sprite){SOUND_ALARM, next_frame, false, sinf(bearing_rad), -cosf(bearing_rad), 0});
}

void EXPORT(ear_reward)(bool finished) {
    soundscape_play(&scape, (sound_sprite){finished ? SOUND_FINISH : SOUND_LAP, next_frame, .everywhere = true});
}

/* The next chunk, interleaved. */
const float *EXPORT(ear_render)(float heading_rad) {
    static float chunk[2 * CHUNK_FRAMES];
    soundscape_set_listeners(&scape, &(sound_listener){.heading_rad = heading_rad, .mine = true, .right_output = 1}, 1);
    soundscape_render(&scape, next_frame, chunk, CHUNK_FRAMES);
    next_frame += chunk_step;
    return chunk;
}
