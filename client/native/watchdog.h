/* A thread that starts the program again, in the same process, when the loop or a call to the sound card hangs. */
#pragma once

#include <stdbool.h>

/* Before the command line is parsed, which rearranges it. */
void watchdog_keep_command(int argc, char **argv);

/* Returns whether this run is such a restart. */
bool watchdog_start(void);

typedef enum { WATCH_LOOP, WATCH_CARD_OPENING, WATCH_CARD_CLOSING, WATCH_COUNT } watchdog_watch;

/* Starts a watch's time, or starts it anew. It runs until it is cleared. Any thread. */
void watchdog_set(watchdog_watch watch);
void watchdog_clear(watchdog_watch watch);

/* A text that outlasts restarts, and is "" at first. One thread. */
const char *watchdog_note(void);
void watchdog_leave_note(const char *text);

/* From now on a hang ends the program. */
void watchdog_expect_end(void);

/* Starts the program again as if for the first time. It does not return. */
void watchdog_start_afresh(void);
