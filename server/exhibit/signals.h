/* What the host sounds besides the music: a test of one speaker, and effects at places. */
#pragma once

#include "server/exhibit/exhibit_state.h"

/* Mutes the others for a few seconds. Returns the frame at which the signal starts. */
frame_time signals_test(speaker *target, test_signal signal, int output, frame_time now);
void signals_end_test(struct session *session, frame_time now);

/* Sets its id and its start. */
bool signals_play_effect(struct session *session, cue *effect, frame_time now, failure *why);

void signals_tick(struct session *session, frame_time now);

/* Adds the outputs, pins, signals and cues to the "speaker" of a state whose timeline is `line`. */
void signals_describe(const speaker *self, const timeline *line, json_t *own_part);
