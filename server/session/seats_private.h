/* Who sits where. Seats are given in join order and have no gaps; changes take effect on a bar line. */
#pragma once

#include "server/session/session_private.h"

/* Gives a speaker that has no seat the next one. It is away until it is heard. */
void seats_add(struct session *self, speaker *newcomer, frame_time now);

/* The speaker in the last seat moves into the empty one. The leaver may be freed. */
void seats_remove(speaker *leaver, frame_time now);

/* Empties every seat, which ends the music unless it is an exhibit's. */
void seats_clear(struct session *self, frame_time now);

/* Brings the places of a range of seats up to date; the second, of those that share layers out. */
void seats_deal(struct session *self, int first_seat, int last_seat, frame_time now);
void seats_deal_shares(struct session *self, frame_time now);

/* Call it when a seated speaker's report or trim has changed, and to say that it has come or gone. */
void seats_count_speaker(speaker *seated, bool away);
