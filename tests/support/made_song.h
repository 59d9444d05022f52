/* Songs made in memory from a formula, for tests that listen to the player. */
#pragma once

#include "core/music/player.h"

/* A sample at a frame of a stem. Frames outside the stem are its guard audio. */
typedef double (*stem_formula)(const song_shape *song, int arrangement, int layer, int channel, int64_t frame);

/* Equally long arrangements. With `bpm` 0 there is no tempo, and `bars` counts frames. */
song_shape made_song_shape(double bpm, int beats_per_bar, int bars, int layers, int arrangements);

/* Puts every segment of the song on the shelf, until made_song_clear(). */
void made_song_shelve(shelf *held, const song_shape *song, int channels, stem_formula formula);
void made_song_clear(shelf *held);

/* At full volume in a seat of `build-up`, with an empty timeline. */
score made_song_score(int seat);
