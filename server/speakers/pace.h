/* How often each speaker probes and reports. Each gets a share of what one Wi-Fi channel and one core carry with
 * ease, so a crowd costs accuracy and never sound. A crowd does not slow the speakers that the config lists. */
#pragma once

#include "server/session/speaker.h"

/* Call it at every `interval`. When it comes late the core is overloaded, and newcomers get less. */
void pace_tick(frame_time interval, frame_time now);

/* Gives a speaker that has said hello its share. */
void pace_welcome(speaker *self, bool is_newcomer, frame_time now);

/* Likewise after a report, but only if the change is worth a message. Returns whether it was. */
bool pace_update(speaker *self, frame_time now);
