/* Keeps sessions, seats and settings in the state folder, so that they outlast the server. */
#pragma once

#include "os/failure.h"

/* Takes the folder for this server alone and restores what is in it. The library and the clock come first.
 * A file that cannot be understood is an error, so that it is not overwritten. */
bool store_open(const char *folder, failure *why);

/* Something has changed. It is written off the loop, and changes that come meanwhile share the next write. */
void store_soon(void);

/* Stops writing in the background. Call it before the loop closes. */
void store_pause(void);

/* Writes what is still unwritten. Call it after the loop has closed. */
void store_close(void);
