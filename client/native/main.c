/* tutti-speaker: the command line, and the order in which the parts start and stop. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "audio/devices.h"
#include "client/native/cache.h"
#include "client/native/card_choice.h"
#include "client/native/card_keeper.h"
#include "client/native/check/check.h"
#include "client/native/finder.h"
#include "client/native/link.h"
#include "client/native/listening_process.h"
#include "client/native/speaker.h"
#include "client/native/status_line.h"
#include "client/native/watchdog.h"
#include "net/loop.h"
#include "net/service.h"
#include "net/wire.h"
#include "os/arguments.h"
#include "os/files.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"

enum { TICK_MS = 1000, STATUS_MS = 200, OWN_MAPPING_BYTES = 32768, MAX_CACHE_MB = 1000000 };
enum { HOST_NAME_BYTES = 48 }; /* which leaves room in a name for the instance */

static const char USAGE[] =
    "Usage: tutti-speaker [URL] [OPTION...]\n"
    "Joins a session as a speaker. The URL is http://HOST:4440/, or http://HOST:4440/s/NAME/ for\n"
    "another session than main. With none, it looks on this machine and on the network, and stays\n"
    "with the first server that it joins.\n"
    "\n"
    "  --name NAME        what the host sees (this machine's name)\n"
    "  --session NAME     the session to join (the URL's, or main)\n"
    "  --device NAME      the sound card, or a part of its name (the default one)\n"
    "  --microphone NAME  one that the host may tune the room with, or \"default\"\n"
    "  --list-devices     show the sound cards and microphones\n"
    "  --check            try the sound card and the network, and say what to change\n"
    "  --trace FILE       with --check, record a minute of the card's timestamps\n"
    "  --cache-limit MB   the most that downloads may take on the disk (1000)\n"
    "  --state-dir DIR    for this speaker's identity (~/.local/state/tutti/speaker)\n";

typedef struct {
    const char *name, *session, *device, *microphone, *state_dir;
    const address *server; /* NULL to search */
} choices;

static identity own;

static void on_tick(uv_timer_t *unused) {
    (void)unused;
    watchdog_set(WATCH_LOOP);
    status_line_update();
}

static void on_status_due(uv_timer_t *unused) {
    (void)unused;
    status_line_update();
}

static const char *default_name(void) {
    static char name[SPEAKER_MAX_NAME_BYTES + 1];
    char host[256] = "", cut[HOST_NAME_BYTES + 1];
    gethostname(host, sizeof host - 1);
    text_disarm(host);
    text_copy_name(cut, sizeof cut, *host ? host : "speaker");
    snprintf(name, sizeof name, own.instance > 1 ? "%s-%d" : "%s", cut, own.instance);
    return name;
}

/* A service that ended would be started again at once, and so rejoin. */
static void stay_removed(void) {
    log_line("the host has removed this speaker%s", log_is_terminal() ? "" : "; it is silent until it is restarted");
    watchdog_clear(WATCH_LOOP);
    if (!log_is_terminal()) loop_run();
}

static bool play(const choices *chosen, failure *why) {
    /* Segments go straight back to the system when they are freed, whichever thread decoded them. */
    memory_keep_small(OWN_MAPPING_BYTES);
    log_limit_repeats();
    const bool attended = !watchdog_start() && log_is_terminal();
    if (!identity_load(&own, chosen->state_dir, chosen->name, chosen->device, why) ||
        !finder_init(chosen->server, chosen->session, own.folder, why) ||
        !card_keeper_start(chosen->device, own.folder, attended, why) ||
        !speaker_start(chosen->name ? chosen->name : default_name(), chosen->microphone, &own, why))
        return false;
    service_start();
    static uv_timer_t tick, status;
    loop_timer_init(&tick, NULL);
    loop_timer_init(&status, NULL);
    uv_timer_start(&tick, on_tick, TICK_MS, TICK_MS);
    if (log_is_terminal()) uv_timer_start(&status, on_status_due, 0, STATUS_MS);
    loop_run();
    if (!identity_is_asked_back()) watchdog_expect_end();
    uv_timer_stop(&tick);
    uv_timer_stop(&status);
    log_status("%s", "");
    card_keeper_stop();
    if (link_was_removed() && !identity_is_asked_back()) stay_removed();
    if (identity_is_asked_back()) watchdog_start_afresh();
    watchdog_set(WATCH_LOOP);
    speaker_stop();
    return true;
}

/* With the card and the server that the first speaker of this state folder stays with. */
static bool check(const choices *chosen, const char *trace_path) {
    failure why;
    char *usual = files_state_folder("speaker");
    char *folder = text_format("%s/1", chosen->state_dir ? chosen->state_dir : usual);
    const bool ok =
        card_choice_init(chosen->device, folder, &why) && finder_init(chosen->server, chosen->session, folder, &why);
    free(folder);
    free(usual);
    if (!ok) log_error("%s", why.text);
    return ok && check_run(trace_path);
}

/* Most speakers have no microphone, which is no fault. */
static bool print_devices(failure *why) {
    if (!devices_list(AUDIO_OUTPUT, why)) return false;
    devices_list(AUDIO_INPUT, why);
    return true;
}

int main(int argc, char **argv) {
    static address server;
    choices chosen = {0};
    const char *cache_limit = NULL, *trace_path = NULL;
    bool list_devices = false, checks = false;
    const argument_option options[] = {
        {.name = "name", .value = &chosen.name},           {.name = "session", .value = &chosen.session},
        {.name = "device", .value = &chosen.device},       {.name = "microphone", .value = &chosen.microphone},
        {.name = "list-devices", .flag = &list_devices},   {.name = "check", .flag = &checks},
        {.name = "trace", .value = &trace_path},           {.name = "cache-limit", .value = &cache_limit},
        {.name = "state-dir", .value = &chosen.state_dir}, {0},
    };
    int count;
    listening_process_run_if_child(argc, argv);
    watchdog_keep_command(argc, argv);
    char **words = arguments_parse(argc, argv, options, USAGE, &count);
    failure why;
    if (count > 1) arguments_reject("one URL is enough; \"%s\" is one too many", words[1]);
    if (count && !address_parse(words[0], &server, &why)) arguments_reject("%s", why.text);
    if (count) chosen.server = &server;
    if (!chosen.session) chosen.session = count ? server.session : DEFAULT_SESSION;
    if (!address_check_session(chosen.session, &why)) arguments_reject("--session: %s", why.text);
    if (chosen.name && !wire_check_speaker_name(chosen.name, &why)) arguments_reject("--name: %s", why.text);
    cache_set_limit(cache_limit ? arguments_int("--cache-limit", cache_limit, 1, MAX_CACHE_MB)
                                : CACHE_DEFAULT_LIMIT_MB);

    if (trace_path && !checks) arguments_reject("--trace goes with --check");
    if (checks) return check(&chosen, trace_path) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (list_devices ? print_devices(&why) : play(&chosen, &why)) return EXIT_SUCCESS;
    log_error("%s", why.text);
    return EXIT_FAILURE;
}
