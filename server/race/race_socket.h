/* What guests and consoles may say to a race. A wish that no longer fits the phase is ignored, not refused. */
#pragma once

#include "server/race/news.h"

/* {"type": "race"}, from a speaker or a console. */
bool race_socket_take_wish(speaker_socket *socket, json_t *message, failure *why);

/* {"type": "watch"}, a console's first message. */
bool race_socket_take_watch(speaker_socket *socket, const json_t *message, failure *why);

/* False unless it is a throttle. One for a car that is not the sender's does nothing. */
bool race_socket_take_throttle(speaker_socket *socket, const uint8_t *message, size_t size);

void race_socket_closed(speaker_socket *socket);
