#include "server/app/banner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "server/http/public_url.h"
#include "server/http/qr.h"
#include "server/session/mix.h"
#include "server/session/roster.h"
#include "server/session/transport.h"

static const char *plural(int count) { return count == 1 ? "" : "s"; }

static void print_console_address(const char *label, const char *root, const char *host_key) {
    printf("  %-14s%shost/#key=", label, root);
    for (const char *c = host_key; *c; c++) printf(isalnum((unsigned char)*c) ? "%c" : "%%%02X", *c);
    puts("");
}

/* A browser lends its microphone to localhost, and to no other address without HTTPS. */
static void print_console_addresses(const char *host_key) {
    char *here = public_url_on_this_machine();
    print_console_address("Host console:", here ? here : public_url_root(), host_key);
    if (here && strcmp(here, public_url_root()) != 0)
        print_console_address("or elsewhere:", public_url_root(), host_key);
    free(here);
}

void banner_print(int port, const char *host_key, frame_time now) {
    const struct session *first = session_find(DEFAULT_SESSION, now);
    const song *packed = song_of_entry(transport_last_entry(first));
    const int layers = packed->shape.layer_count, arrangements = packed->shape.arrangement_count;
    const bool on_terminal = isatty(STDOUT_FILENO);
    json_t *others = public_url_others();
    puts("");
    qr_print(stdout, public_url_root(), on_terminal);
    printf("\n  Join:         %s\n", public_url_root());
    for (size_t i = 0; i < json_array_size(others); i++)
        printf("  %-14s%s\n", i ? "" : "or perhaps:", json_string_value(json_array_get(others, i)));
    if (on_terminal) print_console_addresses(host_key);
    puts("");
    fflush(stdout);
    json_decref(others);
    if (!layers) log_line("waiting for a song, on port %d; `tutti ctl song TITLE` chooses another", port);
    if (layers)
        log_line("serving \"%s\", %d layer%s in %d arrangement%s, on port %d", packed->title, layers, plural(layers),
                 arrangements, plural(arrangements), port);
    if (transport_is_stopped(first)) log_line("the host has stopped the music; `tutti ctl play` starts it");
    if (mix_is_muted(first)) log_line("the host has muted everything; `tutti ctl unmute-all` undoes it");
    if (roster_is_locked(first)) log_line("the host has locked the session; `tutti ctl unlock` lets newcomers in");
}
