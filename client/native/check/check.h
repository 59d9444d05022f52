/* `tutti-speaker --check`: tries this machine's sound and network, and says what to change. It joins no session. */
#pragma once

#include <stdbool.h>

/* Each prints its findings. They follow card_choice_init() and finder_init(). `trace_path` may be NULL. */
void check_card(const char *trace_path);
void check_server(void);
void check_wifi(void);

/* One line of the findings. */
__attribute__((format(printf, 2, 3))) void check_say(const char *topic, const char *format, ...);

/* What to change about the line before. */
__attribute__((format(printf, 1, 2))) void check_advise(const char *format, ...);

/* All of the above. Returns whether there is nothing to change. */
bool check_run(const char *trace_path);
