/* A session's fields, for this folder alone. */
#pragma once

#include "core/music/playlist.h"
#include "core/music/requests.h"
#include "net/address.h"
#include "server/session/services.h"

enum { LOOK_AHEAD_MAX_MS = LOOK_AHEAD_MAX_FRAMES * 1000 / SONG_RATE };

typedef enum {
    TRANSPORT_WAITING,    /* silent until it has a speaker and its song */
    TRANSPORT_STOPPED,    /* by the host */
    TRANSPORT_CLOSED,     /* out of hours */
    TRANSPORT_PLAYING,    /* or about to, or in a pause of its playlist */
    TRANSPORT_UNHEARD,    /* all its speakers have gone, but the timeline runs on in case they are only cut off */
    TRANSPORT_RECOVERING, /* the timeline is in an earlier epoch's time, until speakers bring the shift */
} transport_state;

/* Where the music is. */
typedef struct {
    timeline line; /* never empty */
    playlist list;
    uint32_t epoch, earlier_epoch; /* the second is for speakers that never heard of the first */
    frame_time earlier_shift;      /* from the one to the other */
    int home;                      /* the arrangement to go back to after a diversion, or -1 */
    bool song_is_chosen;           /* by the host, in a session with a playlist, which goes on after it */
    struct {
        frame_time frame;
        bool song_was_chosen;
    } committed; /* the playlist's latest item, so that it can be taken back */
} transport_position;

typedef struct {
    transport_state state;
    transport_position at;
    playlist_item *latest_items; /* the playlist with the newest versions of its songs */
    bool has_config_playlist;
    uint32_t fixed_seed; /* by the config; or 0 */
    struct {
        json_t *items; /* each with an `id`, a `song`'s key and its `title` */
        int last_id, revision, cross_fade;
    } queue;
    struct {
        song_place place;   /* with no song unless it is paused */
        frame_time repeats; /* that the playlist's item has left after this time through its song */
    } pause;
    json_t *awaited; /* what was saved of a song that the library does not have yet, or NULL */
    struct {
        const song *packed; /* which the speakers are fetching, or NULL */
        bool is_asked;      /* by the host, and not a new version of one in the playlist */
        frame_time since;
        hash late_key; /* of one that was asked for and that the library does not have yet, or empty */
    } coming;
    struct {
        frame_time saved_at; /* in the earlier epoch's time */
        frame_time since, first_return, deadline;
        transport_position given_up; /* until then, these speakers may still bring it back: */
        frame_time given_up_until;
        json_t *witnesses;
    } recovery;
} transport;

/* A session whose speakers have all gone is parked: it looks empty, but keeps their seats. */
typedef enum { SEATS_IN_USE, PARKED_CUT_OFF, PARKED_LEFT } seats_use;

struct session {
    char name[SESSION_MAX_NAME_BYTES + 1]; /* first, for searching */
    bool permanent, is_exhibit, is_room;
    uint64_t version;
    transport music;

    double volume, ceiling;
    bool muted;
    json_t *faders;         /* by a song's key and then a layer's name; none that is at rest */
    uint64_t faded_song_id; /* whose levels the speakers were last told */

    seat_mode mode;
    json_t *members;                   /* NULL unless it is locked; then only these identities may take a seat */
    speaker **seated;                  /* by seat, less one */
    speaker *players[SONG_MAX_LAYERS]; /* of the first seats' layers, likewise; NULL where none is needed */
    json_t *removed; /* identities that the host has removed, oldest first, until they ask to come back */
    int seat_count, present_count, silent_count, listed_count;
    int pinned_count;  /* of speakers, which have the last seats and count as silent, since they fill no hole */
    int told_sounding; /* the count that speakers last had */
    int counted_seats; /* in seats_in_use */
    seats_use use;
    frame_time parked_at, hold_until;
    int speakers_needing[LOOK_AHEAD_MAX_MS + 1]; /* notice of a change, by milliseconds */

    struct exhibit *exhibit;
    struct race *race;
    struct room *room;
};

extern session_services services;
extern uint32_t current_epoch;
extern int seats_in_use; /* in all sessions, as of each one's last report */

__attribute__((format(printf, 3, 4))) void session_notice(struct session *self, frame_time now, const char *format,
                                                          ...);
