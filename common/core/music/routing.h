/* What an installer has set for each of a speaker's outputs. Real-time safe. */
#pragma once

#include <stdbool.h>

#include "core/music/seats.h"
#include "core/music/song_shape.h"

enum {
    ROUTING_MAX_OUTPUTS = 64, /* and channels */
    ROUTING_MAX_SONGS = 16,
    ROUTING_MAX_DELAY_MS = 500,
    ROUTING_MAX_MEASURED_MS = 1000, /* either way */
};

/* One loudspeaker, or one stereo pair. */
typedef struct {
    int left_channel, right_channel; /* from 0; the same for mono */
    float gain;                      /* negative inverts */
    float high_pass_hz;              /* 0 for none; the player leaves this to high_pass.h */
    double delay_frames;
    bool keep_awake; /* the player leaves this to keep_awake.h */
} output_route;

/* Zero is one stereo output on the first two channels, with nothing pinned. */
typedef struct {
    int output_count;
    output_route outputs[ROUTING_MAX_OUTPUTS];
    float measured_frames[ROUTING_MAX_OUTPUTS]; /* what tuning found that each hides, so it plays that much early */
    int song_count;
    struct {
        uint64_t song_id;
        layer_set layers[ROUTING_MAX_OUTPUTS];
    } pins[ROUTING_MAX_SONGS];
} routing;

/* At least 1. */
int routing_output_count(const routing *self);

/* As it can be played on a device with this many channels, and with its measured delay allowed for.
 * One that has no channel there has no gain. */
output_route routing_output(const routing *self, int output, int channels);

/* How many channels it would use. */
int routing_channel_count(const routing *self);

int64_t routing_longest_delay_frames(const routing *self);

/* The layers of a song that are pinned to an output, or to any for ROUTING_ANY_OUTPUT. */
enum { ROUTING_ANY_OUTPUT = -1 };
layer_set routing_pinned_layers(const routing *self, uint64_t song_id, int output);
