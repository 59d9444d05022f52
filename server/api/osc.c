/* The socket. What the messages mean is in osc_messages.c. */
#include "server/api/osc.h"

#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
#include "os/log.h"
#include "os/memory.h"

enum { MAX_PACKET_BYTES = 8192, LOG_REST_MS = 60000 };

static config_osc settings;
static uv_udp_t *listening;
static failure problem;

static bool is_allowed(const struct sockaddr *sender) {
    struct in6_addr number = {.s6_addr = {[10] = 0xff, 0xff}};
    if (sender->sa_family == AF_INET6)
        number = ((const struct sockaddr_in6 *)sender)->sin6_addr;
    else
        memcpy(&number.s6_addr[12], &((const struct sockaddr_in *)sender)->sin_addr, 4);
    for (int i = 0; i < settings.allowed_count; i++)
        if (IN6_ARE_ADDR_EQUAL(&number, &settings.allowed[i])) return true;
    return false;
}

static void note_stranger(const struct sockaddr *sender) {
    static uint64_t quiet_until_ms;
    char name[INET6_ADDRSTRLEN] = "";
    if (uv_now(uv_default_loop()) < quiet_until_ms) return;
    quiet_until_ms = uv_now(uv_default_loop()) + LOG_REST_MS;
    uv_ip_name(sender, name, sizeof name);
    log_line("OSC from %s is ignored: the config's \"allow\" does not list it", name);
}

static void lend_room(uv_handle_t *handle, size_t suggested, uv_buf_t *room) {
    (void)handle, (void)suggested;
    static _Alignas(8) char packet[MAX_PACKET_BYTES];
    *room = uv_buf_init(packet, sizeof packet);
}

static void reply(void *bytes, size_t size, void *sender) {
    if (listening) uv_udp_try_send(listening, (uv_buf_t[]){uv_buf_init(bytes, (unsigned)size)}, 1, sender);
}

static void on_packet(uv_udp_t *handle, ssize_t size, const uv_buf_t *packet, const struct sockaddr *sender,
                      unsigned flags) {
    (void)handle;
    if (size <= 0 || !sender || flags & UV_UDP_PARTIAL) return;
    if (is_allowed(sender))
        osc_take(packet->base, (size_t)size, reply, (void *)sender);
    else
        note_stranger(sender);
}

static void free_handle(uv_handle_t *handle) { free(handle); }

static void stop_listening(void) {
    if (listening) uv_close((uv_handle_t *)listening, free_handle);
    listening = NULL;
}

static int listen_on(const char *address) {
    struct sockaddr_storage at;
    if (strchr(address, ':'))
        uv_ip6_addr(address, settings.port, (struct sockaddr_in6 *)&at);
    else
        uv_ip4_addr(address, settings.port, (struct sockaddr_in *)&at);
    listening = memory_new(1, sizeof *listening);
    uv_udp_init(uv_default_loop(), listening);
    int error = uv_udp_bind(listening, (struct sockaddr *)&at, 0);
    if (!error) error = uv_udp_recv_start(listening, lend_room, on_packet);
    if (error) stop_listening();
    return error;
}

const char *osc_configure(const config_osc *chosen, const char *listen) {
    const bool is_there = listening && settings.port == chosen->port;
    settings = *chosen;
    if (is_there) return NULL;
    stop_listening();
    if (!settings.port) return NULL;
    int error = listen_on(listen ? listen : "::");
    if (!listen && (error == UV_EAFNOSUPPORT || error == UV_EADDRNOTAVAIL)) error = listen_on("0.0.0.0");
    if (error)
        failure_set(&problem, "UDP port %d cannot be opened: %s", settings.port, uv_strerror(error));
    else
        log_line("taking OSC on UDP port %d", settings.port);
    return error ? problem.text : NULL;
}
