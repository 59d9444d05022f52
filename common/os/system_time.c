#include "os/system_time.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/timex.h>
#include <time.h>

#include "os/hash.h"
#include "os/text.h"

static const double DAY_S = 86400, LOOK_EVERY_S = 10;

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

double system_time_unix_s(void) { return read_clock(CLOCK_REALTIME); }

double system_time_since_boot_s(void) { return read_clock(CLOCK_BOOTTIME); }

const char *system_time_boot_id(void) {
    static char id[64];
    if (!*id) read_line("/proc/sys/kernel/random/boot_id", id, sizeof id);
    if (!*id) snprintf(id, sizeof id, "%s", hash_random().text);
    return id;
}

/* A board with no such clock resumes from when it was switched off, which looks right and is not. */
const char *system_time_source(void) {
    static const char *found;
    static double looked_s = -INFINITY;
    static bool was_synchronised;
    if (read_clock(CLOCK_BOOTTIME) - looked_s < LOOK_EVERY_S) return found;
    looked_s = read_clock(CLOCK_BOOTTIME);
    const int state = adjtimex(&(struct timex){0});
    was_synchronised |= state >= 0 && state != TIME_ERROR;
    if (was_synchronised) return found = "network";
    const double system_s = system_time_unix_s();
    char line[32];
    double hardware_s;
    read_line("/sys/class/rtc/rtc0/since_epoch", line, sizeof line);
    return found = text_to_number(line, fmax(SYSTEM_TIME_OLDEST_S, system_s - DAY_S), system_s + DAY_S, &hardware_s)
                       ? "hardware"
                       : NULL;
}
