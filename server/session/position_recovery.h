/* Takes the song position back from the speakers after the server has restarted or slept.
 *
 * The timeline is then in an earlier epoch's time. A speaker that played on knows both clocks once it has learnt
 * the new one, and reports the shift between them. Until then its state has no timeline, and it keeps the one it has.
 * The median report counts, so one who lies cannot move the others. */
#pragma once

#include "server/session/services.h"

/* The timeline was last known at `saved_at`, in its own time. If nobody can have played on, it starts afresh. */
void position_recovery_begin(struct session *self, frame_time saved_at, frame_time now);

/* A seated speaker has said hello. Only those that had a seat, or are listed, may bring the position. */
void position_recovery_greet(speaker *joiner, bool had_seat, uint32_t playing_epoch, frame_time now);

/* Takes the position once most agree on it or the wait is over. If nobody has brought it, starts afresh. */
void position_recovery_tick(struct session *self, frame_time now);
