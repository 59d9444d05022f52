/* All that sessions know of the world: one callback for what happens in them, and questions about songs. Nothing in
 * this folder reads a clock or touches a socket or a disk. */
#pragma once

#include "server/session/speaker.h"

struct session;

typedef enum {
    SESSION_MADE,
    SESSION_CHANGED,   /* every speaker's state is new, and it must be saved */
    SESSION_ADVANCED,  /* likewise, but a restart needs no record of it */
    SESSION_SEATS,     /* speakers have come or gone */
    SESSION_TRIGGERED, /* a cue, scene or move is to be saved, but so many may come that it can wait */
    SESSION_SET,       /* the host has set something that speakers need not all be told */
    SESSION_NOTICE,    /* `text` is worth a line in the log */
    SESSION_ENDED,     /* it has no seats, and is about to be freed */
    SPEAKER_STATE,     /* one speaker's state is new */
    SPEAKER_JOINED,
    SPEAKER_READY,
    SPEAKER_CHANGED, /* its name, settings or seat */
    SPEAKER_AWAY,
    SPEAKER_LEFT, /* it is giving up its seat, or its session is being parked */
} session_event_kind;

typedef struct {
    session_event_kind kind;
    struct session *session;
    speaker *speaker; /* NULL for the SESSION_ kinds */
    const char *text;
    frame_time now;
} session_event;

/* A song's key stays the same through its versions, unlike its id. Each finder returns NULL if there is no such song.
 */
typedef struct {
    void (*listener)(const session_event *event);
    const song *(*find_song)(const hash *id);
    const song *(*find_latest_version)(const hash *key);
    const song *(*find_first_song)(void); /* which a new session plays */
    const hash *(*key_of)(const song *packed);
    bool (*may_come)(const hash *key); /* whether a missing song may only be late */
    int (*most_layers)(void);          /* of any song */
    int (*sending_ms)(int speakers);   /* a generous time for telling this many */
} session_services;

/* Tells the listener. A policy calls it too, for its own part of what speakers are told or of what is saved. */
void session_report(struct session *self, session_event_kind kind, speaker *about, frame_time now);
