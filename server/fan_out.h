/* Sends speakers their states, a slice of time at each turn of the loop, so that telling a crowd holds nothing up. */
#pragma once

#include "server/speaker_socket.h"

void fan_out_init(void);

/* A socket that is waiting already keeps its place. */
void fan_out_add(speaker_socket *socket);
void fan_out_remove(speaker_socket *socket);

/* A generous time for telling this many, from how long it has taken of late. */
int fan_out_ms(int speaker_count);
