/* The thread that opens the sound card, and opens it again whenever it stops. PortAudio's calls can take long or hang,
 * so the loop makes none of them, and the watchdog times each. */
#pragma once

#include "os/failure.h"

/* `device` NULL is the default one. A card that cannot be opened is waited for, unless it `must_be_there`. */
bool card_keeper_start(const char *device, bool must_be_there, failure *why);

/* Opens the card again if it has channels among these that are not open. */
void card_keeper_want_channels(int count);

/* Fades out first. */
void card_keeper_stop(void);
