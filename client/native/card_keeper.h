/* The thread that opens the sound card, and opens it again whenever it stops. PortAudio's calls can take long or hang,
 * so the loop makes none of them, and the watchdog times each. */
#pragma once

#include "os/failure.h"

/* The first two are card_choice_init()'s. A card that cannot be opened is waited for, unless it `must_be_there`. */
bool card_keeper_start(const char *device, const char *folder, bool must_be_there, failure *why);

/* While a session is closed its card is too, so that amplifiers that follow the card can sleep. */
void card_keeper_let_go(bool is_closed);

/* Opens the card again if it has channels among these that are not open. */
void card_keeper_want_channels(int count);

/* Fades out first. */
void card_keeper_stop(void);
