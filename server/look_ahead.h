/* How much notice a session's speakers need of a change, kept so that asking does not look at each of them. */
#pragma once

#include "core/music/requests.h"
#include "server/speaker.h"

enum { LOOK_AHEAD_MAX_MS = LOOK_AHEAD_MAX_FRAMES * 1000 / SONG_RATE };

/* Zero is empty. */
typedef struct {
    int speakers_needing[LOOK_AHEAD_MAX_MS + 1]; /* by milliseconds */
} look_ahead;

/* Call it when a seated speaker's report or trim has changed, and when it comes or goes. */
void look_ahead_count(look_ahead *self, speaker *seated);

/* What the slowest needs, and `sending_ms` more, within the limits of requests.h. */
int64_t look_ahead_frames(const look_ahead *self, int sending_ms);
