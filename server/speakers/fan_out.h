/* Sends speakers their states, a slice of time at each turn of the loop, so that telling a crowd holds nothing up. */
#pragma once

#include "server/session/speaker.h"

/* The whole state goes when its socket next has room, so a slow reader builds up no queue. */
void fan_out_tell(speaker *self);
void fan_out_tell_now(struct speaker_socket *socket);

/* A generous time for telling this many, from how long it has taken of late. */
int fan_out_ms(int speaker_count);
