/* ALSA's own word on its cards. PortAudio leaves out those that are in use, and does not say why one fails. */
#pragma once

#include <stdint.h>

#include "audio/backend.h"

/* Adds each card's own devices, free or not, named "CARD: DEVICE (hw:N,M)" and with the address "hw:N,M". */
void alsa_cards_list(audio_direction direction, device_list *devices);

bool alsa_cards_is_usb(int card);

typedef struct {
    char address[DEVICE_NAME_BYTES + 16]; /* by which it takes a sample format that PortAudio has */
    double rate_hz;                       /* the nearest to the usual one */
    int channels, most_channels;
} alsa_offer;

/* Opens a device for a moment to see what it takes. Fails with DEVICE_IN_USE, among others. */
bool alsa_cards_ask(const audio_device *device, const stream_request *request, alsa_offer *offer, failure *why);
