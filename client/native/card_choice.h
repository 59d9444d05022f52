/* Which sound card to open: at first the one that was asked for, and from then on that same one, under any index. */
#pragma once

#include "audio/devices.h"

/* After devices_scan(). `asked` NULL is the default one. paNoDevice on failure. */
PaDeviceIndex card_choice_find(const char *asked, failure *why);

void card_choice_remember(PaDeviceIndex device, PaStream *opened);
