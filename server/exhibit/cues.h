/* Cues: sounds that a trigger plays over the music. */
#pragma once

#include "server/exhibit/exhibit_state.h"

typedef enum { CUE_NOW, CUE_ON_BEAT, CUE_ON_BAR } cue_timing;

typedef struct {
    const char *name;
    const char *group;  /* may be NULL */
    bool is_everywhere; /* even if the config or a move has given the cue a place */
    cue_timing timing;
    const json_t *place; /* what config_read_place() reads. With no points there, the cue's own place counts */
} cue_request;

/* Returns the frame at which it starts, or REQUEST_REFUSED. A cue sounds once at a time in any one place: a trigger
 * starts it again, unless it follows the last one so closely that it is chatter. Then `is_ignored` is set. */
frame_time cues_play(struct session *session, cue_request request, frame_time now, bool *is_ignored, failure *why);

/* Fades them all out. */
void cues_stop(struct session *session, frame_time now);

/* Those that this speaker has a part in, for its state; NULL for none. */
json_t *cues_describe(const speaker *self, frame_time now);
