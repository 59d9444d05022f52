#include "net/service.h"

#include "net/loop.h"
#include "os/log.h"
#include "os/supervisor.h"

enum { FEEDS_PER_TIMEOUT = 4 };

static void feed(uv_timer_t *unused) {
    (void)unused;
    supervisor_tell_alive();
}

void service_start(void) {
    static uv_timer_t timer;
    log_limit_repeats();
    const uint64_t timeout_us = supervisor_tell_ready_us();
    if (!timeout_us) return;
    loop_timer_init(&timer, NULL);
    uv_timer_start(&timer, feed, 0, 1 + timeout_us / 1000 / FEEDS_PER_TIMEOUT);
}
