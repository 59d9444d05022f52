/* Keeps sessions, speakers' settings and the fault log in the state folder, so that they outlast the server. Writes are
 * off the loop, and changes that come meanwhile share the next one. */
#pragma once

#include "server/session/services.h"

/* Restores what is in the folder. It fails only for a file that is not ours to replace; see os/state_file.h. */
bool store_open(const char *folder, frame_time now, failure *why);

void store_follow_session(const session_event *event);

/* Writes what is due. */
void store_tick(frame_time now);

/* Writes what is still unwritten. Call it after the loop has closed. */
void store_close(frame_time now);
