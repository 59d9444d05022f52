/* tutti-server's command line. */
#pragma once

#include "server/http/connection_limits.h"
#include "server/library/room_songs.h"

typedef struct {
    char **songs;
    int song_count;
    const char *library, *config, *state_dir, *listen, *public_url, *tls_cert, *tls_key; /* NULL when not given */
    int port;
    int rooms_per_address; /* 0 while rooms are off */
    room_quota room_quota;
    connection_limits limits;
} server_options;

/* Exits after --help, --version or a mistake. */
server_options options_parse(int argc, char **argv);
