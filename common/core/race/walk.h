/* Finds the way that the road takes through one screen's cells: the best of many random walks. */
#pragma once

#include <stdbool.h>

#include "core/dice.h"

enum { WALK_MAX_CELLS = 36 }; /* in all of a screen's strands */

typedef enum {
    WALK_LOOP,   /* the only screen: one closed strand */
    WALK_RETURN, /* an end of the table: in from the left at one row, and out to the left at the other */
    WALK_ACROSS, /* between two screens: two strands, in from the left and out to the right */
} walk_kind;

typedef struct {
    walk_kind kind;
    int columns, rows;
    int first_shared_row, last_shared_row; /* where it may leave to the right */
    int entry_rows[2];                     /* different; a loop uses the first */
} walk_task;

typedef struct {
    int column, row;
    bool crossed; /* another stretch of road passes through at a right angle */
    bool bridge;  /* and this one is on top */
} walk_cell;

typedef struct {
    int count;
    int second; /* where the second strand begins; `count` if there is none */
    walk_cell cells[WALK_MAX_CELLS];
} walk;

walk walk_find(const walk_task *task, dice *luck);
