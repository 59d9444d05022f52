/* What guests and consoles may say to a race. A wish that no longer fits the phase is ignored, not refused. */
#pragma once

#include "server/speakers/speaker_socket.h"

/* {"type": "race"}, from a speaker or a console. */
bool race_input_take_wish(speaker_socket *socket, json_t *message, frame_time now, failure *why);

/* {"type": "watch"}, a console's first message. */
bool race_input_take_watch(speaker_socket *socket, const json_t *message, frame_time now, failure *why);

/* False unless it is a throttle. One for a car that is not the sender's does nothing. */
bool race_input_take_throttle(speaker_socket *socket, const uint8_t *message, size_t size, frame_time now);
