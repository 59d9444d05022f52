/* What the host has been promised, and what may change just now. It checks the simulated room against both as time
 * passes. */
#pragma once

#include "tests/session/device.h"

enum { UNKNOWN = -1, OPENS_S = 10 * 3600, CLOSES_S = 18 * 3600 };

/* A value that the server has confirmed. */
typedef struct {
    double value; /* or UNKNOWN */
    frame_time at;
} promise;

typedef enum {
    MASTER,
    MUTED,
    LOCKED,
    STOPPED,
    MODE,
    SONG,
    ARRANGEMENT,
    LEVEL,
    OWN_VOLUME,
    PROMISES = OWN_VOLUME + DEVICE_COUNT
} setting;

typedef struct {
    unsigned seed;
    const char *name;
    promise promised[PROMISES];
    bool has_playlist, has_hours, is_exhibit, was_open, may_play_closed;
    double ceiling;
    /* Until these times, the music or the seats may change for a reason that is known. */
    frame_time music_asked, arrangement_asked, seats_asked, any_asked, left_at;
    int restarts, outages, unbroken, whole;
} model_state;

extern model_state run;

/* Promises nothing yet. */
void model_begin(unsigned seed, const char *session_name);

/* Puts one of the run's `_asked` times at least this far ahead. */
void model_allow(frame_time *until, double seconds);
void model_promise(int which, double value);

bool model_is_open(void);

/* Whether any device plays on, and so carries the position. */
bool model_has_carrier(bool connected);

/* Time passes in one step, or tick by tick. */
void model_step(frame_time length);
void model_pass(double seconds);

/* What was confirmed still holds. */
void model_check(void);
