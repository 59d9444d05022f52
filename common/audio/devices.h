/* Chooses a sound card or a microphone and the path to it, and opens its stream. See docs/sound.md for the rules.
 * These may block, or hang in a driver. One thread. */
#pragma once

#include "audio/backend.h"

typedef struct {
    const char *asked; /* a name or a part of one, or NULL for the one that a person would expect */
    const char *known; /* the `memo` of the device that was used before, to stay with it; or "" */
} device_wish;

typedef struct {
    char name[DEVICE_NAME_BYTES];
    char memo[DEVICE_NAME_BYTES]; /* by which to find it again */
    bool is_card;                 /* and not a sound server or a plug-in */
    bool is_on_server;
    bool is_last_resort; /* an HDMI output that nothing chose */
    stream_format format;
} opened_device;

/* Whether or not it fails, devices_close() follows. */
bool devices_open(device_wish wish, const stream_request *request, opened_device *opened, failure *why);
void devices_close(void);

/* Prints them. */
bool devices_list(audio_direction direction, failure *why);
