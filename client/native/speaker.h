/* Drives the follower: joins it to the link, the probes' socket, the downloads and the sound card. */
#pragma once

#include "client/native/identity.h"
#include "core/follower/follower.h"

/* Opens the loop. The arguments must outlast it. */
bool speaker_start(const char *name, const char *microphone, identity *own, failure *why);

const follower *speaker_follower(void);

/* Closes the loop. The audio thread must have stopped. */
void speaker_stop(void);
