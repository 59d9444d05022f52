/* What a trigger plays over the timeline, which runs on beneath it: cues and scenes. */
#pragma once

#include "core/music/sound_path.h"
#include "core/music/timeline.h"

enum {
    OVERLAYS_MAX_CUES = 64,
    OVERLAYS_MAX_SCENES = 4, /* one that plays, and those that are still fading out under it */
    CUE_CUT_FRAMES = SONG_RATE / 20,
};

typedef struct {
    uint64_t bank_id;
    int index; /* the bank's arrangement */
    /* It repeats until its end if that is after its sound's, and fades out for CUE_CUT_FRAMES if that is before. */
    int64_t start_frame, end_frame;
    uint64_t outputs; /* bit n is this speaker's output n */
    sound_path path;  /* with none, each of those outputs plays it in full */
} cue;

/* Other music, in place of the timeline's and of the scenes before it. */
typedef struct {
    timeline_entry entry; /* whose `overlap_frames` is its rise */
    int64_t end_frame;
    int fall_frames; /* before its end */
} called_scene;

/* Zero has none. */
typedef struct {
    int scene_count, cue_count;
    called_scene scenes[OVERLAYS_MAX_SCENES]; /* earliest first */
    cue cues[OVERLAYS_MAX_CUES];
} overlays;
