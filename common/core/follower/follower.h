/* All that a speaker does with a session, on a board, on a phone or in a simulation. Messages and local time go in.
 * What to send, fetch, decode and play comes out, through its driver. One thread. */
#pragma once

#include "core/follower/loader.h"

/* What the user has set on the speaker itself. It outranks the state, so that a slider acts at once. */
typedef struct {
    double volume, trim_ms; /* NAN to go by the state */
    bool clicks;
} own_changes;

/* Drivers may read it. Only its prober is theirs to call. */
typedef struct {
    driver_handle driver;
    prober probes;
    scene_builder builder;
    song_list songs;
    loader loading;

    bool is_connected, took_token;
    bool is_closed;         /* the session is, so the sound card may be let go */
    bool was_asked_to_join; /* by the user, since the latest state */
    refusal_kind refusal;   /* the latest, until a state comes */
    int failed_fetches;     /* in a row, of what is needed */

    bool reported_ready, reported_working, reported_shift;
    bool has_sound;
    state_sound sound; /* the latest that came with a timeline */
    own_changes own;
    score offered;
    state_playlist offered_rest;
    bool lacks_manifest; /* of a song that the state names */
    uint64_t shown_revision;
    double report_ms, reported_ns;
    double gain; /* of the volumes and mutes, for a driver that applies it */
} follower;

/* The cause that a state is refused for, if the follower refuses it. */
extern const char FOLLOWER_MISFIT[];

void follower_init(follower *self, const follower_driver *calls, void *user);

/* Frees its songs and samples. No fetch may be running, and no player reading. */
void follower_free(follower *self);

/* The user has asked to join, or the machine has slept. It falls silent, and forgets the server's clock. */
void follower_start_over(follower *self, bool user_asked);

/* False if it is of no use, and the connection should end. The prober runs from the first that it takes. */
bool follower_take_state(follower *self, const state_message *state, double now_ns);

/* The connection ends after this. Unless the server is another or could not be understood, the speaker has no seat and
 * the host no hold on it, so it falls silent. */
void follower_take_refusal(follower *self, refusal_kind kind);

/* It plays on. */
void follower_disconnect(follower *self);

/* After sending a probe or passing answers to the prober. */
void follower_take_clock(follower *self, double now_ns);

void follower_finish_fetch(follower *self, fetch_job *job, bool ok, double now_ns);

void follower_change(follower *self, own_changes own, double now_ns);

/* When the driver's wake() has run out. More often does no harm. */
void follower_update(follower *self, double now_ns);

/* The clock is good, the output works, and it has what it should be playing. */
bool follower_is_ready(const follower *self);

/* Of the server's clock and the output's together. */
double follower_uncertainty_ns(const follower *self, double now_ns);

report_message follower_describe(follower *self, double now_ns);
