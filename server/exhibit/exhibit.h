/* Puts the config into effect, and runs the exhibit's parts. */
#pragma once

#include "server/session.h"

/* After the library, and before any session. `path` and `listen` may be NULL; `listen` must outlast the server. */
bool exhibit_open(const char *path, const char *state_folder, const char *listen, failure *why);

/* Once the saved sessions are back: makes the rest, and starts to take OSC and SIGHUP. */
void exhibit_start(void);

/* Gives a new session its part of the config. */
void exhibit_adopt(session *group);

/* Reads the config file now, and the library's files in the background. */
void exhibit_reload(void);

/* Several times a second. */
void exhibit_tick(void);

/* After the loop has closed and the sessions have gone. */
void exhibit_close(void);
