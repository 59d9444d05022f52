/* Running for months, under systemd or not. */
#pragma once

/* Once the loop is open: limits the log's repeats, tells systemd that the program is ready, and from then on feeds
 * its watchdog from the loop. */
void service_start(void);
