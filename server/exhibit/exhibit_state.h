/* What the exhibit keeps for each session. */
#pragma once

#include <time.h>

#include "exhibit/config.h"
#include "server/session/session.h"

typedef enum { TEST_CHIRP, TEST_SWEEP, TEST_MUSIC } test_signal;

typedef struct {
    speaker *holder;    /* NULL while it is missing */
    int wrong_protocol; /* that a speaker of its name was last refused for, or 0 */
} listed_place;

typedef struct exhibit {
    const config_session *setup; /* NULL unless the config names the session */
    listed_place *places;        /* one for each speaker that it lists */
    json_t *group_faders;        /* as groups_describe() gave them at the last change; may be NULL */

    bool closed;
    bool kept_open;   /* the host has pressed play out of hours, which holds until the hours next change */
    bool is_resting;  /* closed and silent, so speakers may let go of their sound cards */
    int stopped_on;   /* the date of the host's stop, as YYYYMMDD: a session with hours plays again the next day */
    int asked_minute; /* of the host's last play or stop, in local time since 1970 */
    frame_time opened_at, awake_until;
    struct {
        int found_in; /* the minute, as `asked_minute`; 0 once the hours have changed */
        bool exists;
        struct tm local;
    } next_change; /* of the hours, which can take a year of days to find */
    enum { ANNOUNCED_NOTHING, ANNOUNCED_START, ANNOUNCED_STOP } announced;

    struct {
        frame_time start, until; /* `until` is 0 for none; meanwhile all else is muted */
        hash identity;
        int output; /* from 1; 0 for all */
        test_signal signal;
    } test;
    uint64_t standby_digest;     /* of the cue banks and scenes' songs, when the library last changed */
    uint64_t floor_digest;       /* of the places on the floor plan that were held when speakers were last told */
    bool uses_built_in_cues;     /* so speakers keep them ready */
    struct triggered *triggered; /* NULL until there is any */
} exhibit;

static inline exhibit *exhibit_of(const struct session *session) { return *session_exhibit(session); }
