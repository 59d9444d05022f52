#include "client/native/browse.h"

#include <avahi-client/lookup.h>
#include <avahi-common/simple-watch.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>

#include "net/discovery.h"
#include "os/monotonic.h"

/* The daemon keeps what comes later, for the next search. Each has a new client, so the daemon may come and go. */
enum { SEARCH_MS = 400, MAX_RESOLVERS = 64 };

typedef struct {
    const hash *id;
    address *found;
    int room, count, resolvers, answers;
} search;

static bool has_text(AvahiStringList *texts, const char *start, const char *rest) {
    char wanted[64];
    const size_t size = (size_t)snprintf(wanted, sizeof wanted, "%s%s", start, rest);
    for (; texts; texts = texts->next)
        if (texts->size >= size && memcmp(texts->text, wanted, size) == 0) return true;
    return false;
}

static address describe(const AvahiAddress *at, AvahiIfIndex interface, const char *host, int port, bool secure) {
    address server = {.secure = secure, .port = port, .root = "/"};
    char number[AVAHI_ADDRESS_STR_MAX], zone[IF_NAMESIZE + 1] = "";
    struct in6_addr six = {0};
    avahi_address_snprint(number, sizeof number, at);
    if (at->proto == AVAHI_PROTO_INET6) memcpy(&six, at->data.ipv6.address, sizeof six);
    if (IN6_IS_ADDR_LINKLOCAL(&six) && if_indextoname((unsigned)interface, zone + 1)) zone[0] = '%';
    snprintf(server.host, sizeof server.host, "%s%s", number, zone);
    const bool bracketed = !secure && at->proto == AVAHI_PROTO_INET6;
    /* A certificate is for a name. */
    snprintf(server.authority, sizeof server.authority, bracketed ? "[%.250s]:%d" : "%.250s:%d", secure ? host : number,
             port);
    return server;
}

static void on_resolved(AvahiServiceResolver *resolver, AvahiIfIndex interface, AvahiProtocol protocol,
                        AvahiResolverEvent event, const char *name, const char *type, const char *domain,
                        const char *host, const AvahiAddress *at, uint16_t port, AvahiStringList *texts,
                        AvahiLookupResultFlags flags, void *user) {
    (void)resolver, (void)protocol, (void)name, (void)type, (void)domain, (void)flags;
    search *self = user;
    self->answers++;
    if (event == AVAHI_RESOLVER_FOUND && self->count < self->room && has_text(texts, DISCOVERY_ID, self->id->text))
        self->found[self->count++] = describe(at, interface, host, port, has_text(texts, DISCOVERY_SECURE, ""));
}

static void on_browsed(AvahiServiceBrowser *browser, AvahiIfIndex interface, AvahiProtocol protocol,
                       AvahiBrowserEvent event, const char *name, const char *type, const char *domain,
                       AvahiLookupResultFlags flags, void *user) {
    (void)flags;
    search *self = user;
    if (event == AVAHI_BROWSER_NEW && self->resolvers < MAX_RESOLVERS &&
        avahi_service_resolver_new(avahi_service_browser_get_client(browser), interface, protocol, name, type, domain,
                                   protocol, 0, on_resolved, self))
        self->resolvers++;
}

int browse_servers(const hash *id, address *found, int room) {
    search self = {.id = id, .found = found, .room = room};
    AvahiSimplePoll *poll = avahi_simple_poll_new();
    AvahiClient *client = poll ? avahi_client_new(avahi_simple_poll_get(poll), 0, NULL, NULL, NULL) : NULL;
    const bool browsing = client && avahi_service_browser_new(client, AVAHI_IF_UNSPEC, AVAHI_PROTO_UNSPEC,
                                                              DISCOVERY_TYPE, NULL, 0, on_browsed, &self);
    const int64_t started_ns = monotonic_ns();
    while (browsing && (!self.count || self.answers < self.resolvers)) {
        const int left_ms = SEARCH_MS - (int)((monotonic_ns() - started_ns) / 1000000);
        if (left_ms <= 0 || avahi_simple_poll_iterate(poll, left_ms) != 0) break;
    }
    if (client) avahi_client_free(client); /* with its browser and resolvers */
    if (poll) avahi_simple_poll_free(poll);
    return browsing ? self.count : -1;
}
