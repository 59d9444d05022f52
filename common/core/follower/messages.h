/* What passes between a speaker and the server, as docs/protocol.md gives it. net/follower_json.h has the JSON. */
#pragma once

#include "core/clock/clock_sync.h"
#include "core/follower/settings.h"
#include "core/hash_text.h"
#include "core/music/playlist.h"
#include "core/music/score.h"

/* The playlist that goes on after a timeline. */
typedef struct {
    playlist list; /* with no items; it has these: */
    playlist_item items[PLAYLIST_MAX_ITEMS];
    uint8_t song_of[PLAYLIST_MAX_ITEMS]; /* each item's song among these, from 1; or 0: */
    hash song_ids[ROUTING_MAX_SONGS];
} state_playlist;

/* What a state says should sound. */
typedef struct {
    uint32_t epoch;
    score music;                         /* with no songs and no gains; the follower adds them from the rest */
    hash song_ids[TIMELINE_MAX_ENTRIES]; /* of the timeline's entries */
    hash coming_id;                      /* empty for none */
    double master_volume;                /* 0 if the session is muted */
    double ceiling, levels[SONG_MAX_LAYERS];
    speaker_settings settings;
    hash standby_ids[SCORE_MAX_STANDBY], scene_song_ids[OVERLAYS_MAX_SCENES];
    state_playlist rest;
} state_sound;

typedef struct {
    probe_rate probes;
    double report_ms;
    bool is_closed;
    hash new_token;       /* empty unless another speaker has this one's */
    hash manifest_id;     /* likewise, unless a manifest came with the state: */
    const char *manifest; /* its text */
    bool has_timeline;    /* if not, only the epoch of `sound` is set */
    state_sound sound;
} state_message;

/* Why the server will not have this speaker, or the speaker this server. */
typedef enum {
    REFUSAL_NONE,
    REFUSAL_STRANGER, /* it is not the server that the speaker stays with */
    REFUSAL_BAD,      /* one side could not read the other's message, or their versions differ */
    REFUSAL_NO_SEAT,  /* for now: the session is locked or full */
    REFUSAL_FINAL,    /* until the user asks again: it was removed or replaced, or there is no such session */
} refusal_kind;

/* What a driver knows of its sound card or its browser. */
typedef struct {
    bool is_working;       /* it plays, or has been let go on purpose */
    const char *path;      /* to the loudspeaker; may be NULL */
    double latency_ns;     /* from a new scene until it is heard */
    double uncertainty_ns; /* of when it plays a frame */
    int device;            /* above 0, and another number whenever its hidden delay may be another */
    bool has_microphone;
    int underruns, channels;
    int64_t frames;           /* of sound that it has taken */
    uint64_t oldest_revision; /* what only earlier revisions of the scene point to may be freed */
} output_status;

typedef struct {
    bool is_ready, is_unsure;
    output_status output;
    double lead_ms;
    const hash *fetched; /* the coming song, once it is all there; or NULL */
    bool has_clock;
    double best_offset_us, best_round_trip_us, offset_us, drift_ppm, uncertainty_us;
    bool has_shift;
    int64_t shift_frames;
} report_message;
