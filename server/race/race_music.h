/* How the music follows a race. A race never starts or stops it. */
#pragma once

#include "core/race/heat.h"
#include "server/session/session.h"

/* Switches on the next bar to the song's arrangement for a SONG_RACE_ moment. */
void race_music_follow(struct session *session, int moment, frame_time now);

/* Sets the heat's beat, and its start on the first bar line that leaves time to count down, where the music
 * changes too. Without a beat to follow, it counts at its own pace. */
void race_music_count_in(struct session *session, heat_setup *setup, frame_time now);
