/* Server time as a straight line in local time. Times are doubles: within 16 ns after three years of uptime. */
#pragma once

typedef struct {
    double local_ns;  /* any moment */
    double offset_ns; /* server time minus local time at that moment */
    double drift;     /* server nanoseconds gained per local nanosecond */
} clock_map;

static inline double clock_map_offset_ns(const clock_map *map, double local_ns) {
    return map->offset_ns + map->drift * (local_ns - map->local_ns);
}

static inline double clock_map_server_ns(const clock_map *map, double local_ns) {
    return local_ns + clock_map_offset_ns(map, local_ns);
}
