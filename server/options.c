#include "server/options.h"

#include <stddef.h>

#include "net/address.h"
#include "os/arguments.h"

static const char USAGE[] =
    "Usage: tutti-server [SONG...] [OPTION...]\n"
    "Serves songs to speakers and keeps them in time. A SONG is a folder of audio files, or one\n"
    "with a song.json. The first one plays; with none, the bundled song does.\n"
    "\n"
    "  --library DIR     also offer every song in this folder\n"
    "  --port PORT       for HTTP, and for clock probes over UDP (4440; 0 picks a free one)\n"
    "  --listen ADDRESS  only this IPv4 or IPv6 address (all of them)\n"
    "  --state-dir DIR   for the host key, seats and settings (~/.local/state/tutti/server)\n";

server_options options_parse(int argc, char **argv) {
    server_options chosen = {0};
    const char *port = NULL;
    const argument_option options[] = {
        {.name = "library", .value = &chosen.library},
        {.name = "port", .value = &port},
        {.name = "listen", .value = &chosen.listen},
        {.name = "state-dir", .value = &chosen.state_dir},
        {0},
    };
    chosen.songs = arguments_parse(argc, argv, options, USAGE, &chosen.song_count);
    chosen.port = port ? arguments_int("--port", port, 0, 65535) : DEFAULT_PORT;
    return chosen;
}
