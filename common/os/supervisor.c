#include "os/supervisor.h"

#include <systemd/sd-daemon.h>

uint64_t supervisor_tell_ready_us(void) {
    uint64_t timeout_us;
    sd_notify(0, "READY=1");
    return sd_watchdog_enabled(0, &timeout_us) > 0 ? timeout_us : 0;
}

void supervisor_tell_alive(void) { sd_notify(0, "WATCHDOG=1"); }
