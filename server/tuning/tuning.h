/* Measures speakers' delays through a microphone, and has each play early by its own. A policy, with no I/O.
 *
 * A *run* is one tap of Tune the room: a hush, and signals played aloud in one or more turns. Keep in tune hides them
 * under the music. Either way the server asks a microphone for a *round*, and gets only its findings. */
#pragma once

#include "server/session/session.h"
#include "server/tuning/tuning_microphone.h"

bool tuning_start(struct session *session, const tuning_microphone *microphone, tuning_wishes wishes, frame_time now,
                  failure *why);

/* Ends a run, and changes nothing. */
void tuning_cancel(struct session *session, frame_time now);

/* Goes back to the delays before the last run. It turns Keep in tune off, which would only measure them again. */
bool tuning_undo(struct session *session, frame_time now, failure *why);

/* Turns Keep in tune on, or off with a microphone of no kind. */
void tuning_keep(struct session *session, const tuning_microphone *microphone, frame_time now);

/* Nobody waits for a speaker that is left out, so it comes in late at a change. It stays in tune. */
void tuning_leave_out(speaker *slow, bool is_left_out, frame_time now);

/* A microphone's word: its findings, its "problem", or only that it is open. Fails if that is malformed. */
bool tuning_take_report(struct session *session, const tuning_microphone *from, const json_t *message, frame_time now,
                        failure *why);

/* Several times a second. */
void tuning_tick(frame_time now);

/* For a session that has ended. */
void tuning_release(struct session *session);
