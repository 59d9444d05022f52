/* The round trip to the server, timed by opening connections, and the state of this machine's Wi-Fi. */
#include "client/native/check/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/native/finder.h"
#include "os/monotonic.h"
#include "os/wifi.h"

enum { TRIPS = 21, BETWEEN_TRIPS_US = 50000, PATIENCE_S = 2 };

/* About where skew passes a quarter of a millisecond, and where a switch has to wait for this speaker. */
static const double SLOW_USUAL_MS = 15, SLOW_WORST_MS = 200;

/* Negative if nothing answers. */
static double round_trip_ms(const struct addrinfo *to) {
    const int connection = socket(to->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return -1;
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = PATIENCE_S}, sizeof(struct timeval));
    const int64_t start_ns = monotonic_ns();
    const bool answered = connect(connection, to->ai_addr, to->ai_addrlen) == 0;
    const double taken_ms = (double)(monotonic_ns() - start_ns) / 1e6;
    close(connection);
    return answered ? taken_ms : -1;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool try_server(const address *server, const struct addrinfo *to) {
    double trips_ms[TRIPS];
    for (int i = 0; i < TRIPS; i++) {
        trips_ms[i] = round_trip_ms(to);
        if (trips_ms[0] < 0) return false;
        if (trips_ms[i] < 0) trips_ms[i] = 1e3 * PATIENCE_S;
        usleep(BETWEEN_TRIPS_US);
    }
    qsort(trips_ms, TRIPS, sizeof *trips_ms, compare);
    check_say("Server", "%s, round trip %.1f ms (from %.1f to %.1f)", server->authority, trips_ms[TRIPS / 2],
              trips_ms[0], trips_ms[TRIPS - 1]);
    if (trips_ms[TRIPS / 2] > SLOW_USUAL_MS || trips_ms[TRIPS - 1] > SLOW_WORST_MS)
        check_advise("the network is slow or loses packets. Use a cable, or Wi-Fi at 5 GHz near the access point");
    return true;
}

void check_server(void) {
    finder_places places = {0};
    failure why = {.text = "nothing answers there"};
    finder_look(&places, &why);
    bool found = false;
    for (int i = 0; i < places.count; i++)
        for (const struct addrinfo *to = places.numbers[i]; to && !found; to = to->ai_next)
            found = try_server(&places.servers[i], to);
    if (!found) {
        if (places.count)
            check_say("Server", "nothing answers at %s", places.servers[0].authority);
        else
            check_say("Server", "%s", why.text);
        check_advise("start the server, or give its URL");
    }
    finder_free(&places);
}

static void check_interface(const char *name, wifi_saving saving) {
    if (saving == WIFI_SAVING_UNKNOWN)
        check_say("Wi-Fi", "%s: `iw dev %s get power_save` should say that it is off", name, name);
    else
        check_say("Wi-Fi", "%s: power saving is %s", name, saving == WIFI_SAVING_ON ? "on" : "off");
    if (saving == WIFI_SAVING_ON)
        check_advise("power saving holds packets back by 100 ms or more. `sudo iw dev %s set power_save off` "
                     "turns it off until the next boot, and wifi.powersave=2 in NetworkManager for good",
                     name);
}

void check_wifi(void) {
    if (!wifi_visit(check_interface)) check_say("Wi-Fi", "none");
}
