/* A row of screens, side by side with their middles level, and the grid of cells that a track is laid on.
 * Lengths are in track units, which are the same size on every screen. x runs right from the first screen's left
 * edge, and y down from the line through their middles. */
#pragma once

enum {
    TABLE_MAX_SCREENS = 12,
    TABLE_MIN_PIXELS = 120,
    TABLE_MAX_PIXELS = 8000,
    TABLE_CELL = 120, /* the least width and height of a cell */
    TABLE_MAX_COLUMNS = 10,
    TABLE_MAX_ROWS = 8,
};

/* In CSS pixels, which are close to one size on all phones. */
typedef struct {
    int width, height;
} screen_shape;

typedef struct {
    int left, width, height;
    int columns, rows, column_width;
} table_screen;

typedef struct {
    int count; /* at least 1 */
    table_screen screens[TABLE_MAX_SCREENS];
    int width, height;
    int row_height;
    int shared_rows; /* the middle ones, which every screen has */
} table;

/* With no screens, the table is one wide screen that nobody holds. */
void table_lay(table *self, const screen_shape *shapes, int count);

/* The middle of a cell. */
int table_cell_x(const table *self, int screen, int column);
int table_cell_y(const table *self, int screen, int row);
