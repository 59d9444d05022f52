/* Runs one speaker's real core against the true time, and scores the audio that it renders. */
#pragma once

#include "tests/sim/link.h"

/* What is left at zero is the rig's default, or does not happen. */
typedef struct {
    const network_model *network;
    double seconds;
    double scored_from_s;  /* 18 by default */
    double listen_every_s; /* for long runs: render one second in this many */
    double rate_hz;
    int pointer_step;
    double clock_ppm, card_ppm; /* random by default, within 50 and 100 */
    double wander_ppm;          /* both crystals swing this far each way, every 20 minutes */
    double uptime_s;            /* of both machines and of the song, at the start */
    double timer_step_s;        /* of the speaker's clock, as in a browser */
    const char *trace;          /* a file in traces/, whose errors the card's timestamps have */
    bool is_browser;            /* by whose clock a trace is followed */
    double scatter_s, swing_s;  /* the timestamps err either way: each by itself, and all alike for seconds */

    /* One event, from `event_s` for `event_length_s` or else for good. */
    double event_s, event_length_s;
    double extra_up_s, extra_down_s;
    bool outage, suspend, server_restart;
    double wall_step_s;
    double card_step_s;    /* the card falls behind, and its timestamps say so */
    double latency_step_s; /* of that, how much a browser's rendering does not show */
} scenario;

typedef struct {
    double p95_us, max_us;             /* of the sound's distance from the true time */
    double clock_p95_us, plain_p95_us; /* of our clock alone, and of the plain method's */
    double first_sound_s;
    double joining_max_us; /* the sound's worst distance from the true time, before the scoring begins */
    double covered;        /* the share of the time in which the clock's error was within its stated uncertainty */
    double median_uncertainty_us;
    double wander_us;     /* the width of the middle 95% of the sound's error */
    double sound_covered; /* the share of the time in which the sound was within the speaker's stated error */
    double stated_us;     /* the median of that */
    double misleading_s;  /* since first sound: over 2 ms out, and not unsure */
    int clicks, silences;
} outcome;

outcome simulate(scenario setup, unsigned seed);
