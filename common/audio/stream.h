/* A stream to a loudspeaker or from a microphone, on any backend. */
#pragma once

#include <stdbool.h>

typedef enum { AUDIO_OUTPUT, AUDIO_INPUT } audio_direction;

enum { STREAM_USUAL_RATE = 48000, STREAM_MAX_CHANNELS = 64 };

typedef struct {
    double rate_hz;
    int channels, device_channels;
    double latency_ns;    /* from a callback until its last frame is heard, roughly */
    double unreported_ns; /* how much delay this path may have that its timestamps leave out */
    const char *path;     /* for people: "PipeWire", "ALSA" */
} stream_format;

typedef struct {
    float *samples; /* interleaved; to fill for an output, and to read for an input */
    int frames;
    bool after_gap;     /* an unknown time has been lost */
    bool moved;         /* to a device with another clock */
    bool takes_over;    /* the device of on_coming_period() plays from here on, and the sound fades in */
    int lost_frames;    /* the device has gone on by just this many without us */
    int slipped_frames; /* an output has fallen behind by just this many, or got ahead, with no gap */
    /* At local time `stamp_ns` the first frame had `queued_ns` to go, counted at the nominal rate. That is negative for
     * an input. `stamp_ns` is NAN if the backend has nothing new to tell. */
    double stamp_ns, queued_ns;
} stream_period;

typedef struct {
    audio_direction direction;
    int channels; /* it may get more or fewer */
    double min_rate_hz, max_rate_hz;
    void (*prepare)(const stream_format *format);
    void (*on_period)(const stream_period *period); /* on the audio thread */
    /* If set, a change of a sound server's default output is a cross-fade. This gets the new device's periods until it
     * takes over, only for their times. The first has `moved`. */
    void (*on_coming_period)(const stream_period *period);
} stream_request;

/* A device of some size is opened whole, so that using one more of its channels later needs no gap. */
static inline int stream_channels(int wanted, int available) {
    return wanted > available || (wanted > 2 && available <= STREAM_MAX_CHANNELS) ? available : wanted;
}
