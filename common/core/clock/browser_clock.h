/* The page's time against the frames of a browser's AudioContext. One thread.
 *
 * A browser tells two things. How far it has rendered follows the sound card's crystal, and errs only on the late side,
 * but leaves out the latency. Its timestamps, if it has any, include the latency, and may be good to microseconds or
 * wander by milliseconds. So good timestamps are followed as they are. Otherwise the rendering is followed, and the
 * latency is learnt and then hardly changed. Once the room is tuned it must not change at all. */
#pragma once

#include "core/clock/dac_fit.h"

typedef enum { LINE_RENDERED, LINE_EDGE, LINE_STAMPED } browser_line;

typedef struct {
    dac_fit rendered, stamped;
    int64_t latest_frame; /* of those rendered */
    dac_point stamp;      /* the latest */
    bool follows_stamps;
    double latency_ns;      /* from rendering a frame to hearing it */
    double mean_latency_ns; /* as the browser tells it */
    double learnt_ns;       /* for how long, since the start or a step */
    double far_ns;          /* how long what is told has been a step away */
    int step_count;

    dac_edge edge;    /* of the last minute's rendering, which is steadier than its fit */
    bool edge_is_cut; /* by a gap, since its last point */

    /* While the latency is held, the steadiest line is followed, and a change from one to another moves nothing. */
    bool is_tuned, is_held;
    browser_line held_line;
    double held_offset_ns; /* from that line */
    double untuned_ns;     /* for how long */
} browser_clock;

void browser_clock_init(browser_clock *self, double nominal_hz);

/* After a gap, which loses an unknown time. */
void browser_clock_restart(browser_clock *self);

/* All before `frame` had been rendered by `now_ns`. `latency_ns` counts only while there are no timestamps. Call it as
 * soon after a rendering as can be, and round a coarse timer up. */
void browser_clock_observe(browser_clock *self, int64_t frame, double now_ns, double latency_ns);

/* Call it just before browser_clock_observe(), if the browser has said when some frame is heard. */
void browser_clock_observe_stamp(browser_clock *self, int64_t frame, double heard_ns);

/* Whether this output is being measured by a microphone, or has a measured delay. That delay makes up for any error of
 * the latency, so learning a better one would put it out of tune. */
void browser_clock_set_tuned(browser_clock *self, bool is_tuned);

/* These are as for a dac_fit. */
bool browser_clock_is_settled(const browser_clock *self);
double browser_clock_leaves_ns(const browser_clock *self, int64_t frame);
double browser_clock_uncertainty_ns(const browser_clock *self);

/* The one that is followed, for its rate and its noise. */
const dac_fit *browser_clock_fit(const browser_clock *self);
