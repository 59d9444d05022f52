/* What tuning keeps for each session. */
#pragma once

#include "net/wire_tuning.h"
#include "server/session/session.h"
#include "server/tuning/tuning_microphone.h"

enum { TUNING_MAX_OUTPUTS = 1024 };

typedef enum {
    OUTCOME_NONE,
    OUTCOME_UNHEARD,
    OUTCOME_UNSTEADY,
    OUTCOME_FAINT,   /* heard, but what was timed may be a reflection */
    OUTCOME_CARRIED, /* it is found somewhere else each time */
    OUTCOME_MEASURED,
} tuning_outcome;

/* A speaker plays this much early. Zero is none. */
typedef struct {
    enum { DELAY_NONE, DELAY_ROUGH, DELAY_SURE } trust;
    double ms;
} measured_delay;

/* One loudspeaker or stereo pair, whose speaker may have gone. */
typedef struct {
    hash identity;
    int index;           /* among its speaker's outputs */
    int device, channel; /* that it played through when it was measured */
    bool is_left_out;    /* so that nobody waits for it */
    measured_delay delay, before_run;
    double saved_ms;
    frame_time seated_at; /* the last time that it was seen with a seat */

    tuning_outcome outcome; /* of the last try */
    double clarity_db;

    /* In the latest run. */
    int tries_left;
    bool is_timed;
    double arrival_ms, travel_ms, level_db, phase; /* its own, without its settings or the travel */

    /* For Keep in tune. */
    frame_time due_at, interval;
    int hidden_tries, underruns;
    bool was_unsure;
    bool was_cut_short; /* its last check ended early, for the sake of another output */
    bool had_gap;       /* in its sound or its clock, and no check has agreed with its delay since */
    double doubted_ms;  /* a large change, until it is found a second time; or NAN */
} tuned_output;

typedef struct {
    tuning_task task; /* whose `round_id` is 0 while there is none */
    uint32_t epoch;
    tuned_output *outputs[ROUND_MAX_SIGNALS]; /* NULL for one that has changed meanwhile */
    bool is_anchor[ROUND_MAX_SIGNALS];
    bool has_stopped_anchors;
    round_report report; /* the latest */
} open_round;

typedef struct {
    tuning_microphone chosen;
    frame_time asked_at;
    frame_time heard_at; /* 0 until it is open */
    failure problem;     /* its own word; empty if it works */
} microphone_link;

typedef struct {
    bool is_on;
    tuning_wishes wishes;
    microphone_link microphone;
    frame_time hush_until;
    int turn, lost_turns;
    double zero_ms;  /* the arrival that its delays count from */
    failure problem; /* that ended it; or empty */
} tuning_run;

typedef struct tuning {
    struct session *session;
    struct tuning *next;
    int count;
    tuned_output **outputs; /* by identity, and then by index */

    tuning_run run;
    bool can_undo, has_travel, was_clipped;
    microphone_link keeper;
    bool keeper_listens; /* which it does only while music plays */
    round_fault keeper_fault;
    open_round round;
} tuning;

/* That of every session that has one. */
extern tuning *first_tuning;

/* Made when it is first asked for. */
tuning *tuning_of(struct session *session);

/* NULL if there is none. */
tuning *tuning_find(const struct session *session);
