#include "server/http/connection_limits.h"

#include <arpa/inet.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "net/loop_lws.h"
#include "os/log.h"
#include "os/memory.h"

enum {
    MAX_UNSETTLED = 8192,
    MAX_UNSETTLED_PER_ADDRESS = 2048,
    SMALLEST_BATCH = 16,
    LARGEST_BATCH = 512,
    OWN_DESCRIPTORS = 64 + SMALLEST_BATCH, /* files, imports and hooks, and connections that are about to close */
    FEW_SONGS = 16,                        /* whose descriptors are among those */
    SONG_DESCRIPTORS = 4096,
    UNSETTLED_SHARE = 8, /* one connection in this many is never a seat's */
    MAX_HEADER_BYTES = 4096,
};

struct origin {
    char address[CONNECTION_MAX_ADDRESS_BYTES]; /* first, so that either will do as a key */
    int visits, seats;
    lws_dll2_owner_t unsettled;
};

typedef struct {
    lws_dll2_t among_all, among_origin; /* while it is unsettled, oldest first */
    struct lws *connection;
    origin *from;
    bool is_from_proxy, has_headers;
} visit;

static connection_limits settings;
static int descriptor_limit, capacity, visit_count;
static lws_dll2_owner_t unsettled;
static void *origins;

void connection_limits_init(const connection_limits *chosen) {
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = MIN(descriptors.rlim_max, MAX_SEATS + MAX_UNSETTLED + OWN_DESCRIPTORS + SONG_DESCRIPTORS);
    setrlimit(RLIMIT_NOFILE, &descriptors);
    descriptor_limit = (int)descriptors.rlim_cur;
    settings = *chosen;
}

void connection_reserve(int descriptors) {
    capacity = MAX(descriptor_limit - OWN_DESCRIPTORS - MAX(descriptors - FEW_SONGS, 0), UNSETTLED_SHARE);
}

int connection_seat_limit(void) { return MIN(MAX_SEATS, capacity - capacity / UNSETTLED_SHARE); }

/* One that is turned away keeps its descriptor until the next turn. */
int connection_batch(void) { return MAX(SMALLEST_BATCH, MIN(LARGEST_BATCH, capacity - visit_count)); }

static int compare(const void *a, const void *b) { return strcmp(a, b); }

static origin *find_origin(const char *address) {
    origin **found = tfind(address, &origins, compare);
    if (found) return *found;
    origin *made = memory_new(1, sizeof *made);
    snprintf(made->address, sizeof made->address, "%s", address);
    memory_checked(tsearch(made, &origins, compare));
    return made;
}

static void release_origin(origin *from) {
    if (!from || from->visits || from->seats) return;
    tdelete(from, &origins, compare);
    free(from);
}

void connection_forget(struct lws *connection) {
    visit *self = lws_get_opaque_user_data(connection);
    if (!self) return;
    connection_settle(connection, true);
    lws_set_opaque_user_data(connection, NULL);
    visit_count--;
    self->from->visits--;
    release_origin(self->from);
    free(self);
}

static void turn_away(const visit *self, const char *whose, int limit) {
    struct lws *connection = self->connection;
    char answer[256];
    const int size = snprintf(answer, sizeof answer,
                              "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\r\n"
                              "{\"code\":\"too_many_connections\",\"error\":\"%s has its limit of %d connections, and "
                              "this was the slowest\"}",
                              whose, limit);
    log_line("closed the slowest connection, from %s: %s has its limit of %d", self->from->address, whose, limit);
    if (!self->has_headers && !lws_is_ssl(connection)) send(lws_get_socket_fd(connection), answer, size, MSG_NOSIGNAL);
    shutdown(lws_get_socket_fd(connection), SHUT_RDWR);
    lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    connection_forget(connection);
}

