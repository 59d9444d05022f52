#include "tests/sim/link.h"

const network_model WIRED = {0.1e-3, 0.05e-3, 0.5, 0, 0, 0};
const network_model WIFI = {0.8e-3, 1.5e-3, 1, 0.5, 0.1, 0.005};
const network_model CROWDED = {1.5e-3, 8e-3, 1, 2, 0.2, 0.03};
const network_model NEAR_INTERNET = {10e-3, 2e-3, 1, 0.5, 0.1, 0.005};
const network_model FAR_INTERNET = {40e-3, 2e-3, 1, 0.5, 0.1, 0.005};

static double carry(sim_link *link, double *last_s, double sent_s) {
    const network_model *model = link->model;
    if (random_share(link->random) < model->loss) return NAN;
    const double queueing_s = random_log_normal(link->random, model->median_queueing_s, model->sigma);
    return *last_s = fmax(*last_s, sent_s + model->floor_s + queueing_s);
}

double link_carry_up(sim_link *link, double sent_s, double extra_s) {
    return carry(link, &link->last_up_s, sent_s + extra_s);
}

double link_carry_down(sim_link *link, double sent_s, double extra_s) {
    while (link->model->stalls_per_s > 0 && link->stall_end_s < sent_s) {
        link->stall_start_s = link->stall_end_s - log(1 - random_share(link->random)) / link->model->stalls_per_s;
        link->stall_end_s = link->stall_start_s + link->model->longest_stall_s * random_share(link->random);
    }
    if (sent_s >= link->stall_start_s && sent_s < link->stall_end_s) sent_s = link->stall_end_s;
    return carry(link, &link->last_down_s, sent_s + extra_s);
}
