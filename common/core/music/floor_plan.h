/* Where the loudspeakers stand, and the layers that have a place among them. */
#pragma once

#include "core/music/routing.h"
#include "core/music/sound_path.h"

enum { FLOOR_MAX_PATHS = 64 };

/* Zero is a session in which no output has a position. */
typedef struct {
    bool exists;                            /* the rest is only for a speaker that is on it */
    panning_layout layout;                  /* all outputs that are there and have a position */
    uint16_t point_of[ROUTING_MAX_OUTPUTS]; /* each of this speaker's in the layout, from 1; or 0 */
    panning_style style;                    /* of scattered cues */
    int song_count;
    struct {
        uint64_t song_id;
        layer_set layers;                 /* that have a place */
        uint8_t path_of[SONG_MAX_LAYERS]; /* of those */
    } songs[ROUTING_MAX_SONGS];
    int path_count;
    sound_path paths[FLOOR_MAX_PATHS];
} floor_plan;

/* Its index among the plan's songs, or -1 if none of its layers has a place. */
static inline int floor_plan_find_song(const floor_plan *self, uint64_t song_id) {
    int index = self->song_count - 1;
    while (index >= 0 && self->songs[index].song_id != song_id) index--;
    return index;
}
