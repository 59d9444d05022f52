/* What ALSA, JACK and PortAudio print on `stderr`: about a hundred lines on devices that they merely looked for, and
 * traces without end from a card that has been pulled out. */
#pragma once

#include <stdbool.h>

/* From the first call on, that stream goes to the log without the traces, or nowhere while it is hushed. */
void chatter_hush(bool hushed);
