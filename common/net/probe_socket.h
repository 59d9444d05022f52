/* Runs a prober on the loop, over UDP. */
#pragma once

#include <netdb.h>
#include <uv.h>

#include "core/follower/prober.h"
#include "os/stamped.h"

typedef struct {
    prober *probes;
    void (*sent)(const next_probe *probe); /* after each, and after the answers that had come by then */
    stamped_socket datagrams;
    uv_timer_t timer;
} probe_socket;

void probe_socket_init(probe_socket *self, prober *probes, void (*sent)(const next_probe *probe));

/* Does nothing while it runs. */
void probe_socket_start(probe_socket *self, const struct addrinfo *to);

void probe_socket_stop(probe_socket *self);
