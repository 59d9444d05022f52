/* The formats of state.json and guests.jsonl. The readers are those of os/state_file.h. */
#pragma once

#include "os/state_file.h"
#include "server/session/guests.h"

/* guests.jsonl has its version on the first line, and then a record on each. Any thread. */
blob saved_guests_print(guest_changes changes);
state_file_reader saved_guests_restore;

/* Shares no value with the sessions, so another thread may write it out. */
json_t *saved_state_describe(frame_time now);

/* Makes the sessions. Its context points to the frame_time of now. */
state_file_reader saved_state_restore;
