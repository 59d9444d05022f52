/* One simulated speaker: the real protocol, clock and scene_builder, with no decoding and no sound. */
#pragma once

#include <jansson.h>

#include "core/music/prefetch_order.h"
#include "core/music/scene_builder.h"
#include "net/address.h"
#include "song/song.h"
#include "tests/sim/link.h"
#include "tools/load/channel.h"

enum { GUEST_MAX_LOADS = 3 }; /* at a time, as on the page */

/* What all the guests have in common. */
typedef struct {
    address server;
    bool are_phones, have_stems;
    const network_model *network;
    char **page_paths; /* that each fetches before it joins */
    int page_count;
} crowd;

typedef struct guest_load {
    struct guest *owner; /* NULL while the slot is free */
    segment_key key;
    bool is_ahead; /* of need */
} guest_load;

typedef struct guest {
    const crowd *all;
    int number;
    channel_ends ends;
    hash token, nonce;
    channel *socket; /* NULL unless it is connecting or connected */
    bool is_seated, is_ready;
    uv_timer_t timer;
    json_t *state; /* until its song is there */
    int report_ms;
    int64_t reported_ns;
    scene_builder builder;

    /* For prober.c. */
    random_source random;
    sim_link air;
    double crystal; /* local nanoseconds to a true one */
    stamped_socket datagrams;
    uv_timer_t probe_timer;
    clock_sync clock;

    /* For downloads.c. */
    int pages_asked, pages_left;
    bool has_manifest, is_fetching_manifest;
    guest_load loads[GUEST_MAX_LOADS];
    segment_key *fetched;
    int fetched_count;
    prefetch_order order;
    uv_timer_t rest;

    struct {
        int64_t came_ns, ready_ns, stocked_ns; /* 0 until it has happened */
        int states, probes, failures;
        size_t downloaded_bytes;
        int64_t change_frame; /* the start of the timeline's last entry */
        double notice_ms;     /* how long before that it was told */
    } tally;
} guest;

/* It arrives after `wait_ms`, from a loopback address of its own. */
void guest_start(guest *self, const crowd *all, int number, uint64_t wait_ms);

/* For the other parts to call. */
void guest_connect(guest *self);
void guest_offer_state(guest *self);
void guest_update(guest *self);

/* One line of JSON. */
void guest_print(const guest *self);
