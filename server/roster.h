/* Who sits where. Seats are given in join order and have no gaps; changes take effect on a bar line. */
#pragma once

#include "server/door.h"
#include "server/session.h"

/* In all sessions together. */
int roster_seat_total(void);

bool roster_check_room(failure *why);

/* Takes the seat from the last guest of the largest session, for a speaker that the config lists. */
void roster_make_way(void);

/* Gives a speaker that has no seat the next one. It counts as away until it is heard. */
void roster_seat(session *group, speaker *newcomer);

/* The speaker in the last seat moves into the empty one. Frees a guests' session that this leaves empty. */
void roster_unseat(speaker *leaver);

/* The two change places. */
void roster_swap(speaker *self, int seat);

/* Its settings or its name have changed: tells it and the host, and saves. */
void roster_changed(speaker *self);

/* Sends it away for good; in a locked session it cannot come back. */
void roster_remove(speaker *self);

void roster_set_mode(session *group, seat_mode mode);

/* The speaker has sent something. */
void roster_heard(speaker *self);

/* It has become ready to play, so in `spread` the others can hand it their layers without a gap. */
void roster_ready(speaker *self);

/* Starts the grace period, in which the seat is kept. */
void roster_lost(speaker *self, const char *cause);

/* Notices speakers that have gone quiet, and refills seats. May free the session. */
void roster_tick(session *group);
