#include "core/race/walk.h"

#include <stdlib.h>

#include "core/race/table.h"
#include "core/race/whole.h"

enum { EAST, SOUTH, WEST, NORTH, HEADINGS, TRIES_A_CELL = 14 };
static const int COLUMN_STEP[] = {1, 0, -1, 0}, ROW_STEP[] = {0, 1, 0, -1};

/* What one screen is in the mood for, so that a table has fast screens and twisting ones. */
typedef struct {
    int bend_cost, crossing_worth;
} taste;

typedef struct {
    const walk_task *task;
    walk found;
    struct {
        bool used;
        bool open[2]; /* to a crossing, by the parity of its heading */
        int index;
    } grid[TABLE_MAX_COLUMNS][TABLE_MAX_ROWS];
    int bends, wiggles, crossings, straights, chicanes;
} attempt;

static bool can_enter(const attempt *self, int column, int row, int heading) {
    if (column < 0 || column >= self->task->columns || row < 0 || row >= self->task->rows) return false;
    return !self->grid[column][row].used || self->grid[column][row].open[heading % 2];
}

static bool is_way_out(const walk_task *task, int column, int row, int heading) {
    if (task->kind == WALK_LOOP) return heading == EAST && column == 0 && row == task->entry_rows[0];
    if (task->kind == WALK_RETURN) return heading == WEST && column == 0 && row == task->entry_rows[1];
    return heading == EAST && column == task->columns - 1 && row >= task->first_shared_row &&
           row <= task->last_shared_row;
}

static int distance_out(const walk_task *task, int column, int row) {
    if (task->kind == WALK_ACROSS) return task->columns - column;
    return column + abs(row - task->entry_rows[task->kind == WALK_RETURN]);
}

/* -1 at a dead end. */
static int choose_heading(const attempt *self, walk_cell at, int heading, bool homeward, dice *luck) {
    int weights[HEADINGS] = {0}, total = 0;
    for (int next = 0; next < HEADINGS; next++) {
        const int column = at.column + COLUMN_STEP[next], row = at.row + ROW_STEP[next];
        if (next == (heading + 2) % HEADINGS || (at.crossed && next != heading)) continue;
        if (is_way_out(self->task, at.column, at.row, next))
            weights[next] = homeward ? 40 : 2;
        else if (can_enter(self, column, row, next))
            weights[next] = next == heading ? 5 : 2;
        if (homeward && distance_out(self->task, column, row) < distance_out(self->task, at.column, at.row))
            weights[next] *= 6;
        total += weights[next];
    }
    if (!total) return -1;
    int next = 0;
    for (int left = dice_below(luck, total); left >= weights[next]; next++) left -= weights[next];
    return next;
}

static walk_cell enter(attempt *self, int column, int row) {
    const bool crossed = self->grid[column][row].used;
    if (crossed) self->found.cells[self->grid[column][row].index].crossed = true;
    self->crossings += crossed;
    self->grid[column][row].used = true;
    self->grid[column][row].index = self->found.count;
    return self->found.cells[self->found.count++] = (walk_cell){column, row, crossed, crossed};
}

static bool add_strand(attempt *self, int column, int row, int roaming_cells, dice *luck) {
    int heading = EAST, heading_of_run = EAST, run = 1, bends_in_a_row = 0;
    for (int length = 0; self->found.count < WALK_MAX_CELLS && can_enter(self, column, row, heading); length++) {
        const walk_cell at = enter(self, column, row);
        const int next = choose_heading(self, at, heading, length >= roaming_cells, luck);
        if (next < 0) return false;
        const bool bends = next != heading;
        self->grid[column][row].open[heading % 2] = false;
        self->grid[column][row].open[(heading + 1) % 2] = !bends && !at.crossed;
        self->chicanes += !bends && bends_in_a_row == 2 && heading == heading_of_run;
        if (!bends) heading_of_run = heading;
        run = bends ? 0 : run + 1;
        bends_in_a_row = bends ? bends_in_a_row + 1 : 0;
        self->bends += bends;
        self->wiggles += bends_in_a_row > 2;
        self->straights += run == 3;
        if (is_way_out(self->task, column, row, next)) return true;
        heading = next;
        column += COLUMN_STEP[heading];
        row += ROW_STEP[heading];
    }
    return false;
}

/* A good walk reaches every side of its screen, has straights to rest on, and is no mere wiggle. */
static int judge(const attempt *self, taste mood) {
    unsigned columns = 0, rows = 0;
    for (const walk_cell *cell = self->found.cells; cell < self->found.cells + self->found.count; cell++) {
        columns |= 1U << cell->column;
        rows |= 1U << cell->row;
    }
    return 10 * self->found.count + 25 * (__builtin_popcount(columns) + __builtin_popcount(rows)) +
           8 * self->straights + 22 * least(self->chicanes, 2) + mood.crossing_worth * least(self->crossings, 1) -
           40 * most(self->crossings - 1, 0) - mood.bend_cost * self->bends - 22 * self->wiggles;
}

static void add_line(walk *plain, int column, int row, int heading, int count) {
    for (int i = 0; i < count; i++)
        plain->cells[plain->count++] =
            (walk_cell){.column = column + i * COLUMN_STEP[heading], .row = row + i * ROW_STEP[heading]};
}

/* Always possible, for when every try comes to a dead end. */
static walk plain_walk(const walk_task *task) {
    walk plain = {0};
    const int in = task->entry_rows[0], out = task->entry_rows[1], last = task->columns - 1;
    const int first = task->kind == WALK_LOOP, toward = out > in ? SOUTH : NORTH;
    if (task->kind == WALK_ACROSS) {
        add_line(&plain, 0, in, EAST, task->columns);
        plain.second = plain.count;
        add_line(&plain, 0, out, EAST, task->columns);
        return plain;
    }
    add_line(&plain, first, in, EAST, last - first);
    add_line(&plain, last, in, toward, abs(out - in));
    add_line(&plain, last, out, WEST, last);
    add_line(&plain, 0, out, (toward + 2) % HEADINGS, task->kind == WALK_LOOP ? abs(out - in) + 1 : 1);
    plain.second = plain.count;
    return plain;
}

walk walk_find(const walk_task *task, dice *luck) {
    taste mood;
    mood.bend_cost = (task->kind == WALK_ACROSS ? 6 : 1) + dice_below(luck, task->kind == WALK_ACROSS ? 18 : 9);
    mood.crossing_worth = dice_below(luck, 90) - 60;
    const int room = least(task->columns * task->rows, WALK_MAX_CELLS - 6) / (task->kind == WALK_ACROSS ? 2 : 1);
    walk best = plain_walk(task);
    int best_score = 0;
    for (int i = 0; i < TRIES_A_CELL * task->columns * task->rows; i++) {
        attempt trial = {.task = task};
        if (!add_strand(&trial, task->kind == WALK_LOOP, task->entry_rows[0], dice_below(luck, room), luck)) continue;
        trial.found.second = trial.found.count;
        if (task->kind == WALK_ACROSS && !add_strand(&trial, 0, task->entry_rows[1], dice_below(luck, room), luck))
            continue;
        const int score = judge(&trial, mood);
        if (score <= best_score) continue;
        best_score = score;
        best = trial.found;
    }
    return best;
}
