#include "net/service.h"

#include <systemd/sd-daemon.h>

#include "net/loop.h"
#include "os/log.h"

enum { FEEDS_PER_TIMEOUT = 4 };

static void feed(uv_timer_t *unused) {
    (void)unused;
    sd_notify(0, "WATCHDOG=1");
}

void service_start(void) {
    static uv_timer_t timer;
    uint64_t timeout_us;
    log_limit_repeats();
    sd_notify(0, "READY=1");
    if (sd_watchdog_enabled(0, &timeout_us) <= 0) return;
    loop_timer_init(&timer, NULL);
    uv_timer_start(&timer, feed, 0, 1 + timeout_us / 1000 / FEEDS_PER_TIMEOUT);
}
