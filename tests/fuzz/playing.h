/* A speaker without its network and sound card, which plays what a target has parsed. Every stem and effect is
 * noise at full scale, and nothing that comes out may be louder. */
#pragma once

#include "core/dsp/soundscape.h"
#include "core/music/scene_builder.h"
#include "song/song.h"

enum { PLAYING_CHANNELS = 4, PLAYING_FRAMES = 64, PLAYING_EPOCH = 1 };

/* Forgets everything, and returns the scene builder. `find_song` gives the song of a shape's id. */
scene_builder *playing_start(const song *(*find_song)(uint64_t shape_id));

/* A good clock that puts this server frame at local time 0. */
const clock_sync *playing_clock_at(int64_t frame);

/* Stocks the shelf and plays a block at a local time. */
void playing_play(const clock_sync *sync, double now_ns);

/* A song with a tempo, an order and a tail, or one with none of them. */
const song *playing_song(bool has_tempo);

/* Room for `frames` frames, with no regions. The caller frees it. */
sound_bank *playing_new_bank(int frames);

/* Laid out as tightly as an index may ask for. */
const sound_bank *playing_bank(void);

/* Mixes a block of the effects over silence. */
void playing_mix(soundscape *scape, double frame);
