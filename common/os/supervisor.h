/* Tells systemd how the program is. With no such supervisor, nothing happens. */
#pragma once

#include <stdint.h>

/* Returns the time within which supervisor_tell_alive() must be called, again and again; or 0. */
uint64_t supervisor_tell_ready_us(void);

void supervisor_tell_alive(void);
