/* UDP datagrams with the time at which the kernel received them, however much later they are read. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

#include "core/clock/arrival.h"
#include "core/clock/probe.h"

typedef struct {
    uint8_t bytes[PROBE_BYTES + 1]; /* one more, so that a longer datagram does not pass for a probe */
    size_t size;
    int64_t arrived_ns; /* local time */
    struct sockaddr_storage sender;
    socklen_t sender_size;
    _Alignas(struct cmsghdr) char route[64]; /* the address that it was sent to */
    size_t route_size;
} stamped_datagram;

typedef struct {
    int descriptor;
    clock_reading empty_at; /* before anything that is still unread arrived */
} stamped_socket;

/* A blocking socket. False, with errno set, on failure. */
bool stamped_open(stamped_socket *self, int family);

/* Likewise for a socket of any kind. On TCP, a read has the time of its last packet. False if `descriptor` is -1. */
bool stamped_adopt(stamped_socket *self, int descriptor);

/* Has stamped_reply() answer from the address that was asked, on a machine with several. */
void stamped_note_routes(const stamped_socket *self, int family);

/* False if there is none. `flags` are those of recvmsg(). */
bool stamped_receive(stamped_socket *self, stamped_datagram *datagram, int flags);

/* Likewise, with the bytes going to `content`. */
bool stamped_receive_into(stamped_socket *self, stamped_datagram *datagram, struct iovec content, int flags);

void stamped_reply(const stamped_socket *self, stamped_datagram *datagram);
