/* One round of measuring: what the server asks of a microphone, and what it gets back. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/rate.h"

enum {
    ROUND_MAX_SIGNALS = 40,
    ROUND_MAX_FRAMES = 27 * SONG_RATE / 2,
    ROUND_TAIL_FRAMES = 2 * SONG_RATE / 5, /* listened to after its end, for the sound that is still on its way */
    ROUND_MAX_OFFSET_MS = 2500,
};

/* Two results within this are the same. */
#define ROUND_SAME_MS 0.25

typedef struct {
    uint32_t seed;
    double offset_ms; /* how much later than due its speaker plays, by its settings */
} round_signal;

/* Its signals all start together. The server stops each one once it has been heard for sure. */
typedef struct {
    int64_t start_frame, end_frame;
    bool hidden; /* under the music */
    int count;
    round_signal signals[ROUND_MAX_SIGNALS];
    bool for_levels; /* which need each signal for longer than its delay does */
} tuning_round;

typedef enum {
    VERDICT_UNHEARD,
    VERDICT_UNSTEADY, /* its delay changed while it was measured */
    VERDICT_ROUGH,    /* what was timed may be a reflection */
    VERDICT_SURE,
} round_verdict;

typedef struct {
    round_verdict verdict;
    double delay_ms;   /* of the direct sound, without the offset, and with the microphone's own latency */
    double clarity_db; /* its loudest arrival above the noise */
    /* Only of one that is sure, and was played aloud: */
    double level_db; /* of the first 50 ms, against the signal at full volume */
    double phase;    /* radians: near 0 if the treble keeps its polarity, and near pi if not */
} round_finding;

/* What was wrong with the recording as a whole. */
typedef enum { FAULT_NONE, FAULT_SILENT, FAULT_CLIPPED, FAULT_LOST } round_fault;

typedef struct {
    bool is_final; /* and the sound has been erased */
    round_fault fault;
    int count;
    round_finding findings[ROUND_MAX_SIGNALS];
} round_report;

/* The longest that the signals play. Each more speaker is more noise to the others. */
static inline int round_frames(const tuning_round *round) {
    return round->hidden || round->for_levels ? ROUND_MAX_FRAMES
                                              : (round->count <= 12 ? 48 : 24 + 2 * round->count) * SONG_RATE / 10;
}
