/* A session with no server: what its speakers would be told as time goes by. Frames count from its first sound. */
#pragma once

#include "exhibit/config_score.h"

typedef struct {
    int64_t frame; /* when the host asks */
    int arrangement;
} asked_switch;

typedef struct {
    const config_session *setup;
    seat_mode mode;
    double volume;
    uint32_t seed;
    const asked_switch *switches; /* earliest first; only for a session with no playlist */
    int switch_count;
    switch_point point;
} session_plan;

typedef struct {
    const session_plan *plan;
    timeline line;
    playlist list;
    playlist_item items[PLAYLIST_MAX_ITEMS];
    int switches_made;

    /* As of the latest offline_session_advance(): */
    timeline forecast;
    song_set songs; /* of the forecast, in the order of their ids */
} offline_session;

/* With no playlist it plays the library's first song. The plan must outlast it. */
void offline_session_start(offline_session *self, const session_plan *plan);

/* Makes the forecast for the frames between these two, which are at most 1.5 s apart and never go back. */
bool offline_session_advance(offline_session *self, int64_t from_frame, int64_t to_frame, failure *why);
