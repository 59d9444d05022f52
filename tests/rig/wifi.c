/* Preloaded: the loopback interface passes for Wi-Fi, with power saving on. */
#include <linux/wireless.h>
#include <stdarg.h>
#include <string.h>

#include "next.h"

int ioctl(int descriptor, unsigned long request, ...) {
    NEXT(ioctl);
    va_list more;
    va_start(more, request);
    struct iwreq *data = va_arg(more, void *);
    va_end(more);
    if (request != SIOCGIWPOWER || strcmp(data->ifr_ifrn.ifrn_name, "lo") != 0)
        return next_ioctl(descriptor, request, data);
    data->u.power.disabled = 0;
    return 0;
}
