/* Remembers where phones stood in the line-up when they lost their seats, so that one which returns finds the table
 * as it was, and one which had left the race stays out. */
#pragma once

#include "server/race/lineup.h"

/* Zero is empty. */
typedef struct {
    member_list screens, drivers, queue; /* the line-up's, with the absent still in their places */
    member_list left;                    /* by their own choice or the host's; the oldest makes way */
} absentees;

/* Call it before every lineup_tidy(), which drops the absent. */
void absentees_note(absentees *self, const lineup *next, const struct session *session);

/* Gives a phone back whatever it had. Returns false for one that has had no part in this race. */
bool absentees_take_back(const absentees *self, lineup *next, const hash *identity);
