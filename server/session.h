/* A group of speakers on one timeline, and what the host can ask of it. */
#pragma once

#include "core/music/playlist.h"
#include "core/music/requests.h"
#include "net/address.h"
#include "server/exhibit/opening.h"
#include "server/exhibit/room.h"
#include "server/look_ahead.h"
#include "server/mix.h"
#include "server/speaker.h"

enum {
    MAX_SESSIONS = 64,
    MAX_GUEST_SESSIONS = 16, /* so that guests cannot use up the host's */
};

typedef struct session {
    char name[SESSION_MAX_NAME_BYTES + 1];
    bool permanent; /* one that a speaker made by joining ends when its last seat is given up */
    bool stopped;   /* by the host, so that joining does not start it */
    seat_mode mode;
    mix faders;
    json_t *members; /* NULL unless it is locked; then only these identities may take a seat */

    timeline plan;
    uint64_t version;
    uint32_t plan_epoch; /* an earlier run's, until the song position has been taken back */
    double carry_began_s, carry_deadline_s;
    struct {
        uint32_t epoch; /* 0 unless a late speaker may still bring it back */
        timeline plan;
        playlist list; /* only its place */
        int library_revision;
    } given_up;
    int64_t saved_frame; /* when that run last saved it, in that run's time */

    speaker **seated; /* by seat, less one */
    int seat_count;
    look_ahead notice;

    struct race *race; /* NULL until it is first needed */

    const struct config_session *setup; /* NULL unless the config names it */
    struct listing *listings;           /* one for each speaker that it lists */
    playlist list;
    bool song_is_chosen;  /* by the host while it was stopped, so `play` begins with that one */
    const song *coming;   /* which the speakers are fetching, or NULL */
    bool coming_is_asked; /* by the host, and not a new version of one in the playlist */
    double coming_since_s;
    opening day;
    room_sounds sounds;
} session;

int session_count(void);
session *session_at(int index);

/* In any letter case. NULL if there is none. */
session *session_find(const char *name);

/* Silent, with the library's first song. NULL on failure. */
session *session_make(const char *name, bool permanent, failure *why);

/* It must have no seats. */
void session_free(session *self);

/* The first frame that every speaker can still change. */
int64_t session_earliest_frame(const session *self);

/* The entry that the timeline comes to, once all that is pending has happened. */
const timeline_entry *session_last_entry(const session *self);

/* Whether the timeline is in this run's server time. */
bool session_is_current(const session *self);

/* Tells the speakers, and saves. */
void session_changed(session *self);

/* Resets the layers' faders once another song has begun. */
void session_tick(session *self);

/* Locking keeps out all but those who have a seat now, so a phone that sleeps can still come back. */
void session_set_locked(session *self, bool locked);

/* Gives up on an earlier run's position: the session is silent, at the top of the arrangement that it had. */
void session_start_afresh(session *self);

/* Makes the timeline ready for a request_ function, and returns the `earliest_frame` for it. */
int64_t session_begin_request(session *self);

/* Takes the result of that function. */
bool session_finish_request(session *self, int64_t result, failure *why);

/* Whether it is playing, about to, or in a pause of its playlist. */
bool session_is_running(const session *self);

/* While there are seats, unless the host has stopped it or it is closed. An exhibit outlasts its speakers' absence. */
bool session_should_play(const session *self);

/* As request_play() and request_stop(), for a session that may have a playlist. A fade of 0 is the usual one. */
int64_t session_play(session *self, int64_t earliest_frame, int fade_frames);
int64_t session_stop(session *self, int64_t earliest_frame, int fade_frames);

/* As request_song(). It ends a playlist's pause. */
int64_t session_choose_song(session *self, const song_shape *shape, int64_t earliest_frame);

/* Plays or stops as it should. Call it when the first seat is taken or the last left. */
void session_follow_seats(session *self);
