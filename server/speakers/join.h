/* What a speaker's messages do: hello, report, set, and the answer to a challenge. */
#pragma once

#include "server/speakers/speaker_socket.h"

/* False costs the sender its connection. */
bool join_take_message(speaker_socket *socket, json_t *message, frame_time now, failure *why);
