#include "core/race/route.h"

#include <math.h>
#include <stdlib.h>

#include "core/race/whole.h"

static int sign(int value) { return (value > 0) - (value < 0); }

const route_point *route_at(const route *self, int index) { return &self->points[(index + self->count) % self->count]; }

int route_heading(const route *self, int index) {
    static const int BY_SIGNS[3][3] = {{5, 6, 7}, {4, 0, 0}, {3, 2, 1}};
    const route_point *from = route_at(self, index), *to = route_at(self, index + 1);
    return BY_SIGNS[sign(to->y - from->y) + 1][sign(to->x - from->x) + 1];
}

int route_turn(const route *self, int index) {
    return (route_heading(self, index) - route_heading(self, index - 1) + 12) % 8 - 4;
}

double route_leg_length(const route *self, int index) {
    const route_point *from = route_at(self, index), *to = route_at(self, index + 1);
    const double across = to->x - from->x, down = to->y - from->y;
    return sqrt(across * across + down * down);
}

double route_room(const route *self, int index, int neighbour) {
    const double length = route_leg_length(self, least(index, neighbour));
    const route_kind kind = route_at(self, neighbour)->kind;
    return kind == ROUTE_CORNER ? length / 2 : kind == ROUTE_JOIN ? length : length - TABLE_CELL / 2.0;
}

/* Adds cells from `first` to `last`, in either direction. Returns the y at which they end. */
static int add_cells(route *self, const table *screens, int screen, const walk *way, int first, int last) {
    for (int i = first, step = last < first ? -1 : 1; i != last + step; i += step) {
        const walk_cell *cell = &way->cells[i];
        self->points[self->count++] =
            (route_point){table_cell_x(screens, screen, cell->column), table_cell_y(screens, screen, cell->row),
                          cell->bridge    ? ROUTE_BRIDGE
                          : cell->crossed ? ROUTE_UNDERPASS
                                          : ROUTE_CORNER};
    }
    return self->points[self->count - 1].y;
}

static void add_join(route *self, const table *screens, int right_screen, int y) {
    self->points[self->count++] = (route_point){screens->screens[right_screen].left, y, ROUTE_JOIN};
}

static void find_walks(walk *ways, const table *screens, dice *luck) {
    const int shared = screens->shared_rows;
    int rows[2] = {dice_below(luck, shared)};
    rows[1] = (rows[0] + 1 + dice_below(luck, shared - 1)) % shared;
    for (int i = 0; i < screens->count; i++) {
        const table_screen *screen = &screens->screens[i];
        const int top = (screen->rows - shared) / 2;
        const bool is_end = i == 0 || i == screens->count - 1;
        const walk_kind kind = screens->count == 1 ? WALK_LOOP : is_end ? WALK_RETURN : WALK_ACROSS;
        /* The first screen is an end in a mirror, and is left by the row that the others are entered by. */
        const walk_task task = {kind, screen->columns,  screen->rows,
                                top,  top + shared - 1, {top + rows[i == 0], top + rows[i != 0]}};
        walk *way = &ways[i];
        *way = walk_find(&task, luck);
        for (int cell = 0; i == 0 && cell < way->count; cell++)
            way->cells[cell].column = screen->columns - 1 - way->cells[cell].column;
        if (is_end) continue;
        rows[0] = way->cells[way->second - 1].row - top;
        rows[1] = way->cells[way->count - 1].row - top;
    }
}

static void drop_straight_points(route *self) {
    bool keep[ROUTE_MAX_POINTS];
    for (int i = 0; i < self->count; i++) keep[i] = self->points[i].kind != ROUTE_CORNER || route_turn(self, i);
    int kept = 0;
    for (int i = 0; i < self->count; i++)
        if (keep[i]) self->points[kept++] = self->points[i];
    self->count = kept;
}

/* A sidestep of one cell with room on both sides becomes a slanting chicane, which is quicker. */
static void slant_sidesteps(route *self) {
    for (int i = 0; i < self->count; i++) {
        const int turn = route_turn(self, i), aside = (int)route_leg_length(self, i);
        if (abs(turn) != 2 || route_turn(self, i + 1) != -turn || aside >= 2 * TABLE_CELL) continue;
        const double needed = (aside + TABLE_CELL) / 2.0;
        const double before = route_room(self, i, i - 1), after = route_room(self, i + 1, i + 2);
        if (before < needed - TABLE_CELL / 8.0 || after < needed - TABLE_CELL / 8.0) continue;
        route_point *first = &self->points[i], *second = &self->points[(i + 1) % self->count];
        const int across = sign(first->x - route_at(self, i - 1)->x), down = sign(first->y - route_at(self, i - 1)->y);
        first->x -= across * (aside / 2);
        first->y -= down * (aside / 2);
        second->x += across * (aside - aside / 2);
        second->y += down * (aside - aside / 2);
    }
}

void route_find(route *self, const table *screens, uint32_t seed) {
    walk ways[TABLE_MAX_SCREENS] = {0};
    dice luck = {.seed = seed};
    find_walks(ways, screens, &luck);
    self->count = 0;
    const int last = screens->count - 1;
    for (int i = 0; i <= last; i++) {
        const int y = add_cells(self, screens, i, &ways[i], 0, ways[i].second - 1);
        if (last) add_join(self, screens, least(i + 1, last), y);
    }
    for (int i = last - 1; i > 0; i--)
        add_join(self, screens, i, add_cells(self, screens, i, &ways[i], ways[i].count - 1, ways[i].second));
    drop_straight_points(self);
    slant_sidesteps(self);
}
