/* The machine's time of day, and what vouches for it. */
#pragma once

/* 2025, in Unix seconds. A hardware clock with no battery starts before it. */
#define SYSTEM_TIME_OLDEST_S 1735689600.0

double system_time_unix_s(void);

/* With any sleeps. */
double system_time_since_boot_s(void);

/* Differs from one boot to the next. */
const char *system_time_boot_id(void);

/* "network" or "hardware"; NULL if nothing keeps the clock right. */
const char *system_time_source(void);
