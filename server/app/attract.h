/* Computer races that run by themselves while an exhibit plays. A guest who joins may take a lane. */
#pragma once

#include "server/session/session.h"

/* Opens or closes the race as the session starts or stops, and meanwhile places the floor plan's speakers round it. */
void attract_tick(struct session *session, frame_time now);
