/* What becomes of the seats of speakers that have gone.
 *
 * One that goes alone loses its seat after a short grace period. When most go quiet together it is an outage, and their
 * seats are held. When all have gone the session is parked: it looks empty, but its timeline runs on. Only the next
 * arrival can tell an outage from a party that has ended. */
#pragma once

#include "server/session/session_private.h"

void absence_begin(speaker *seated, bool hung_up, frame_time now);

/* Before a speaker takes its seat, or its old one. Ends a party that is over. */
void absence_note_arrival(struct session *self, const speaker_hello *hello, frame_time now);

void absence_tick(struct session *self, frame_time now);
