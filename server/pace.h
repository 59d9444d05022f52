/* How often each speaker probes and reports. Each gets a share of what one Wi-Fi channel and one core carry with
 * ease, so a crowd costs accuracy and never sound. A crowd does not slow the speakers that the config lists. */
#pragma once

#include "server/speaker.h"

/* Somebody has begun to learn the clock. */
void pace_note_newcomer(void);

/* Call it every `interval_s`. When it comes late the core is overloaded, and newcomers get less. */
void pace_tick(double interval_s);

/* Gives a seated speaker its share. */
void pace_set(speaker *self);

/* Likewise, but only if the change is worth a message. Returns whether it was. */
bool pace_update(speaker *self);

/* The seconds in which it sends this many reports. */
double pace_reports_s(const speaker *self, double count);
