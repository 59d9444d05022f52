/* The formats of state.json and guests.jsonl. The readers are those of os/state_file.h. */
#pragma once

#include "os/state_file.h"
#include "server/session/guests.h"
#include "server/session/session_saved.h"

/* guests.jsonl has its version on the first line, and then a record on each. Any thread. */
blob saved_guests_print(guest_changes changes);
state_file_reader saved_guests_restore;

/* One session with its policies, as state.json and rooms.jsonl hold it. A failure may leave the session half made. */
json_t *saved_session_describe(struct session *session, frame_time now);
struct session *saved_session_restore(json_t *saved, restore_as how, frame_time now, failure *why);

/* Shares no value with the sessions, so another thread may write it out. */
json_t *saved_state_describe(frame_time now);

/* Makes the sessions. Its context points to the frame_time of now. */
state_file_reader saved_state_restore;
