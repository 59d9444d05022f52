/* A device that the server knows: one with a seat, or one whose settings are worth keeping. */
#pragma once

#include "core/clock/clock_sync.h"
#include "core/race/table.h"
#include "net/wire.h"

enum { SPEAKER_ID_DIGITS = 12, SPEAKER_MAX_VERSION_BYTES = 23 };

/* What a speaker last said of itself. None of it is trusted to do more than show, or lengthen the look-ahead. */
typedef struct {
    bool ready;     /* its clock is good and it has what it should be playing */
    bool unsure;    /* its clock is not */
    double lead_ms; /* from the server sending a change until it could be heard */
    int underruns;
    double frames;                             /* that its sound card has taken */
    int channels;                              /* of the card; 0 if it does not say */
    uint64_t fetched_id;                       /* of the song that is coming, once it has it */
    bool has_clock;                            /* whether what follows is set */
    double best_offset_us, best_round_trip_us; /* of its latest burst */
    double offset_us, drift_ppm, uncertainty_us;
} speaker_report;

typedef struct {
    probe_rate probes;
    int report_ms;
} speaker_pace;

typedef struct speaker {
    hash identity; /* of its token, which is not kept */
    char name[SPEAKER_MAX_NAME_BYTES + 1];
    bool set_by_host; /* so its settings are kept, however many guests have left theirs */
    bool renamed;     /* by the host or the guest, which outranks the name in a hello */
    char own_name[SPEAKER_MAX_NAME_BYTES + 1], version[SPEAKER_MAX_VERSION_BYTES + 1]; /* from its hello */
    speaker_settings settings;

    struct session *session; /* NULL while it has no seat */
    int seat;
    struct origin *origin; /* the address that its seat counts toward */
    int listed;            /* its number among the speakers that the config lists, from 1; or 0 */
    seating seats;
    bool has_been_ready; /* since it was seated */

    struct speaker_socket *socket; /* NULL while it is not connected */
    double heard_s;                /* or, while it is away, when that was noticed */
    double frames_moved_s;
    bool away;
    bool twin; /* another device has come with the same token */
    bool is_phone;
    bool missed_line_up;    /* it was away when the race opened */
    screen_shape screen;    /* zero until it says */
    int64_t identify_frame; /* 0 for never */
    speaker_pace pace;
    int counted_ms; /* for look_ahead.c */
    bool has_shift; /* for carry.c */
    int64_t shift_frames;
    speaker_report report;
} speaker;

int speaker_count(void);

/* NULL if there is none. */
speaker *speaker_find(const hash *identity);

speaker *speaker_find_or_make(const hash *identity);

/* Frees a speaker that has no seat, unless it has settings to keep. */
void speaker_release(speaker *self);

/* Takes "name", "volume", "muted" and "trim_ms" from an object, and changes nothing if one is wrong. */
bool speaker_change(speaker *self, const json_t *changes, failure *why);

/* `visit` may not make or release speakers. */
void speaker_visit_all(void (*visit)(speaker *self, void *context), void *context);

void speaker_free_all(void);
