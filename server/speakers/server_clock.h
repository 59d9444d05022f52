/* Server time, and the answers to probes. Datagrams are answered by a thread that does nothing else. */
#pragma once

#include "os/allowance.h"
#include "os/stamped.h"

/* For one sender. A newcomer sends 400 a second, and a network that has stalled delivers seconds' worth at once. */
#define PROBE_LIMIT ((rate_limit){.burst = 4000, .per_s = 1000})

/* Names this run's clock, and is never 0. Every start makes a new one, so a reboot needs no detecting. */
uint32_t server_clock_epoch(void);

int64_t server_clock_frame(void);

/* The clock stands still while the machine sleeps. Then probes go unanswered until this has made a new epoch. Returns
 * whether it has. Call it several times a second. */
bool server_clock_renew_after_sleep(void);

/* Turns a request into its reply just before it is sent. False if it is to go unanswered. */
bool server_clock_answer(uint8_t *message, size_t size, int64_t arrived_ns);

/* Takes over a bound socket. */
void server_clock_start(stamped_socket socket);
void server_clock_stop(void);
