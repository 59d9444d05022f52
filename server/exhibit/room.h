/* What the host sounds in the room besides the music: a test of one speaker, and effects at places. */
#pragma once

#include "core/dsp/cues.h"
#include "net/wire.h"

typedef enum { TEST_CHIRP, TEST_SWEEP, TEST_MUSIC } test_signal;

typedef struct {
    struct {
        double until_s; /* 0 for none; meanwhile all else is hushed */
        hash identity;
        int output; /* from 1; 0 for all */
        test_signal signal;
        int64_t frame;
    } test;
    int cue_count, cues_made;
    cue cues[CUES_MAX];
} room_sounds;

struct session;
struct speaker;

/* Returns the frame at which the signal starts. */
int64_t room_test(struct speaker *target, test_signal signal, int output);
void room_end_test(struct session *group);

/* Sets its id and its start. */
bool room_play(struct session *group, cue *effect, failure *why);

void room_tick(struct session *group);

/* Adds the outputs, pins, signals and cues to the "speaker" of a state whose timeline is `plan`. */
void room_describe(const struct speaker *self, const timeline *plan, json_t *own_part);
