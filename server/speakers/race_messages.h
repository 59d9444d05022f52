/* What a race sends. It goes only to those in its line-ups and to consoles, so a crowd adds nothing to it. */
#pragma once

#include "server/race/race.h"

struct speaker_socket;

/* Each marks what is due, to be written when the socket has room, so a slow reader builds up no queue. */
void race_messages_send(struct speaker_socket *socket);
void race_messages_follow(race *self, race_event event, frame_time now);

/* The race that a socket follows; NULL if there is none. */
race *race_messages_race_of(const struct speaker_socket *socket);

heat_role race_messages_role_of(const race *self, const struct speaker_socket *socket);

/* Writes one message that is due, if any. False if the connection is broken. */
bool race_messages_write(struct speaker_socket *socket, frame_time now);

/* False if the race has its limit of consoles. The first has the keyboard, until another takes it. */
bool race_messages_add_console(race *self, struct speaker_socket *socket);
void race_messages_give_keyboard(struct speaker_socket *socket);
