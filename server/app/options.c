#include "server/app/options.h"

#include <string.h>

#include "net/address.h"
#include "os/arguments.h"
#include "server/http/public_url.h"
#include "server/rooms/rooms.h"

static const char USAGE[] =
    "Usage: tutti-server [SONG...] [OPTION...]\n"
    "Serves songs to speakers and keeps them in time. A SONG is a folder of audio files, or one\n"
    "with a song.json. The first one plays; with none, the bundled song does.\n"
    "\n"
    "  --library DIR     also offer every song in this folder\n"
    "  --config FILE     an exhibit's playlists, hours and speakers (exhibit.json in the state folder)\n"
    "  --port PORT       for HTTP, and for clock probes over UDP (4440; 0 picks a free one)\n"
    "  --listen ADDRESS  only this IPv4 or IPv6 address (all of them)\n"
    "  --public-url URL  the address for the QR code, if not this machine's own\n"
    "  --tls-cert FILE   with --tls-key FILE, serve HTTPS; both are PEM files\n"
    "  --proxy ADDRESS   believe X-Forwarded-For from this address, as from this machine; may repeat\n"
    "  --per-address N   the most speakers from one address (no limit, since a NAT hides many)\n"
    "  --rooms open|off  let anybody start a room of their own, and be its host (off)\n"
    "  --rooms-per-address N  the most rooms that one address may have at once (10)\n"
    "  --room-quota MB   let each room upload this much of its own songs (none)\n"
    "  --room-quota-total MB  the most for all rooms together (20 times --room-quota)\n"
    "  --state-dir DIR   for the host key, seats and settings (~/.local/state/tutti/server)\n";

static connection_limits limits;

static void add_proxy(const char *text) {
    if (limits.proxy_count == CONNECTION_MAX_PROXIES)
        arguments_reject("--proxy: the limit is %d of them", CONNECTION_MAX_PROXIES);
    if (!ip_number_parse(text, &limits.proxies[limits.proxy_count++]))
        arguments_reject("--proxy %s: not an IPv4 or IPv6 address", text);
}

static void check_public_url(const char *url) {
    failure why;
    if (!public_url_check(url, &why)) arguments_reject("--public-url %s", why.text);
}

static room_quota parse_quota(const char *each, const char *total) {
    enum { MB = 1000000, MAX_EACH_MB = 100000, MAX_TOTAL_MB = 100 * MAX_EACH_MB };
    if (total && !each) arguments_reject("--room-quota-total needs --room-quota");
    const int each_mb = each ? arguments_int("--room-quota", each, 0, MAX_EACH_MB) : 0;
    const int total_mb =
        total ? arguments_int("--room-quota-total", total, each_mb, MAX_TOTAL_MB) : ROOM_QUOTAS_IN_ALL * each_mb;
    return (room_quota){(double)each_mb * MB, (double)total_mb * MB};
}

server_options options_parse(int argc, char **argv) {
    server_options chosen = {0};
    const char *port = NULL, *per_address = NULL, *rooms = "off", *rooms_per_address = NULL;
    const char *quota = NULL, *quota_total = NULL;
    const argument_option options[] = {
        {.name = "library", .value = &chosen.library},
        {.name = "port", .value = &port},
        {.name = "listen", .value = &chosen.listen},
        {.name = "state-dir", .value = &chosen.state_dir},
        {.name = "public-url", .value = &chosen.public_url},
        {.name = "tls-cert", .value = &chosen.tls_cert},
        {.name = "tls-key", .value = &chosen.tls_key},
        {.name = "config", .value = &chosen.config},
        {.name = "proxy", .each = add_proxy},
        {.name = "per-address", .value = &per_address},
        {.name = "rooms", .value = &rooms},
        {.name = "rooms-per-address", .value = &rooms_per_address},
        {.name = "room-quota", .value = &quota},
        {.name = "room-quota-total", .value = &quota_total},
        {0},
    };
    chosen.songs = arguments_parse(argc, argv, options, USAGE, &chosen.song_count);
    chosen.port = port ? arguments_int("--port", port, 0, 65535) : DEFAULT_PORT;
    chosen.limits = limits;
    if (per_address) chosen.limits.seats_per_address = arguments_int("--per-address", per_address, 1, MAX_SEATS);
    if (arguments_choice("--rooms", rooms, (const char *const[]){"off", "open", NULL}))
        chosen.rooms_per_address = rooms_per_address
                                       ? arguments_int("--rooms-per-address", rooms_per_address, 1, MAX_ROOMS)
                                       : ROOMS_PER_ADDRESS;
    else if (rooms_per_address || quota)
        arguments_reject("%s needs --rooms open", quota ? "--room-quota" : "--rooms-per-address");
    chosen.room_quota = parse_quota(quota, quota_total);
    if (!chosen.tls_cert != !chosen.tls_key) arguments_reject("--tls-cert and --tls-key go together");
    if (chosen.public_url) check_public_url(chosen.public_url);
    return chosen;
}
