/* What a session's race holds. */
#pragma once

#include "os/allowance.h"
#include "server/race/absentees.h"
#include "server/race/leaderboard.h"
#include "server/race/lineup.h"

enum { RACE_MAX_CONSOLES = 8 };

typedef struct {
    int laps; /* 0 for as many as make a good race */
    int difficulty;
    int cars;    /* the computer fills the field up to this */
    int seed;    /* 0 for a new track every heat */
    bool repeat; /* heats start by themselves, for an exhibit */
} race_settings;

typedef struct {
    char name[SPEAKER_MAX_NAME_BYTES + 1];
    int32_t heard_step, pressed_step;
    int32_t driven_steps; /* with the thumb down, or lifted only to brake */
    int points;           /* that this heat earned */
} race_lane;

typedef struct race {
    struct session *session;
    race_settings settings;
    leaderboard board;
    bool is_attracting; /* an exhibit has opened it */

    lineup next;    /* may change at any time, and counts from the next heat; in the lobby, at once */
    lineup current; /* of the heat. Its `placed` are those that are connected */
    lineup told;    /* `next` when it was last published, so that those who have left hear of it */
    absentees absent;
    member_list ready; /* those who have asked for a rematch on this podium */
    int fresh_seed;

    heat_setup setup;
    track road;
    heat_snapshot snapshot;
    race_lane lanes[RACE_MAX_CARS];
    int32_t par_ms;

    frame_time starts_at;   /* 0 for never */
    bool is_lining_up;      /* it was started while off, and phones are loading the game */
    bool changed;           /* it is published on the next tick, so a flood of changes is one message */
    allowance new_tracks;   /* that guests have caused in the lobby */
    frame_time snapshot_at; /* when one last went out */

    hash tickets[RACE_MAX_CONSOLES]; /* each lets one console in; the oldest makes way */
    int newest_ticket;
} race;
