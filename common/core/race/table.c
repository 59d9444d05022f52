#include "core/race/table.h"

#include "core/race/whole.h"

enum {
    MAX_CELL_PIXELS = 170, /* a large screen gets more track, not larger cars */
    SIDE_MARGIN = 8,
    HEADING_ROOM = 96, /* above and below together, for positions and lap times */
    MAX_CELL = TABLE_CELL * 3 / 2,
    MAX_SIDE = 2000, /* keeps the longest race within 31 bits of ticks */
};

/* Three cells fit each way on every screen. */
static int cell_pixels(const screen_shape *shapes, int count) {
    int pixels = MAX_CELL_PIXELS;
    for (int i = 0; i < count; i++) {
        pixels = least(pixels, shapes[i].width * TABLE_CELL / (3 * TABLE_CELL + 2 * SIDE_MARGIN));
        pixels = least(pixels, shapes[i].height * TABLE_CELL / (3 * TABLE_CELL + HEADING_ROOM));
    }
    return pixels;
}

void table_lay(table *self, const screen_shape *shapes, int count) {
    static const screen_shape UNHELD = {1600, 900};
    if (!count) shapes = &UNHELD;
    *self = (table){.count = most(count, 1)};
    const int pixels = cell_pixels(shapes, self->count);
    int least_room = TABLE_MAX_ROWS * MAX_CELL;
    for (int i = 0; i < self->count; i++) {
        table_screen *screen = &self->screens[i];
        screen->left = self->width;
        screen->width = least(shapes[i].width * TABLE_CELL / pixels, MAX_SIDE);
        screen->height = least(shapes[i].height * TABLE_CELL / pixels, MAX_SIDE);
        screen->columns = least((screen->width - 2 * SIDE_MARGIN) / TABLE_CELL, TABLE_MAX_COLUMNS);
        screen->column_width = least((screen->width - 2 * SIDE_MARGIN) / screen->columns, MAX_CELL);
        self->width += screen->width;
        self->height = most(self->height, screen->height);
        least_room = least(least_room, screen->height - HEADING_ROOM);
    }
    self->shared_rows = least(least_room / TABLE_CELL, TABLE_MAX_ROWS);
    self->row_height = least_room / self->shared_rows;
    for (int i = 0; i < self->count; i++) {
        const int rows = least((self->screens[i].height - HEADING_ROOM) / self->row_height, TABLE_MAX_ROWS);
        self->screens[i].rows = rows - (rows - self->shared_rows) % 2;
    }
}

int table_cell_x(const table *self, int screen, int column) {
    const table_screen *on = &self->screens[screen];
    return on->left + (on->width - (on->columns - 1) * on->column_width) / 2 + column * on->column_width;
}

int table_cell_y(const table *self, int screen, int row) {
    return (2 * row + 1 - self->screens[screen].rows) * self->row_height / 2;
}
