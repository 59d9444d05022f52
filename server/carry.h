/* Takes the song position back from the speakers after a restart.
 *
 * The saved timeline is in the last run's time. A speaker that played on knows both clocks once it has learnt
 * the new one, and reports the difference. Until then its state has no timeline, and it keeps the one it has. */
#pragma once

#include "server/session.h"

/* For a timeline of an earlier epoch that has just been loaded. */
void carry_await(session *self, uint32_t epoch);

/* Whether the saved seats are kept beyond their grace, because no speaker has yet reached this run of the server. */
bool carry_holds_seats(const session *self);

/* A speaker that already had a seat has come back, playing in `epoch`. */
void carry_expect(session *self, uint32_t epoch);

/* Any speaker has said hello. A board on the server's own machine is back before the network is, and so before those
 * that played on. If this is a listed one of those, the fresh start is undone. Returns whether it may bring a shift. */
bool carry_reopen(const speaker *latecomer, uint32_t epoch);

/* Notes a seated speaker's word. The middle one counts, so one who lies cannot move the others. */
void carry_offer(speaker *witness, uint32_t epoch, int64_t shift_frames);

/* Takes the position once most agree on it or the wait is over. If nobody has brought it, starts afresh. */
void carry_tick(session *self);
