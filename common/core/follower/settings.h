/* One speaker's own sound, which the server keeps. */
#pragma once

#include <stdbool.h>

#include "core/music/seats.h"

enum { FULL_VOLUME = 100 };

typedef struct {
    double volume; /* 0 to 100 */
    bool muted;
    speaker_side side;
    double trim_ms;
} speaker_settings;

#define DEFAULT_SETTINGS ((speaker_settings){.volume = FULL_VOLUME})

enum { REPORT_INTERVAL_MS = 1000 }; /* unless the server asks for another */
