#include "os/interfaces.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/text.h"

/* Each outweighs all that follow it. */
enum { NOT_A_TUNNEL = 32, IPV4 = 16, REAL_HARDWARE = 8, LEASED = 4, WIRELESS = 2, DEFAULT_ROUTE = 1 };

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
static void consider(const struct ifaddrs *at, bool only_ipv4, void (*visit)(const char *host, int merit)) {
    const int family = at->ifa_addr ? at->ifa_addr->sa_family : AF_UNSPEC;
    char host[NI_MAXHOST];
    if ((family != AF_INET && (family != AF_INET6 || only_ipv4)) ||
        (at->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING ||
        getnameinfo(at->ifa_addr, sizeof(struct sockaddr_in6), host, sizeof host, NULL, 0, NI_NUMERICHOST) != 0 ||
        strchr(host, '%')) /* a browser cannot open an address with a zone */
        return;
    visit(host, NOT_A_TUNNEL * !(at->ifa_flags & IFF_POINTOPOINT) + IPV4 * (family == AF_INET) +
                    REAL_HARDWARE * interface_has(at->ifa_name, "device") +
                    LEASED * (strncmp(host, "169.254.", 8) != 0) + WIRELESS * interface_has(at->ifa_name, "wireless") +
                    DEFAULT_ROUTE * has_default_route(at->ifa_name));
}

void interfaces_visit(bool only_ipv4, void (*visit)(const char *host, int merit)) {
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0) return;
    for (const struct ifaddrs *at = interfaces; at; at = at->ifa_next) consider(at, only_ipv4, visit);
    freeifaddrs(interfaces);
}
