/* The queue: the host's playlist. It goes round for ever, as an exhibit's does, and a config's playlist outranks it.
 * An item has an id that it keeps through every edit. The song that is playing always plays to its end. */
#pragma once

#include "server/session/services.h"

enum { QUEUE_MAX_CROSS_FADE_S = 12 };

/* Its `queue` of items, and its `cross_fade_s`. */
json_t *queue_describe(const struct session *self, frame_time now);

/* Its `count`, its `current_id`, whether it `is_in_force`, and a `revision` that changes with all else. */
json_t *queue_summarise(const struct session *self, frame_time now);

/* Places count from 0. These two give -1 on failure. `words` is a place from 1, or a title in any letter case. */
int queue_find_id(const struct session *self, int id, failure *why);
int queue_find(const struct session *self, const char *words, failure *why);

/* `to` may be past the end. */
bool queue_add(struct session *self, const song *const songs[], int count, int to, frame_time now, failure *why);
void queue_move(struct session *self, int from, int to, frame_time now);
void queue_remove(struct session *self, int place, frame_time now);
void queue_clear(struct session *self, frame_time now);

/* The song that is playing comes first. */
void queue_shuffle(struct session *self, uint32_t seed, frame_time now);

/* 0 leaves no gap and no overlap. */
void queue_set_cross_fade(struct session *self, double seconds, frame_time now);
