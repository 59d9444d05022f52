/* All that may happen to a simulated room, chosen at random. Each tells the model what it has promised or allowed. */
#pragma once

/* Starts the machine, and some of the devices. */
void events_begin(unsigned seed, const char *session_name);

/* A command, an outage or the like, and then some time. */
void events_play_one(void);
