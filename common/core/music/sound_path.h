/* Where on the floor plan a sound is at each moment. Real-time safe. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/dsp/panning.h"
#include "core/rate.h"

enum {
    PATH_MAX_POINTS = 16,                 /* that a user gives */
    PATH_MAX_STOPS = PATH_MAX_POINTS + 1, /* since a loop comes back to its first */
    PATH_MAX_FRAMES = 3600 * SONG_RATE,
};

typedef struct {
    int32_t frame; /* from the path's start */
    floor_point at;
} path_stop;

/* The sound goes straight from each stop to the next, and waits at the first and the last. Zero is no place. */
typedef struct {
    int count;
    bool loops;          /* it goes by the song's age in place of `start_frame`, and starts again at its last stop */
    int64_t start_frame; /* in server time */
    panning_style style;
    path_stop stops[PATH_MAX_STOPS]; /* earliest first */
} sound_path;

/* Through 1 to PATH_MAX_POINTS points at an even speed. `frames` includes a loop's way back. */
sound_path sound_path_through(const floor_point *points, int count, int frames, bool loops, panning_style style);

/* `age_frames` is the song's at that frame. There must be a stop. */
floor_point sound_path_at(const sound_path *self, int64_t frame, int64_t age_frames);

/* From `frame` on, it leaves its course and goes to `target` in `glide_frames`. What it does between `since_frame` and
 * `frame` is kept, as far as there is room, since speakers may be playing that. `age_frames` is the song's at `frame`.
 */
void sound_path_steer(sound_path *self, int64_t since_frame, int64_t frame, int64_t age_frames, floor_point target,
                      int glide_frames);
