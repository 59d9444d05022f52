/* A test of one speaker, and so what each output is to play. */
#pragma once

#include "exhibit/config_score.h"
#include "server/exhibit/exhibit_state.h"

/* Mutes the others for a few seconds. Returns the frame at which the signal starts. */
frame_time signals_test(speaker *target, test_signal signal, int output, frame_time now);
void signals_end_test(struct session *session, frame_time now);

void signals_tick(struct session *session, frame_time now);

/* Adds the outputs, the pins of those songs and the signals to the "speaker" of a state. */
void signals_describe(const speaker *self, const song_set *songs, json_t *own_part);
