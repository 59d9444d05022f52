/* tutti calibrate: the command line, and the order of the steps. */
#include <stdlib.h>
#include <string.h>

#include "audio/devices.h"
#include "net/wire.h"
#include "os/arguments.h"
#include "os/log.h"
#include "os/text.h"
#include "tools/cli/calibrate/measuring.h"
#include "tools/cli/calibrate/results.h"
#include "tools/cli/commands.h"

static const char USAGE[] = "Usage: tutti calibrate [OPTION...]\n"
                            "Tunes the room with a microphone on this machine: all speakers play a noise at once, and\n"
                            "each then plays early by the delay that was measured. It takes 5 to 12 s.\n"
                            "\n"
                            "  --dry-run             measure and show, but change nothing\n"
                            "  --match-levels        also turn them down to be equally loud at the microphone\n"
                            "  --microphone X,Y[,H]  where it stands on the floor plan, H metres below the speakers;\n"
                            "                        the sound's travel time is then subtracted\n"
                            "  --device NAME         the microphone, or a part of its name (the default one)\n"
                            "  --list-devices        show the microphones\n"
                            "  --json                print the results as JSON\n"
                            "  --server URL          (" DEFAULT_URL ")\n"
                            "  --session NAME        (" DEFAULT_SESSION ")\n"
                            "  --state-dir DIR       the server's, for its host key; TUTTI_HOST_KEY overrides it\n";

enum { MAX_METRES = 1000, EXIT_BY_SIGNAL = 128 };

typedef struct {
    measuring_wishes measuring;
    bool as_json;
} wishes;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) { interrupted = number; }

/* In place of the loop's own handlers, which would abandon a call half way. A second signal ends the program. */
static void catch_signals(void) {
    const struct sigaction once = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
}

static microphone_place parse_place(const char *text) {
    double metres[3] = {0};
    char *copy = text_format("%s", text), *rest = copy;
    int count = 0;
    while (rest && count < 3 && text_to_number(strsep(&rest, ","), -MAX_METRES, MAX_METRES, &metres[count])) count++;
    int commas = 0;
    for (const char *at = text; *at; at++) commas += *at == ',';
    free(copy);
    if (count < 2 || count != commas + 1)
        arguments_reject("--microphone takes X,Y or X,Y,H in metres from %d to %d, not \"%s\"", -MAX_METRES, MAX_METRES,
                         text);
    return (microphone_place){metres[0], metres[1], metres[2]};
}

/* Whether the config file has a problem under this key of the exhibit's status, which only matters to listed speakers.
 */
static bool file_has_problem(remote *api, const target_list *list, const char *key, failure *problem) {
    json_t *exhibit = list->items[0].output ? remote_call(api, "GET", NULL, "exhibit") : NULL;
    failure_set(problem, "%s", fields_text(exhibit, key));
    json_decref(exhibit);
    return *problem->text;
}

static bool measure_and_set(remote *api, const wishes *wanted, target_list *list, failure *why) {
    const bool dry_run = wanted->measuring.dry_run;
    if (!targets_load(api, list, why)) return false;
    if (!dry_run && file_has_problem(api, list, "error", why))
        return FAIL(why, "the config file has an error, so the results could not be saved; correct it first: %s",
                    why->text);
    if (wanted->measuring.place && !targets_have_position(list))
        return FAIL(why, "no speaker has a position on the floor plan, which --microphone needs");
    json_t *tuning = measuring_run(api, wanted->measuring, &interrupted, why);
    if (!tuning) return false;
    if (json_is_true(json_object_get(tuning, "clipped")))
        log_error("the sound was too loud for the microphone; turn its gain down");
    targets_align(list, tuning);
    json_decref(tuning);
    if (dry_run || targets_apply(api, list, wanted->measuring.match_levels, why)) return true;
    json_decref(remote_call(api, "POST", NULL, "sessions/%s/tuning/undo", api->server.session));
    return false;
}

static int calibrate(remote *api, const wishes *wanted) {
    target_list list;
    failure why;
    catch_signals();
    if (!measure_and_set(api, wanted, &list, &why)) {
        log_error("nothing was changed: %s", why.text);
        targets_free(&list);
        return interrupted ? EXIT_BY_SIGNAL + interrupted : EXIT_FAILURE;
    }
    const results_scope scope = {!wanted->measuring.dry_run, wanted->measuring.match_levels, wanted->measuring.place};
    (wanted->as_json ? results_print_json : results_print_table)(&list, scope);
    bool whole = !scope.applied || !file_has_problem(api, &list, "unsaved", &why);
    if (!whole) log_error("the new settings will be lost when the server stops: %s", why.text);
    for (int i = 0; i < list.count; i++) whole &= !list.items[i].refused;
    targets_free(&list);
    return whole ? EXIT_SUCCESS : EXIT_FAILURE;
}

int calibrate_main(int argc, char **argv) {
    const char *url = DEFAULT_URL, *session = NULL, *state_dir = NULL, *place_text = NULL;
    bool list_devices = false;
    wishes wanted = {0};
    const argument_option options[] = {
        {.name = "dry-run", .flag = &wanted.measuring.dry_run},
        {.name = "match-levels", .flag = &wanted.measuring.match_levels},
        {.name = "microphone", .value = &place_text},
        {.name = "device", .value = &wanted.measuring.device},
        {.name = "list-devices", .flag = &list_devices},
        {.name = "json", .flag = &wanted.as_json},
        {.name = "server", .value = &url},
        {.name = "session", .value = &session},
        {.name = "state-dir", .value = &state_dir},
        {0},
    };
    int count;
    char **words = arguments_parse(argc, argv, options, USAGE, &count);
    if (count) arguments_reject("calibrate takes only options, not \"%s\"", words[0]);
    const microphone_place place = place_text ? parse_place(place_text) : (microphone_place){0};
    if (place_text) wanted.measuring.place = &place;
    remote api = remote_from_options(url, session);

    int status = EXIT_SUCCESS;
    if (!(list_devices ? devices_list(AUDIO_INPUT, &api.why) : remote_open(&api, state_dir))) {
        log_error("%s", api.why.text);
        status = EXIT_FAILURE;
    } else if (!list_devices) {
        status = calibrate(&api, &wanted);
    }
    remote_close(&api);
    return status;
}
