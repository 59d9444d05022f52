/* A device that the server knows: one with a seat, or one whose settings are worth keeping. */
#pragma once

#include <sys/queue.h>

#include "core/clock/clock_sync.h"
#include "core/race/table.h"
#include "net/address.h"
#include "net/wire.h"

/* Server time, or a length of it, in frames at SONG_RATE. */
typedef int64_t frame_time;
#define SECONDS(count) ((frame_time)((count) * (double)SONG_RATE))

enum { SPEAKER_MAX_VERSION_BYTES = 23, SPEAKER_MAX_PATH_BYTES = 31 };

typedef struct {
    hash identity; /* of its token, which is not kept */
    char name[SPEAKER_MAX_NAME_BYTES + 1], version[SPEAKER_MAX_VERSION_BYTES + 1];
    bool is_phone;
    bool is_automatic;      /* a reconnection that no person asked for */
    bool must_exist;        /* its session, which it would otherwise make */
    uint32_t playing_epoch; /* 0 if it has only just started */
} speaker_hello;

/* What a speaker last said of itself. None of it is trusted to do more than show, or lengthen the look-ahead. */
typedef struct {
    bool ready;      /* its clock is good and it has what it should be playing */
    bool unsure;     /* its clock is not */
    bool is_stopped; /* its output is not running */
    bool has_clock;  /* whether the figures in microseconds are set */
    bool has_shift;
    double lead_ms;   /* from the server sending a change until it could be heard */
    double output_us; /* the part of its uncertainty that is its sound card's */
    int underruns;
    int channels;                          /* of the card; 0 if it does not say */
    double frames;                         /* that its sound card has taken */
    char path[SPEAKER_MAX_PATH_BYTES + 1]; /* that it plays through */
    int device;                            /* another number whenever its hidden delay may be another; or 0 */
    bool has_microphone;
    uint64_t fetched_id;                       /* of the song that is coming, once it has it */
    frame_time shift;                          /* from the epoch that it still plays in to this one */
    double best_offset_us, best_round_trip_us; /* of its latest burst */
    double offset_us, drift_ppm, uncertainty_us;
} speaker_report;

typedef struct {
    probe_rate probes;
    int report_ms;
} speaker_pace;

/* What a guest takes from session to session. */
typedef struct {
    char name[SPEAKER_MAX_NAME_BYTES + 1];
    bool renamed;
    speaker_settings settings;
} speaker_choices;

/* Other folders read these fields, but write only the last group. */
typedef struct speaker {
    hash identity;
    char name[SPEAKER_MAX_NAME_BYTES + 1];
    char own_name[SPEAKER_MAX_NAME_BYTES + 1], version[SPEAKER_MAX_VERSION_BYTES + 1]; /* from its hello */
    bool is_phone;
    bool renamed;           /* by the host or the guest, which outranks the name in a hello */
    bool set_by_host;       /* so it is never forgotten */
    bool has_room_settings; /* so `name`, `renamed` and `settings` include what a room's host has set */
    speaker_settings settings;
    speaker_choices own;                       /* and then this has them without that */
    char muted_in[SESSION_MAX_NAME_BYTES + 1]; /* the session whose host muted it, which no other has to undo */
    int seen_day;                              /* since 1970; 0 if that is not known */
    int change_slot;                           /* for guests.c, as is: */
    TAILQ_ENTRY(speaker) by_age;

    struct session *session; /* NULL while it has no seat */
    int seat;
    int listed; /* its number among the speakers that the config lists, from 1; or 0 */
    seating seats;
    bool is_pinned;                   /* to its own layers, in a session that deals them by seat */
    bool has_been_ready;              /* since it was seated */
    bool away, hung_up;               /* the second, unless it merely went quiet */
    bool is_held;                     /* it went away in an outage, so its seat is kept beyond the grace period */
    frame_time heard_at;              /* or, while it is away, when that was noticed */
    bool is_silent;                   /* for long enough that its layers may go to another */
    int relapses;                     /* into silence, of late */
    frame_time sounded_at, steady_at; /* the last that it did; when it may have its own layers back */
    frame_time greeted_at, frames_moved_at;
    frame_time identify_at; /* 0 for never */
    uint32_t witness_epoch; /* the epoch that it may bring a shift from, or 0 */
    int notice_ms;          /* that it needs of a change */
    double early_ms;        /* that it plays by its measured delay, if the others are to wait for that */
    speaker_report report;

    struct speaker_socket *socket; /* NULL while it is not connected */
    struct origin *origin;         /* the address that its seat counts toward */
    speaker_pace pace;
    bool twin;           /* another device that is still here has come with the same token or listed name */
    uint64_t twin_group; /* the same for all of those; 0 for none */
    bool missed_line_up; /* it was away when the race opened */
    screen_shape screen; /* zero until it says */
} speaker;

static inline bool speaker_is_turned_off(const speaker *self) {
    return self->settings.muted || self->settings.volume <= 0;
}

/* Whether what it plays can be heard, for all that the server knows. */
static inline bool speaker_is_sounding(const speaker *self) {
    return !self->away && !self->report.is_stopped && !speaker_is_turned_off(self);
}

/* The time in which it sends this many reports. */
static inline frame_time speaker_time_of_reports(const speaker *self, double count) {
    const int report_ms = self->pace.report_ms > REPORT_INTERVAL_MS ? self->pace.report_ms : REPORT_INTERVAL_MS;
    return SECONDS(count * report_ms / 1000);
}
