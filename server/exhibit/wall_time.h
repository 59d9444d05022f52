/* The time of day, and whether to believe it. It serves only the opening hours; the music never goes by it. */
#pragma once

#include <time.h>

#include "exhibit/config.h"

/* Before any other thread starts. */
void wall_time_init(void);

/* `zone` NULL is the machine's. */
void wall_time_configure(const char *zone, clock_trust trust);

/* The best guess, and whether it is known to be right. */
typedef struct {
    struct tm local;
    int day; /* since 1970; 0 if the clock is plainly unset */
    bool is_known;
    time_t unix_s;
} calendar;

calendar wall_time_read(void);

/* The host's word. The machine's own clock is left alone, which needs no privilege. */
void wall_time_set(double unix_s);

json_t *wall_time_describe(void);

/* NULL unless the host has set it, which wall_time_restore() takes too. */
json_t *wall_time_save(void);
void wall_time_restore(json_t *saved);
