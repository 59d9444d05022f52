/* Tuning as speakers, microphones and the host are told of it. */
#pragma once

#include "server/tuning/tuning.h"

/* Adds "tuning" to the "speaker" of a state, and "listen" if its microphone is wanted. */
void tuning_describe_own(const speaker *seated, json_t *own_part, frame_time now);

/* What is asked of a microphone, or NULL if it is not wanted. */
json_t *tuning_task_for(const struct session *session, const tuning_microphone *microphone, frame_time now);

/* Whether Keep in tune will want it, whenever music plays. */
bool tuning_is_kept_by(const struct session *session, const tuning_microphone *microphone);

/* Whether any microphone is in use, or chosen for Keep in tune. */
bool tuning_is_listening(const struct session *session);

json_t *tuning_status(struct session *session, frame_time now);
