/* The sound effects, as dry tracks at SYNTH_RATE. */
#pragma once

#include "core/dsp/sound_bank.h"
#include "synth/track.h"

enum { SOUNDS_GUARD_FRAMES = SOUND_GUARD_FRAMES * TRACK_OVERSAMPLING };

/* Half a second in which the filters settle, then the sound, then its guard. */
enum { ENGINE_LEAD_FRAMES = SYNTH_RATE / 2 };
track engine_record(sound_name name);

/* The sound, which has died away by its end. */
track sprite_record(sound_name name);
