/* Joins the parts: who hears of what, and in which order they tick. It opens no socket. */
#pragma once

#include "server/exhibit/wall_time.h"
#include "server/session/session.h"

/* The library comes first. `config_path` and `listen` may be NULL; `listen` must outlast the server. */
bool wiring_open_config(const char *config_path, const char *state_folder, const char *listen, failure *why);

/* Restores the sessions, and makes the rest. The loop must be open. `read_calendar` tells the time of day. */
bool wiring_start(const char *state_folder, uint32_t epoch, calendar (*read_calendar)(void), frame_time now,
                  failure *why);

/* Several times a second. */
void wiring_tick(frame_time now);

/* The machine has slept, so its clock has a new epoch. */
void wiring_wake(uint32_t epoch, frame_time now);

/* After the loop has closed. Saves what is unsaved. */
void wiring_stop(frame_time now);
