#include "server/http/public_url.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/address.h"
#include "os/monotonic.h"
#include "os/text.h"

enum { MAX_CANDIDATES = 16 };

/* Each outweighs all that follow it. */
enum { NOT_A_TUNNEL = 32, IPV4 = 16, REAL_HARDWARE = 8, LEASED = 4, WIRELESS = 2, DEFAULT_ROUTE = 1 };

static const double FRESH_NS = 5e9;

typedef struct {
    char url[600];
    int merit;
} candidate;

static public_url_settings settings;
static candidate candidates[MAX_CANDIDATES]; /* best first */
static int count;
static int64_t surveyed_ns;

static void add(const char *host, int merit) {
    if (count == MAX_CANDIDATES) return;
    int place = count++;
    for (; place > 0 && candidates[place - 1].merit < merit; place--) candidates[place] = candidates[place - 1];
    candidates[place].merit = merit;
    snprintf(candidates[place].url, sizeof candidates[place].url, strchr(host, ':') ? "%s://[%s]:%d/" : "%s://%s:%d/",
             settings.secure ? "https" : "http", host, settings.port);
}

static bool interface_has(const char *interface, const char *entry) {
    char *path = text_format("/sys/class/net/%s/%s", interface, entry);
    const bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static bool has_default_route(const char *interface) {
    FILE *routes = fopen("/proc/net/route", "re");
    char name[IF_NAMESIZE + 1], destination[9];
    bool found = false;
    while (routes && !found && fscanf(routes, "%16s %8s%*[^\n]", name, destination) == 2)
        found = strcmp(name, interface) == 0 && strcmp(destination, "00000000") == 0;
    if (routes) fclose(routes);
    return found;
}

/* Phones are on the Wi-Fi. They are not on a VPN, nor on the bridge of a container or a virtual machine. */
static void consider(const struct ifaddrs *at, bool only_ipv4) {
    const int family = at->ifa_addr ? at->ifa_addr->sa_family : AF_UNSPEC;
    char host[NI_MAXHOST];
    if ((family != AF_INET && (family != AF_INET6 || only_ipv4)) ||
        (at->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING ||
        getnameinfo(at->ifa_addr, sizeof(struct sockaddr_in6), host, sizeof host, NULL, 0, NI_NUMERICHOST) != 0 ||
        strchr(host, '%')) /* a browser cannot open an address with a zone */
        return;
    add(host, NOT_A_TUNNEL * !(at->ifa_flags & IFF_POINTOPOINT) + IPV4 * (family == AF_INET) +
                  REAL_HARDWARE * interface_has(at->ifa_name, "device") + LEASED * (strncmp(host, "169.254.", 8) != 0) +
                  WIRELESS * interface_has(at->ifa_name, "wireless") + DEFAULT_ROUTE * has_default_route(at->ifa_name));
}

static void survey(void) {
    const bool any_ipv4 = settings.listen && strcmp(settings.listen, "0.0.0.0") == 0;
    struct ifaddrs *interfaces;
    count = 0;
    surveyed_ns = monotonic_ns();
    if (settings.chosen) {
        const size_t length = strlen(settings.chosen);
        snprintf(candidates[count++].url, sizeof candidates->url, "%s%s", settings.chosen,
                 settings.chosen[length - 1] == '/' ? "" : "/");
    } else if (settings.listen && !any_ipv4 && strcmp(settings.listen, "::") != 0) {
        add(settings.listen, 0);
    } else if (getifaddrs(&interfaces) == 0) {
        for (const struct ifaddrs *at = interfaces; at; at = at->ifa_next) consider(at, any_ipv4);
        freeifaddrs(interfaces);
    }
    if (!count) add("localhost", 0);
}

void public_url_init(public_url_settings chosen) {
    settings = chosen;
    survey();
}

const char *public_url_root(void) {
    if ((double)(monotonic_ns() - surveyed_ns) > FRESH_NS) survey();
    return candidates[0].url;
}

char *public_url_of_session(const char *name) {
    return strcmp(name, DEFAULT_SESSION) == 0 ? text_format("%s", public_url_root())
                                              : text_format("%ss/%s/", public_url_root(), name);
}

json_t *public_url_others(void) {
    json_t *urls = json_array();
    public_url_root();
    for (int i = 1; i < count; i++) json_array_append_new(urls, json_string(candidates[i].url));
    return urls;
}
