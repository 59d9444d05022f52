/* tutti-speaker: the command line, and the order in which the parts start and stop. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "audio/devices.h"
#include "client/native/follower.h"
#include "client/native/output.h"
#include "client/native/status_line.h"
#include "net/loop.h"
#include "net/wire.h"
#include "os/arguments.h"
#include "os/log.h"

enum { STATUS_MS = 200, OWN_MAPPING_BYTES = 32768 };

static const char USAGE[] =
    "Usage: tutti-speaker [URL] [OPTION...]\n"
    "Joins a session as a speaker. The URL is http://HOST:4440/, or http://HOST:4440/s/NAME/ for\n"
    "another session than main; with none, the server on this machine.\n"
    "\n"
    "  --name NAME      what the host sees (this machine's name)\n"
    "  --device NAME    the sound card, or a part of its name (the default one)\n"
    "  --list-devices   show the sound cards\n"
    "  --state-dir DIR  for this speaker's identity (~/.local/state/tutti/speaker)\n";

static address server;
static identity own;

static void on_tick(uv_timer_t *unused) {
    (void)unused;
    output_watch();
    follower_tick();
    status_line_update();
}

static void on_status_due(uv_timer_t *unused) {
    (void)unused;
    status_line_update();
}

static const char *default_name(void) {
    static char name[SPEAKER_MAX_NAME_BYTES + 1];
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    snprintf(name, sizeof name, own.instance > 1 ? "%.48s-%d" : "%.48s", *host ? host : "speaker", own.instance);
    return name;
}

static bool play(const char *name, const char *device, const char *state_dir, failure *why) {
    /* Segments go straight back to the system when they are freed, whichever thread decoded them. */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_ARENA_MAX, 1);
    if (!identity_load(&own, state_dir, name, device, why) || !output_open(device, why) ||
        !follower_start(&server, name ? name : default_name(), &own, why))
        return false;
    static uv_timer_t tick, status;
    loop_timer_init(&tick, NULL);
    loop_timer_init(&status, NULL);
    uv_timer_start(&tick, on_tick, REPORT_INTERVAL_MS, REPORT_INTERVAL_MS);
    if (log_is_terminal()) uv_timer_start(&status, on_status_due, 0, STATUS_MS);
    loop_run();
    uv_timer_stop(&tick);
    uv_timer_stop(&status);
    log_status("%s", "");
    output_close();
    follower_stop();
    return true;
}

int main(int argc, char **argv) {
    const char *name = NULL, *device = NULL, *state_dir = NULL;
    bool list_devices = false;
    const argument_option options[] = {
        {.name = "name", .value = &name},
        {.name = "device", .value = &device},
        {.name = "list-devices", .flag = &list_devices},
        {.name = "state-dir", .value = &state_dir},
        {0},
    };
    int count;
    char **words = arguments_parse(argc, argv, options, USAGE, &count);
    failure why;
    if (count > 1) arguments_reject("one URL is enough; \"%s\" is one too many", words[1]);
    if (!address_parse(count ? words[0] : DEFAULT_URL, &server, &why)) arguments_reject("%s", why.text);
    if (name && !wire_check_speaker_name(name, &why)) arguments_reject("--name: %s", why.text);

    if (list_devices ? devices_list(DEVICES_OUTPUT, &why) : play(name, device, state_dir, &why)) return EXIT_SUCCESS;
    log_error("%s", why.text);
    return EXIT_FAILURE;
}
