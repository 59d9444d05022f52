/* tutti-load: a crowd of simulated speakers, for tools/bench/scale and the tests. */
#include <arpa/inet.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/arguments.h"
#include "os/memory.h"
#include "tools/load/guest.h"

enum { MAX_GUESTS = 50000, MAX_FIRST = 1000000, LOOPBACK_NET = 127 };

static const char USAGE[] =
    "Usage: tutti-load URL [PAGE_FILE...] [OPTION...]\n"
    "Joins simulated speakers to a server on this machine, at http://127.x.x.x:PORT/. Each first\n"
    "fetches the PAGE_FILEs, which are paths below the session's address. For every line on standard\n"
    "input it prints a line of JSON for each speaker, and it ends when the input does.\n"
    "\n"
    "  --speakers N      how many (100); a phone takes one descriptor, and a native speaker two\n"
    "  --first N         the first one's number, which sets its name, address and seed (1)\n"
    "  --over SECONDS    they arrive evenly over this time (1)\n"
    "  --session NAME    in the stead of the URL's; with several, each gets an equal share in turn\n"
    "  --phones          they probe over the WebSocket, and not over UDP\n"
    "  --have-stems      they have the stems in their caches already\n"
    "  --network NAME    the delays to add: loopback, wired, wifi or crowded (loopback)\n";

static const char *const NETWORK_NAMES[] = {"loopback", "wired", "wifi", "crowded", NULL};
static const network_model LOOPBACK;
static const network_model *const NETWORKS[] = {&LOOPBACK, &WIRED, &WIFI, &CROWDED};

static crowd all;
static guest *guests;
static int guest_count, session_count;
static const char *sessions[MAX_GUESTS];

static void add_session(const char *name) {
    failure why;
    if (session_count == MAX_GUESTS) arguments_reject("--session: the limit is %d of them", MAX_GUESTS);
    if (!address_check_session(name, &why)) arguments_reject("--session: %s", why.text);
    sessions[session_count++] = name;
}

static void read_url(const char *url) {
    failure why;
    struct in_addr number;
    if (!address_parse(url, &all.server, &why)) arguments_reject("%s", why.text);
    if (all.server.secure || inet_pton(AF_INET, all.server.host, &number) != 1 ||
        ntohl(number.s_addr) >> 24 != LOOPBACK_NET)
        arguments_reject("%s: the load goes only to this machine, at http://127.x.x.x:PORT/", url);
}

static void on_input(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    char typed;
    if (read(STDIN_FILENO, &typed, 1) != 1) {
        uv_stop(poll->loop);
    } else if (typed == '\n') {
        for (int i = 0; i < guest_count; i++) guest_print(&guests[i]);
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    static uv_poll_t input;
    const char *speakers = "100", *first = "1", *over = "1", *network = NETWORK_NAMES[0];
    const argument_option options[] = {
        {.name = "speakers", .value = &speakers},
        {.name = "first", .value = &first},
        {.name = "over", .value = &over},
        {.name = "session", .each = add_session},
        {.name = "phones", .flag = &all.are_phones},
        {.name = "have-stems", .flag = &all.have_stems},
        {.name = "network", .value = &network},
        {0},
    };
    int word_count;
    char **words = arguments_parse(argc, argv, options, USAGE, &word_count);
    if (!word_count) arguments_reject("give the server's URL");
    read_url(words[0]);
    if (!session_count) add_session(all.server.session);
    all.page_paths = words + 1;
    all.page_count = word_count - 1;
    all.network = NETWORKS[arguments_choice("--network", network, NETWORK_NAMES)];
    guest_count = arguments_int("--speakers", speakers, 1, MAX_GUESTS);
    const int first_number = arguments_int("--first", first, 1, MAX_FIRST);
    const double over_ms = 1000 * arguments_number("--over", over, 0, 3600);
    if (uv_poll_init(uv_default_loop(), &input, STDIN_FILENO) != 0)
        arguments_reject("standard input must be a terminal or a pipe");

    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    guests = memory_new(guest_count, sizeof *guests);
    for (int i = 0; i < guest_count; i++) {
        uv_update_time(uv_default_loop());
        guest_start(&guests[i], &all, first_number + i, sessions[(int64_t)i * session_count / guest_count],
                    (uint64_t)(over_ms * i / guest_count));
    }
    uv_poll_start(&input, UV_READABLE, on_input);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    return EXIT_SUCCESS;
}
