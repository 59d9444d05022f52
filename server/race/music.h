/* How the music follows a race. A race never starts or stops it. */
#pragma once

#include "core/race/heat.h"
#include "server/session.h"

/* What was playing before the race, to go back to. */
typedef struct {
    uint64_t song_id;
    int arrangement;
} music_bookmark;

music_bookmark race_music_note(const session *group);
void race_music_resume(session *group, music_bookmark before);

/* Switches on the next bar to the song's arrangement for a SONG_RACE_ moment. */
void race_music_follow(session *group, int moment);

/* Sets the heat's beat, and its start on the first bar line that leaves time to count down, where the music
 * changes too. Without a beat to follow, it counts at its own pace. */
void race_music_count_in(session *group, heat_setup *setup);
