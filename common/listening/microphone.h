/* Records from the first channel of an input, and knows the local time of every sample. One thread. */
#pragma once

#include "os/failure.h"

typedef struct {
    const float *samples; /* until the next read */
    int count;            /* 0 if there is nothing new */
    double rate_hz, first_ns;
    bool after_gap;
} microphone_sound;

/* `name` NULL is the default one. */
bool microphone_open(const char *name, failure *why);
void microphone_close(void);

/* The next of what it has recorded. Fails if the input has stopped. */
bool microphone_read(microphone_sound *sound, failure *why);

/* Whether the times are better than the driver's first word. */
bool microphone_is_settled(void);
