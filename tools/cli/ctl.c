/* tutti ctl: each command is one call to the API. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/command.h"
#include "net/wire.h"
#include "os/arguments.h"
#include "os/log.h"
#include "os/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/ctl_print.h"
#include "tools/cli/ctl_queue.h"
#include "tools/cli/ctl_race.h"
#include "tools/cli/ctl_tuning.h"
#include "tools/cli/remote.h"

static const char USAGE[] = "Usage: tutti ctl [OPTION...] COMMAND\n"
                            "A LAYER is a name or a number. A SPEAKER is a seat, a name or an id.\n"
                            "\n%s"
                            "  queue help                list the commands of the queue\n"
                            "  race help                 list the commands of a race\n"
                            "  tune help                 list the commands that measure delays by microphone\n"
                            "  fader help                list the volumes that go from 0 to 1\n"
                            "\n"
                            "  --server URL     (" DEFAULT_URL ")\n"
                            "  --session NAME   (" DEFAULT_SESSION ")\n"
                            "  --state-dir DIR  the server's, for its host key; TUTTI_HOST_KEY overrides it\n"
                            "  --json           print the API's answer; for follow, one event to a line\n";

static void print_nothing(const json_t *answer) { (void)answer; }

static void (*const PRINTERS[])(const json_t *answer) = {
#define ROUTE(...)
#define LARGE_ROUTE(...)
#define CTL(name, operands, fields, printer, help) print_##printer,
#include "net/commands.def"
};

static void print_help_if_asked(char **words, int count) {
    char *lines = count == 2 && strcmp(words[1], "help") == 0 && *words[0] ? command_help(words[0]) : NULL;
    const bool is_asked = lines && *lines;
    if (is_asked) printf("Usage: tutti ctl %s [COMMAND]\n\n%s", words[0], lines);
    free(lines);
    if (is_asked) exit(EXIT_SUCCESS);
}

static command read_command(char **words, int count, const char *point) {
    command chosen;
    failure why;
    print_help_if_asked(words, count);
    if (!command_parse(words, count, &chosen, &why)) arguments_reject("%s", why.text);
    if (point && strcmp(words[0], "switch") != 0 && strcmp(words[0], "song") != 0 && strcmp(words[0], "effect") != 0)
        arguments_reject("--on goes with switch, song or effect");
    if (point && json_object_set_new(chosen.body, "on", json_string(point)) != 0)
        arguments_reject("--on is not UTF-8 text");
    return chosen;
}

static json_t *call(remote *api, const command *chosen) {
    const char *session = api->server.session;
    json_t *found = chosen->speaker ? remote_call(api, "POST", json_pack("{ss}", "speaker", chosen->speaker),
                                                  "sessions/%s/find", session)
                                    : NULL;
    if (chosen->speaker && !found) return NULL;
    char *path = command_path(chosen, session, fields_text(found, "id"));
    json_t *answer = remote_call(api, chosen->method, json_incref(chosen->body), "%s", path);
    free(path);
    json_decref(found);
    return answer;
}

int ctl_main(int argc, char **argv) {
    const char *url = DEFAULT_URL, *session = NULL, *state_dir = NULL, *point = NULL;
    bool as_json = false;
    const argument_option options[] = {
        {.name = "server", .value = &url},          {.name = "session", .value = &session},
        {.name = "state-dir", .value = &state_dir}, {.name = "on", .value = &point},
        {.name = "json", .flag = &as_json},         {0},
    };
    int count;
    char *lines = command_help(""), *usage = text_format(USAGE, lines);
    char **words = arguments_parse(argc, argv, options, usage, &count);
    const command chosen = read_command(words, count, point);
    void (*const print)(const json_t *answer) = PRINTERS[chosen.index];
    free(usage);
    free(lines);
    remote api = remote_from_options(url, session);

    if (print == print_event) api.on_event = as_json ? print_json_line : print_event;
    json_t *answer = remote_open(&api, state_dir) ? call(&api, &chosen) : NULL;
    const bool ok = answer;
    if (!ok) log_error("%s", api.why.text);
    if (ok && as_json && !api.on_event) {
        json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        puts("");
    }
    if (ok && !as_json && !api.on_event) print(answer);
    const bool is_unwell = print == print_health && !json_is_true(json_object_get(answer, "ok"));
    json_decref(answer);
    json_decref(chosen.body);
    remote_close(&api);
    return ok && !is_unwell ? EXIT_SUCCESS : EXIT_FAILURE;
}
