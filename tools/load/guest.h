/* One simulated speaker: the real follower on real sockets, with no decoding and no sound. */
#pragma once

#include "core/follower/follower.h"
#include "core/race/heat.h"
#include "net/address.h"
#include "tests/sim/link.h"
#include "tools/load/channel.h"

/* What all the guests have in common. */
typedef struct {
    address server;
    bool are_phones, have_stems;
    const network_model *network;
    char **page_paths; /* that each fetches before it joins */
    int page_count;
} crowd;

/* It has a crystal of its own. True time is the server's own clock. */
typedef struct guest {
    const crowd *all;
    int number;
    const char *session_name;
    channel_ends ends;
    hash token, nonce;
    channel *socket; /* NULL unless it is connecting or connected */
    uv_timer_t join_timer, follower_timer, probe_timer;
    stamped_socket datagrams;
    random_source random;
    sim_link air;
    double crystal; /* local nanoseconds to a true one */
    follower session;

    /* For downloads.c. */
    int pages_asked, pages_left;
    hash *fetched;
    int fetched_count;

    /* For driving.c. */
    heat_setup heat;
    heat_role role;
    uv_timer_t throttle_timer;
    int64_t snapshot_ns; /* the latest one's arrival */

    struct {
        int64_t came_ns, ready_ns, stocked_ns; /* 0 until it has happened */
        int states, probes, failures;
        int snapshots, late_snapshots; /* while it drives */
        size_t downloaded_bytes;
        int64_t change_frame; /* the start of the timeline's last entry */
        double notice_ms;     /* how long before that it was told */
    } tally;
} guest;

/* It arrives after `wait_ms`, from a loopback address of its own. */
void guest_start(guest *self, const crowd *all, int number, const char *session_name, uint64_t wait_ms);

/* For downloads.c to call. */
void guest_connect(guest *self);
void guest_finish_fetch(guest *self, fetch_job *job, bool ok);

/* One line of JSON. */
void guest_print(const guest *self);
