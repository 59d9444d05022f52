/* All that a speaker needs to know, in one message. It holds no roster, so a join is not news to the others. */
#pragma once

#include "server/speaker_socket.h"

/* The socket must have an owner. */
json_t *state_message(const speaker_socket *socket);
