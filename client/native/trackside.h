/* The race, for a speaker that the host has placed by the track. */
#pragma once

#include "core/music/player.h"

/* On the loop: a binary message from the server. False if it is not a race's. */
bool trackside_take(const uint8_t *bytes, size_t size, double now_frame);

/* On the loop, when the connection is lost. The server tells it all again. */
void trackside_forget(void);

/* Before the audio thread starts. */
void trackside_set_format(double rate_hz, int outputs);

/* On the audio thread: adds the race to the music that player_render() has written with the same arguments. */
void trackside_mix(const scene *latest, double leaves_ns, double frame_ns, float *out, int count);
