/* A song whose sound tells the time, and the ear that reads it: a slow sine on the left, its cosine on the right. */
#pragma once

#include "core/music/shelf.h"

/* Its bar is no whole number of frames, at 48 or at 44.1 kHz. */
const song_shape *ear_song(void);
const shelf *ear_shelf(void);

/* How many seconds ahead of `song_time_s` a stereo frame is, within 40 ms each way. NaN unless at full level. */
double ear_lead_s(const float frame[2], double song_time_s);

/* Whether interleaved stereo frames hold a step or a kink. `recent` carries the left channel's last two samples. */
bool ear_hears_click(const float *frames, int count, float recent[2]);
