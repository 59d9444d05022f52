/* The time of day, and whether to believe it. It serves only the opening hours; the music never goes by it. */
#pragma once

#include <time.h>

#include "server/exhibit/config.h"

/* Before any other thread starts. */
void wall_time_init(void);

/* `zone` NULL is the machine's. */
void wall_time_configure(const char *zone, clock_trust trust);

/* Fills in the best guess, and returns whether it is known to be right. */
bool wall_time_local(struct tm *local);

/* The host's word. The machine's own clock is left alone, which needs no privilege. */
void wall_time_set(double unix_s);

json_t *wall_time_describe(void);

/* NULL unless the host has set it, which wall_time_restore() takes too. */
json_t *wall_time_save(void);
void wall_time_restore(json_t *saved);
