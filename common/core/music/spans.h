/* Takes a score apart into spans: stretches of time in which the same segments play on. Real-time safe. */
#pragma once

#include "core/music/score.h"

typedef struct {
    int64_t from, to;
} frame_range;

static inline frame_range frames_in_both(frame_range a, frame_range b) {
    return (frame_range){a.from > b.from ? a.from : b.from, a.to < b.to ? a.to : b.to};
}

static inline bool frames_exist(frame_range range) { return range.from < range.to; }

/* Of equal power, as between two songs. With no frames there is none. */
typedef struct {
    int64_t end_frame;
    int frames;
} slow_fade;

typedef struct {
    frame_range frames;
    layer_set layers; /* on any of the speaker's outputs */
    uint64_t song_id;
    int arrangement, index;
    int64_t segment_frame; /* where the segments' own first frame falls */
    slow_fade rise, fall;
    int first_scene; /* it is covered by this one of the score's scenes, and by those after it */

    /* Of music: */
    const timeline_entry *entry;
    layer_set own_layers; /* that its seat or its pins give it */
    bool pinned;
    speaker_side side;

    /* Of a cue, and then this is set: */
    const cue *cue;
    float gain;
} score_span;

/* The parts of a score. */
enum { SPANS_OF_LAYERS = 1, SPANS_OF_CUES = 2, SPANS_OF_TIMELINE = 4, SPANS_OF_OVERLAYS = 8, SPANS_OF_ALL = 15 };

/* The span lasts only for the call. */
typedef void span_visitor(void *context, const score_span *span);

/* Visits every span that has frames in the range. `parts` has one of the first two or both, and likewise of the
 * others. The timeline's cues are those that its songs scatter. */
void spans_visit(const score *music, int parts, frame_range range, span_visitor *visit, void *context);