void connection_settle(struct lws *connection, bool is_settled) {
    visit *self = lws_get_opaque_user_data(connection);
    if (!self) return;
    lws_dll2_remove(&self->among_all);
    lws_dll2_remove(&self->among_origin);
    if (is_settled) return;
    lws_dll2_add_tail(&self->among_all, &unsettled);
    lws_dll2_add_tail(&self->among_origin, &self->from->unsettled);
}

static void come_from(visit *self, const char *address) {
    origin *before = self->from, *from = self->from = find_origin(address);
    from->visits++;
    connection_settle(self->connection, false);
    if (before) before->visits--;
    release_origin(before);
    if (from->unsettled.count > MAX_UNSETTLED_PER_ADDRESS)
        turn_away(lws_container_of(from->unsettled.head, visit, among_origin), "the address",
                  MAX_UNSETTLED_PER_ADDRESS);
}

static bool is_proxy(const char *address) {
    struct in6_addr number;
    bool found = strcmp(address, "127.0.0.1") == 0 || strcmp(address, "::1") == 0;
    for (int i = 0; i < settings.proxy_count && ip_number_parse(address, &number); i++)
        found |= memcmp(&number, &settings.proxies[i], sizeof number) == 0;
    return found;
}

void connection_admit(int descriptor, const struct sockaddr_storage *peer) {
    const struct in6_addr *v6 = &((const struct sockaddr_in6 *)peer)->sin6_addr;
    char address[CONNECTION_MAX_ADDRESS_BYTES] = "";
    if (peer->ss_family == AF_INET)
        inet_ntop(AF_INET, &((const struct sockaddr_in *)peer)->sin_addr, address, sizeof address);
    else if (IN6_IS_ADDR_V4MAPPED(v6))
        inet_ntop(AF_INET, v6->s6_addr + 12, address, sizeof address);
    else
        inet_ntop(AF_INET6, v6, address, sizeof address);

    struct lws *connection = lws_adopt_socket_vhost(loop_vhost(), descriptor);
    if (!connection) return;
    visit *self = memory_new(1, sizeof *self);
    *self = (visit){.connection = connection, .is_from_proxy = is_proxy(address)};
    lws_set_opaque_user_data(connection, self);
    visit_count++;
    come_from(self, address);
    if (visit_count > capacity || unsettled.count > MAX_UNSETTLED)
        turn_away(lws_container_of(unsettled.head, visit, among_all), "the server",
                  visit_count > capacity ? capacity : MAX_UNSETTLED);
}

void connection_identify(struct lws *connection) {
    visit *self = lws_get_opaque_user_data(connection);
    char forwarded[MAX_HEADER_BYTES];
    if (!self) return;
    self->has_headers = true;
    if (self->is_from_proxy && lws_hdr_copy(connection, forwarded, sizeof forwarded, WSI_TOKEN_X_FORWARDED_FOR) > 0) {
        char *comma = strrchr(forwarded, ','); /* the proxy's own addition; the rest is the sender's word */
        char *last = comma ? comma + 1 + strspn(comma + 1, " ") : forwarded;
        last[strnlen(last, CONNECTION_MAX_ADDRESS_BYTES - 1)] = 0;
        come_from(self, last);
    }
}

const char *connection_address(struct lws *connection) {
    const visit *self = lws_get_opaque_user_data(connection);
    return self ? self->from->address : "";
}

bool connection_check_seats(struct lws *connection, failure *why) {
    const visit *self = lws_get_opaque_user_data(connection);
    return !self || !settings.seats_per_address || self->from->seats < settings.seats_per_address ||
           FAIL_AS(why, "full", "the address %s has its limit of %d speakers", self->from->address,
                   settings.seats_per_address);
}

void connection_count_seat(origin **counted, struct lws *connection) {
    const visit *self = connection ? lws_get_opaque_user_data(connection) : NULL;
    if (*counted) (*counted)->seats--;
    release_origin(*counted);
    *counted = self ? self->from : NULL;
    if (*counted) (*counted)->seats++;
}
