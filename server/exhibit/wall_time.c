#include "server/exhibit/wall_time.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/system_time.h"

#define SAVED_FORMAT "{ss sF sF}"

static const double DAY_S = 86400, MAX_OFFSET_S = 1e10;

typedef struct {
    const char *source; /* NULL if the time is not known */
    double unix_s;
} reading;

static char machine_zone[256];
static clock_trust trust;
static struct {
    char boot[64];        /* empty until the host sets the time */
    double over_uptime_s; /* holds until the machine stops */
    double over_system_s; /* corrects a hardware clock after that */
} told;

void wall_time_init(void) {
    snprintf(machine_zone, sizeof machine_zone, "%s", getenv("TZ") ? getenv("TZ") : ":/etc/localtime");
    setenv("TZ", machine_zone, 1); /* changing a variable later is safe beside other threads, but adding one is not */
}

void wall_time_configure(const char *zone, clock_trust chosen) {
    trust = chosen;
    const char *now = getenv("TZ"), *wanted = zone ? zone : machine_zone;
    if (!now || strcmp(now, wanted) != 0) setenv("TZ", wanted, 1);
    tzset();
}

static reading read_time(void) {
    if (strcmp(told.boot, system_time_boot_id()) == 0)
        return (reading){"console", system_time_since_boot_s() + told.over_uptime_s};
    const double system_s = system_time_unix_s();
    const char *source = trust == TRUST_AUTO ? system_time_source() : trust == TRUST_SYSTEM ? "system" : NULL;
    return (reading){source, system_s + (source && strcmp(source, "hardware") == 0 ? told.over_system_s : 0)};
}

calendar wall_time_read(void) {
    const reading now = read_time();
    calendar read = {.day = now.unix_s < SYSTEM_TIME_OLDEST_S ? 0 : (int)(now.unix_s / DAY_S),
                     .is_known = now.source,
                     .unix_s = (time_t)now.unix_s};
    localtime_r(&read.unix_s, &read.local);
    return read;
}

void wall_time_set(double unix_s) {
    const double system_s = system_time_unix_s();
    snprintf(told.boot, sizeof told.boot, "%s", system_time_boot_id());
    told.over_uptime_s = unix_s - system_time_since_boot_s();
    told.over_system_s = system_time_source() ? unix_s - system_s : 0;
}

json_t *wall_time_describe(void) {
    const reading now = read_time();
    struct tm local;
    char text[64];
    strftime(text, sizeof text, "%F %T", localtime_r(&(time_t){(time_t)now.unix_s}, &local));
    return json_pack("{sb ss sf ss ss si}", "known", now.source != NULL, "source", now.source ? now.source : "none",
                     "unix_s", now.unix_s, "local", text, "zone", local.tm_zone, "utc_offset_s", (int)local.tm_gmtoff);
}

json_t *wall_time_save(void) {
    if (!*told.boot) return NULL;
    return json_pack("{ss sf sf}", "boot", told.boot, "over_uptime_s", told.over_uptime_s, "over_system_s",
                     told.over_system_s);
}

void wall_time_restore(json_t *saved) {
    const char *boot;
    double over_uptime_s, over_system_s;
    if (json_unpack(saved, SAVED_FORMAT, "boot", &boot, "over_uptime_s", &over_uptime_s, "over_system_s",
                    &over_system_s) != 0 ||
        fabs(over_uptime_s) + fabs(over_system_s) > MAX_OFFSET_S)
        return;
    snprintf(told.boot, sizeof told.boot, "%s", boot);
    told.over_uptime_s = over_uptime_s;
    told.over_system_s = over_system_s;
}
