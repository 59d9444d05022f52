/* Finds devices in a list by what people type, and by the names that they once had. Each returns NULL for none. */
#pragma once

#include "audio/backend.h"

/* Whether it is a card's own device, named "CARD: DEVICE (hw:N,M)". */
bool device_is_card(const audio_device *device);

bool device_is_hdmi(const audio_device *device);

const audio_device *device_at(const device_list *list, const char *address);

/* The one with exactly this name or address, or else the only one, or the only card, whose name has these words. */
const audio_device *device_named(const device_list *list, const char *words, int *matches);

/* By a whole name, whose N may have changed since: it can whenever a card is plugged in. */
const audio_device *device_once_named(const device_list *list, const char *name);
