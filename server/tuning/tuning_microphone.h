/* Whose microphone listens, where it is, and for what. */
#pragma once

#include "core/dsp/panning.h"
#include "os/hash.h"

enum { TUNING_MAX_CLIENT_BYTES = 32 };

/* Zero is none. */
typedef struct {
    enum { MICROPHONE_NONE, MICROPHONE_CLIENT, MICROPHONE_SPEAKER } kind;
    hash identity;                            /* of the speaker */
    char client[TUNING_MAX_CLIENT_BYTES + 1]; /* what a console or a command calls itself */
    bool has_position;                        /* otherwise a speaker's is that of its first output */
    floor_point position;
    double below_m; /* the loudspeakers */
} tuning_microphone;

typedef struct {
    bool is_dry;     /* so it measures, and sets nothing */
    bool for_levels; /* so it listens for longer */
} tuning_wishes;
