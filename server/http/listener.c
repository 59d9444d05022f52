#include "server/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/loop.h"
#include "os/text.h"
#include "server/http/connection_limits.h"

enum { FREE_PORT_TRIES = 8, REST_MS = 200 };
enum {
    UNSENT_BYTES = 65536,         /* that the kernel holds for one who does not read */
    KEEP_ALIVE_S = 120,           /* finds a dead console; a dead speaker is noticed much sooner */
    PROBE_BYTES_QUEUED = 4 << 20, /* if net.core.rmem_max allows */
};

static int listening = -1;
static uv_poll_t arrivals;
static uv_timer_t rest;

static void set_option(int descriptor, int level, int option, int value) {
    setsockopt(descriptor, level, option, &value, sizeof value);
}

/* Returns 0 or an errno. */
static int bind_both(const struct addrinfo *at, int *port, stamped_socket *probes) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {0};
    socklen_t size = sizeof bound;
    listening = socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listening < 0 || !stamped_open(probes, at->ai_family)) return errno;
    stamped_note_routes(probes, at->ai_family);
    set_option(listening, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(listening, IPPROTO_TCP, TCP_NODELAY, 1); /* each connection inherits these */
    set_option(listening, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES);
    set_option(listening, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(listening, IPPROTO_TCP, TCP_KEEPIDLE, KEEP_ALIVE_S);
    set_option(listening, IPPROTO_TCP, TCP_KEEPINTVL, KEEP_ALIVE_S / 8);
    set_option(probes->descriptor, SOL_SOCKET, SO_RCVBUF, PROBE_BYTES_QUEUED);
    if (at->ai_family == AF_INET6) {
        set_option(listening, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        set_option(probes->descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    }
    if (bind(listening, at->ai_addr, at->ai_addrlen) == 0 && getsockname(listening, &bound.any, &size) == 0 &&
        bind(probes->descriptor, &bound.any, size) == 0) {
        *port = ntohs(at->ai_family == AF_INET6 ? bound.v6.sin6_port : bound.v4.sin_port);
        return 0;
    }
    const int cause = errno;
    close(listening);
    close(probes->descriptor);
    return cause;
}

/* Returns 0, an errno, or -1 if the address is not one. */
static int bind_address(const char *address, int *port, stamped_socket *probes) {
    struct addrinfo *at;
    char *service = text_format("%d", *port);
    int error = getaddrinfo(address, service, &(struct addrinfo){.ai_flags = AI_NUMERICHOST}, &at) ? -1 : 0;
    free(service);
    if (error) return error;
    /* A port that is free for TCP may be taken for UDP. */
    for (int tries = *port ? 1 : FREE_PORT_TRIES; (error = bind_both(at, port, probes)) == EADDRINUSE && --tries;) {
    }
    freeaddrinfo(at);
    return error;
}

bool listener_bind(const char *address, int *port, stamped_socket *probes, failure *why) {
    int error = bind_address(address ? address : "::", port, probes);
    if (!address && (error == EAFNOSUPPORT || error == EADDRNOTAVAIL)) error = bind_address("0.0.0.0", port, probes);
    if (error < 0) return FAIL(why, "--listen %s: not an IPv4 or IPv6 address", address);
    if (error == EADDRINUSE)
        return FAIL(why, "port %d is in use; stop the other server, or choose another --port", *port);
    return !error ||
           FAIL(why, "cannot listen on %s port %d: %s", address ? address : "any address,", *port, strerror(error));
}

static void on_arrival(uv_poll_t *handle, int status, int events);

static void on_rested(uv_timer_t *timer) {
    (void)timer;
    uv_poll_start(&arrivals, UV_READABLE, on_arrival);
}

static void on_arrival(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    for (int left = connection_batch(); left; left--) {
        struct sockaddr_storage peer;
        const int connection =
            accept4(listening, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (connection >= 0) {
            connection_admit(connection, &peer);
            continue;
        }
        if (errno != EMFILE && errno != ENFILE) return;
        uv_poll_stop(handle); /* the socket stays readable, which would spin */
        uv_timer_start(&rest, on_rested, REST_MS, 0);
        return;
    }
}

void listener_start(void) {
    listen(listening, SOMAXCONN);
    loop_timer_init(&rest, NULL);
    uv_poll_init_socket(uv_default_loop(), &arrivals, listening);
    on_rested(&rest);
}
