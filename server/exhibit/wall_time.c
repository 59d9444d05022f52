#include "server/exhibit/wall_time.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>

#include "os/text.h"

#define SAVED_FORMAT "{ss sF sF}"

static const double OLDEST_S = 1735689600; /* 2025; a hardware clock with no battery starts before it */
static const double DAY_S = 86400, LOOK_EVERY_S = 10, MAX_OFFSET_S = 1e10;

typedef struct {
    const char *source; /* NULL if the time is not known */
    double unix_s;
} reading;

static char machine_zone[256], this_boot[64];
static clock_trust trust;
static struct {
    char boot[sizeof this_boot]; /* empty until the host sets the time */
    double over_uptime_s;        /* holds until the machine stops */
    double over_system_s;        /* corrects a hardware clock after that */
} told;

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The kernel's files have no size, so files_read() cannot read them. */
static void read_line(const char *path, char *line, int size) {
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, size, file)) *line = 0;
    line[strcspn(line, "\n")] = 0;
    if (file) fclose(file);
}

void wall_time_init(void) {
    snprintf(machine_zone, sizeof machine_zone, "%s", getenv("TZ") ? getenv("TZ") : ":/etc/localtime");
    setenv("TZ", machine_zone, 1); /* changing a variable later is safe beside other threads, but adding one is not */
    read_line("/proc/sys/kernel/random/boot_id", this_boot, sizeof this_boot);
    if (!*this_boot) snprintf(this_boot, sizeof this_boot, "%s", hash_random().text);
}

void wall_time_configure(const char *zone, clock_trust chosen) {
    trust = chosen;
    const char *now = getenv("TZ"), *wanted = zone ? zone : machine_zone;
    if (!now || strcmp(now, wanted) != 0) setenv("TZ", wanted, 1);
    tzset();
}

/* A board with no such clock resumes from when it was switched off, which looks right and is not. */
static const char *find_source(double system_s) {
    static const char *found;
    static double looked_s = -INFINITY;
    static bool was_synchronised;
    if (read_clock(CLOCK_BOOTTIME) - looked_s < LOOK_EVERY_S) return found;
    looked_s = read_clock(CLOCK_BOOTTIME);
    const int state = adjtimex(&(struct timex){0});
    was_synchronised |= state >= 0 && state != TIME_ERROR;
    if (was_synchronised) return found = "network";
    char line[32];
    double hardware_s;
    read_line("/sys/class/rtc/rtc0/since_epoch", line, sizeof line);
    return found = text_to_number(line, fmax(OLDEST_S, system_s - DAY_S), system_s + DAY_S, &hardware_s) ? "hardware"
                                                                                                         : NULL;
}

static reading read_time(void) {
    if (strcmp(told.boot, this_boot) == 0) return (reading){"console", read_clock(CLOCK_BOOTTIME) + told.over_uptime_s};
    const double system_s = read_clock(CLOCK_REALTIME);
    const char *source = trust == TRUST_AUTO ? find_source(system_s) : trust == TRUST_SYSTEM ? "system" : NULL;
    return (reading){source, system_s + (source && strcmp(source, "hardware") == 0 ? told.over_system_s : 0)};
}

calendar wall_time_read(void) {
    const reading now = read_time();
    calendar read = {.day = now.unix_s < OLDEST_S ? 0 : (int)(now.unix_s / DAY_S), .is_known = now.source};
    localtime_r(&(time_t){(time_t)now.unix_s}, &read.local);
    return read;
}

void wall_time_set(double unix_s) {
    const double system_s = read_clock(CLOCK_REALTIME);
    memcpy(told.boot, this_boot, sizeof told.boot);
    told.over_uptime_s = unix_s - read_clock(CLOCK_BOOTTIME);
    told.over_system_s = find_source(system_s) ? unix_s - system_s : 0;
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
