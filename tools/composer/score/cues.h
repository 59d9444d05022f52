/* The bundled song's cues: sounds that a host plays over the music, in its key and at its tempo. */
#pragma once

#include "synth/track.h"

enum { SCORE_CUES = 4 };

const char *cues_name(int index);

/* At TRACK_OUTPUT_RATE. It starts on its first frame, and has died away by its last. */
track cues_record(int index);
