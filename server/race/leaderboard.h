/* The people who have raced in a session, best first. */
#pragma once

#include "net/wire.h"

enum { LEADERBOARD_MAX_ENTRIES = 100 };

typedef struct {
    hash identity;
    char name[SPEAKER_MAX_NAME_BYTES + 1];
    int races, wins, points;
    int best_pace; /* a track's par over the best lap on it, in thousandths; 0 for none */
} leaderboard_entry;

/* Zero is empty. */
typedef struct {
    int count;
    leaderboard_entry entries[LEADERBOARD_MAX_ENTRIES];
} leaderboard;

/* One for taking part, one for each car beaten, and two more for beating them all. */
int leaderboard_points(int position, int cars);

/* Adds to that person's entry. When it is full, a newcomer takes the last one's place. */
void leaderboard_add(leaderboard *self, const leaderboard_entry *result);

/* Returns whether an entry has changed. */
bool leaderboard_rename(leaderboard *self, const hash *identity, const char *name);

/* For showing: a list of at most `limit`. */
json_t *leaderboard_describe(const leaderboard *self, int limit);

json_t *leaderboard_save(const leaderboard *self);
bool leaderboard_restore(leaderboard *self, const json_t *saved, failure *why);
