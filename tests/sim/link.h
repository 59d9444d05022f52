/* A simulated link between a speaker and the server, with the rig's model of delay. Times are true seconds. */
#pragma once

#include <stdbool.h>

#include "tests/support/random.h"

typedef struct {
    double floor_s, median_queueing_s, sigma, stalls_per_s, longest_stall_s, loss;
} network_model;

extern const network_model WIRED, WIFI, CROWDED;
/* The nearest and the farthest speakers of the rig's `internet`, with no asymmetry. */
extern const network_model NEAR_INTERNET, FAR_INTERNET;

typedef struct {
    const network_model *model;
    random_source *random;
    double last_up_s, last_down_s; /* packets stay in order */
    double stall_start_s, stall_end_s;
} sim_link;

/* When a packet arrives, or NaN if it is lost. */
double link_carry_up(sim_link *link, double sent_s, double extra_s);
double link_carry_down(sim_link *link, double sent_s, double extra_s);
