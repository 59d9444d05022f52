/* Stays with the sound card that was first played on: under any index, after a restart, and at the next boot. */
#pragma once

#include "audio/devices.h"

/* `asked` is --device, or NULL. The card is kept in `folder`. Blocks, as the last call does. */
bool card_choice_init(const char *asked, const char *folder, failure *why);

device_wish card_choice_wish(void);

void card_choice_remember(const opened_device *opened);
