/* Computer races that run by themselves while an exhibit plays. A guest who joins may take a lane. */
#pragma once

#include "server/session.h"

/* Opens or closes the race when `wanted` changes, and meanwhile places the floor plan's speakers round the track. */
void attract_follow(session *group, bool wanted);
