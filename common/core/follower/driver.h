/* What a program does for its follower: all that takes a socket, a disk, a timer or memory.
 * None of these may call the follower back before it returns. */
#pragma once

#include "core/follower/messages.h"
#include "core/music/player.h"

/* One file to get. It belongs to the follower, and stays where it is until follower_finish_fetch(). */
typedef struct fetch_job {
    bool is_running;
    bool is_manifest;
    bool is_ahead;  /* of need: only see that the cache has it */
    bool is_urgent; /* the speaker is silent for want of it */
    hash song_id;
    const char *text;       /* a manifest that came with a state; valid only until fetch() returns */
    const song_shape *song; /* of a manifest that is needed, the driver sets it */
    segment_audio audio;    /* of a segment: the follower sets the key, and the driver the rest */
} fetch_job;

typedef struct {
    output_status (*check_output)(void *user);
    void (*show)(void *user, const scene *latest);
    void (*report)(void *user, const report_message *report);

    /* False if the job is done already, as for a silent segment. */
    bool (*fetch)(void *user, fetch_job *job);
    void (*free_song)(const song_shape *song);
    void (*free_samples)(void *samples);

    /* Asks for one call of follower_update(), in place of any that is still to come. */
    void (*wake)(void *user, double after_ns);

    /* Gives up on the connection, and makes a new one. This one alone may call follower_disconnect(). */
    void (*drop)(void *user, const char *cause);

    /* Each of these two may be NULL. */
    void (*replace_token)(void *user, const hash *token);
    bool (*cache_has_failed)(void *user);

    bool has_udp;
    bool applies_gain; /* after its queue, where it acts at once. The score then has no volumes or mutes in it */
} follower_driver;

/* A driver, with the first argument of its functions. */
typedef struct {
    const follower_driver *calls;
    void *user;
} driver_handle;
