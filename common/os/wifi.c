#include "os/wifi.h"

#include <net/if.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/wireless.h> /* after net/if.h, whose definitions it would repeat */

int wifi_visit(void (*visit)(const char *name, wifi_saving saving)) {
    struct if_nameindex *interfaces = if_nameindex();
    const int any_socket = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    int count = 0;
    for (const struct if_nameindex *each = interfaces; each && each->if_name; each++) {
        struct iwreq request = {0};
        char radio[64];
        snprintf(request.ifr_ifrn.ifrn_name, IFNAMSIZ, "%s", each->if_name);
        snprintf(radio, sizeof radio, "/sys/class/net/%s/phy80211", each->if_name);
        const bool tells = ioctl(any_socket, SIOCGIWPOWER, &request) == 0;
        if (!tells && access(radio, F_OK) != 0) continue;
        visit(each->if_name, !tells                     ? WIFI_SAVING_UNKNOWN
                             : request.u.power.disabled ? WIFI_SAVING_OFF
                                                        : WIFI_SAVING_ON);
        count++;
    }
    if (any_socket >= 0) close(any_socket);
    if (interfaces) if_freenameindex(interfaces);
    return count;
}
