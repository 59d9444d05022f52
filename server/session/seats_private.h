/* Who sits where. Seats are given in join order and have no gaps; changes take effect on a bar line. */
#pragma once

#include "server/session/session_private.h"

/* Gives a speaker that has no seat the next one. It is away until it is heard. */
void seats_add(struct session *self, speaker *newcomer, frame_time now);

/* Its stand-in takes its seat, and the speaker in the last seat fills the gap. The leaver may be freed. */
void seats_remove(speaker *leaver, frame_time now);

/* Empties every seat, which ends the music unless it is an exhibit's. */
void seats_clear(struct session *self, frame_time now);

/* Gives a seated speaker another seat, whose speaker must be put elsewhere before the next deal. */
void seats_put(speaker *seated, int seat);

/* Brings up to date the places of stand-ins and of those that share layers out; the second, also of a range of seats;
 * the third, of all, with stand-ins chosen anew. */
void seats_deal_shares(struct session *self, frame_time now);
void seats_deal(struct session *self, int first_seat, int last_seat, frame_time now);
void seats_deal_afresh(struct session *self, frame_time now);

/* Call it when a seated speaker's report or trim has changed, and to say that it has come or gone. */
void seats_count_speaker(speaker *seated, bool away);
