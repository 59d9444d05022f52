/* The problems of the last 30 days, for staff who were not there. It reads no clock and touches no disk. */
#pragma once

#include "os/files.h"
#include "server/exhibit/wall_time.h"
#include "server/session/speaker.h"

enum { FAULT_LOG_DAYS = 30, FAULT_LOG_MAX_ENTRIES = 500 };

/* What tells one problem from another, for the caller to free. A speaker's stays the same while its wording changes, as
 * from "is not answering" to "has not joined". */
char *fault_log_key(const json_t *problem);

/* Once a second, with the problems that have lasted. Each is one of health_problems(), with the frame at which it began
 * as "since". One that soon comes back goes on in its old entry, so a loose cable fills one line. */
void fault_log_follow(const json_t *problems, calendar today, frame_time now);

/* Newest first. */
json_t *fault_log_describe(void);

/* Whether it has changed since it was last printed. A fault's growing longer counts only once an hour. */
bool fault_log_has_news(void);
bool fault_log_has_ongoing(void);

/* The file's text, for the caller to free; and a state_file_reader for it. */
char *fault_log_print(void);
bool fault_log_restore(blob content, void *context, failure *why);

void fault_log_free(void);
