/* Chooses the audio that goes before a stem's first frame. Every join fades into it, so whatever played before, the
 * stem starts without a click exactly if this leads into it without one. */
#pragma once

#include "song/importer/stereo.h"
#include "song/song.h"

enum {
    /* Opus settles within 50 ms, from a cold start and from the end of its input. */
    GUARD_FRAMES = 2400,
    LEAD_IN_HEAD_FRAMES = SONG_MIN_FRAMES,
};

/* Fills the GUARD_FRAMES before `head`, which holds the stem's first LEAD_IN_HEAD_FRAMES. `ends` are the last
 * GUARD_FRAMES of the stem itself, and then of the same layer in other arrangements. */
void lead_in_write(stereo *head, const stereo *const ends[], int end_count);
