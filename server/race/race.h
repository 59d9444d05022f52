/* A session's races, from the lobby to the podium. See docs/races.md. */
#pragma once

#include "server/allowance.h"
#include "server/race/leaderboard.h"
#include "server/race/lineup.h"
#include "server/race/music.h"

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
    bool wants_rematch;
    int points; /* that this heat earned */
} race_lane;

typedef struct race {
    session *group;
    race_settings settings;
    leaderboard board;
    music_bookmark music_before;

    lineup next;    /* may change at any time, and counts from the next heat; in the lobby, at once */
    lineup current; /* of the heat. Its `placed` are those that are connected */
    lineup told;    /* `next` when news last went out, so that those who have left hear of it */
    int fresh_seed;

    heat_setup setup;
    track road;
    heat_snapshot snapshot;
    race_lane lanes[RACE_MAX_CARS];
    int32_t par_ms;

    double starts_by_itself_s; /* 0 for never */
    bool changed;              /* news goes out on the next tick, so a flood of changes is one message */
    allowance new_tracks;      /* that guests have caused in the lobby */
    int64_t snapshot_frame;    /* when one last went out */

    struct speaker_socket *consoles[RACE_MAX_CONSOLES];
    struct speaker_socket *keyboard; /* the console whose players drive */
    hash tickets[RACE_MAX_CONSOLES]; /* each lets one console in; the oldest makes way */
    int newest_ticket;
} race;

void race_init(void);

/* Made when it is first needed. */
race *race_of(session *group);
void race_free(session *group);

/* NULL unless the session has a race that is not off. */
race *race_if_open(const session *group);

/* Goes to the lobby, from any phase. The session's first phones are lined up if the race was off. */
void race_open(race *self);

/* No heat may be under way. If the race was off, phones first get a moment to line up. */
void race_start(race *self);

/* The next heat waits for the host, or for a short while if heats repeat. */
void race_wait_for_start(race *self);

void race_close(race *self);

/* Brings the lobby up to date with `next` and the settings, and sends the news now. */
void race_publish(race *self);

/* A speaker has connected. */
void race_welcome(speaker *newcomer, bool kept_seat);

void race_want_rematch(race *self, const hash *driver);
