/* Which speakers count as silent, so that their layers go to others. A short gap does not count, and nor does an
 * outage, in which speakers play on. */
#pragma once

#include "server/session/session_private.h"

/* A speaker that stops being silent has to sound for a while before it is steady, and for longer each time. */
void silence_mark(speaker *seated, bool is_silent, frame_time now);

/* Gives it a few seconds more to be heard again, since all are coming back and some must be the last. */
void silence_excuse(speaker *seated, frame_time now);

/* Call seats_deal_shares() next. */
void silence_tick(struct session *self, frame_time now);
