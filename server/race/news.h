/* What a race sends. It goes only to those in its line-ups and to consoles, so a crowd adds nothing to it. */
#pragma once

#include "server/race/race.h"
#include "server/speaker_socket.h"

/* Each marks what is due, to be written when the socket has room, so a slow reader builds up no queue. */
void news_send(speaker_socket *socket);
void news_send_all(race *self);
void news_send_snapshot(race *self);

bool news_concerns(const race *self, const hash *identity);

/* The race that a socket follows; NULL if there is none. */
race *news_race_of(const speaker_socket *socket);

heat_role news_role_of(const race *self, const speaker_socket *socket);

/* Writes one message that is due, if any. False if the connection is broken. */
bool news_write(speaker_socket *socket);

void news_dismiss_consoles(race *self);
