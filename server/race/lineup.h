/* Who takes part in a race, and how. Speakers are named by identity, so one that has gone is merely not found. */
#pragma once

#include "core/race/heat.h"
#include "server/session/roster.h"
#include "server/session/session.h"

enum { LINEUP_MAX_QUEUE = 32, LINEUP_MAX_PLAYERS = 4 };

typedef struct {
    int count;
    hash members[LINEUP_MAX_QUEUE];
} member_list;

typedef struct {
    member_list screens; /* from the left */
    member_list drivers; /* by lane */
    member_list queue;   /* for a lane */
    member_list placed;
    heat_place places[HEAT_MAX_PLACED];
} lineup;

/* The index of a member, or -1. */
int member_list_find(const member_list *list, const hash *identity);

/* Does nothing for one who is in it. False if it has `limit` members already. */
bool member_list_add(member_list *list, const hash *identity, int limit);
void member_list_remove(member_list *list, const hash *identity);

/* Moves a member to an index, and the others make room. */
void member_list_move(member_list *list, const hash *identity, int index);

/* A player on the console's keyboard stands in the line-up under a name that no speaker can have. From 1. */
int lineup_player_number(const hash *identity); /* 0 for a speaker */

/* The keyboard's players get lanes, if need be those of the last phones, who go to the head of the queue. */
void lineup_set_players(lineup *self, int count);
int lineup_count_players(const lineup *self);

bool lineup_has(const lineup *self, const hash *identity);

/* For a driver whose lane another has taken. */
void lineup_queue_first(lineup *self, const hash *identity);

/* Joins the queue, unless it has a lane. False if the queue is full. */
bool lineup_ask_for_lane(lineup *self, const hash *identity);

/* Gives up a lane, or a place in the queue. */
void lineup_stand_down(lineup *self, const hash *identity);

/* NULL takes the place away. False if there is no room for another. */
bool lineup_place(lineup *self, const hash *identity, const heat_place *place);

/* Drops phones that have lost their seats, and gives free lanes to the queue. Returns whether anything changed. */
bool lineup_tidy(lineup *self, const struct session *session);

/* One from the queue takes this lane, and its driver goes to the back. */
void lineup_rotate(lineup *self, int lane, int queue_index);
