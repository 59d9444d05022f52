/* Who plays the layers of the first seats, which together make up the song. Each is played by its own speaker or, while
 * that one is silent, by a stand-in. Any other speaker plays its own seat, which doubles a layer. Seats do not change.
 */
#pragma once

#include "server/session/session_private.h"

/* Gives each of the first `needed` seats a player that is not silent, moving as few as it can. */
void stand_ins_choose(struct session *self, int needed, frame_time now);

/* The seats that a speaker has been given to play. */
seat_set stand_ins_seats_of(const speaker *seated);

/* Takes those away from a speaker, or from all if it is NULL. */
void stand_ins_release(struct session *self, const speaker *seated);

/* The speaker that has left its own seat's layers for this seat's, or NULL. */
speaker *stand_ins_find(const struct session *self, int seat);
