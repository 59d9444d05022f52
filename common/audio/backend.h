/* One way to sound devices: PortAudio to a card, or a sound server's own library. Programs use devices.h.
 * A process has one connection and one stream at a time, and one thread makes all the calls. */
#pragma once

#include <stddef.h>

#include "audio/stream.h"
#include "os/failure.h"

enum { DEVICE_NAME_BYTES = 200, MAX_DEVICES = 128 };

/* A sound server smooths its card's clock, and its guess strays by about this much: see docs/sound.md. */
#define SERVER_SMOOTHING_NS 300e3

/* The code of the failure to open a device that another program has. */
#define DEVICE_IN_USE "device_in_use"
/* And of a name that fits none, or several. */
#define DEVICE_MISNAMED "device_misnamed"

typedef struct {
    char name[DEVICE_NAME_BYTES];    /* for people */
    char address[DEVICE_NAME_BYTES]; /* for the backend; "" is a sound server's default, whichever that becomes */
    int channels;                    /* 0 if it cannot be opened now */
    double rate_hz;
    bool is_default;
} audio_device;

typedef struct {
    int count;
    audio_device items[MAX_DEVICES];
} device_list;

typedef struct {
    const char *name;
    /* Lists the devices. Whether or not it fails, disconnect() follows. */
    bool (*connect)(audio_direction direction, device_list *devices, failure *why);
    /* Fills in `format`, and passes it to the request's `prepare` before the first period. */
    bool (*open)(const audio_device *device, const stream_request *request, stream_format *format, failure *why);
    /* Ends the stream too. */
    void (*disconnect)(void);
} audio_backend;

extern const audio_backend PORTAUDIO_BACKEND, PIPEWIRE_BACKEND, PULSEAUDIO_BACKEND;

/* A zeroed place at the end of the list, or NULL if that is full. */
static inline audio_device *device_list_add(device_list *list) {
    if (list->count == MAX_DEVICES) return NULL;
    list->items[list->count] = (audio_device){.channels = 0};
    return &list->items[list->count++];
}
