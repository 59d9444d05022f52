/* tutti ctl: each command is one call to the API. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/command.h"
#include "net/wire.h"
#include "os/arguments.h"
#include "os/log.h"
#include "tools/cli/commands.h"
#include "tools/cli/ctl_print.h"
#include "tools/cli/ctl_race.h"
#include "tools/cli/remote.h"

static const char USAGE[] =
    "Usage: tutti ctl [OPTION...] COMMAND\n"
    "\n"
    "  status                    what is playing, and each speaker\n"
    "  follow                    print each event and each bar, until interrupted\n"
    "  play | stop\n"
    "  switch ARRANGEMENT        on the next bar, or --on beat or --on phrase\n"
    "  songs | song TITLE        list the library, or change to a song; --on ready fetches it first\n"
    "  mode build-up|spread|pinned  a layer each, all layers shared out, or as the config says\n"
    "  master 0..100 | mute-all | unmute-all\n"
    "  level LAYER 0..100 | mute-layer LAYER | unmute-layer LAYER | solo LAYER | unsolo LAYER\n"
    "  lock | unlock             keep newcomers out\n"
    "  sessions | create NAME | end NAME\n"
    "  health                    list the problems, and fail if there are any\n"
    "  reload                    read the config file and the library's files again\n"
    "  effect NAME X Y [X Y...] [SECONDS]  at a place on the floor plan, or along a path\n"
    "  race start | race abort | race help, for the rest\n"
    "\n"
    "A SPEAKER is a seat, a name or an id.\n"
    "  volume SPEAKER 0..100 | mute SPEAKER | unmute SPEAKER\n"
    "  trim SPEAKER MS           play up to 1000 ms later, or earlier if negative\n"
    "  move SPEAKER SEAT         change places with whoever is there\n"
    "  test SPEAKER chirp|sweep|music [OUTPUT]  sound it alone for 5 s\n"
    "  identify SPEAKER | rename SPEAKER NAME | remove SPEAKER\n"
    "\n"
    "  --server URL     (" DEFAULT_URL ")\n"
    "  --session NAME   (" DEFAULT_SESSION ")\n"
    "  --state-dir DIR  the server's, for its host key; TUTTI_HOST_KEY overrides it\n"
    "  --json           print the API's answer; for follow, one event to a line\n";

static const char RACE_USAGE[] = "Usage: tutti ctl race [COMMAND]\n"
                                 "\n"
                                 "  status                    the phase, the cars and the line-up; the default\n"
                                 "  open | start | abort      go to the lobby, start a heat, or go back to the lobby\n"
                                 "  close                     back to the music\n"
                                 "  laps 0..20                0 suits them to the track\n"
                                 "  difficulty easy|normal|hard\n"
                                 "  cars 1..8                 the computer fills the field up to this\n"
                                 "  players 0..4              drivers on the console's keyboard\n"
                                 "  track NUMBER              keep to one track; 0 is a new one every heat\n"
                                 "  repeat on|off             start heats by themselves\n"
                                 "  screen SPEAKER 0..12      its place in the line-up from the left; 0 is none\n"
                                 "  drive SPEAKER | watch SPEAKER\n"
                                 "  place SPEAKER X Y         in percent of the table from its top left\n"
                                 "  unplace SPEAKER\n"
                                 "  leaderboard | clear-leaderboard\n";

static void (*const PRINTERS[ANSWER_KINDS])(const json_t *answer) = {
    [ANSWER_STATUS] = print_status, [ANSWER_OUTCOME] = print_outcome,         [ANSWER_SONGS] = print_songs,
    [ANSWER_MIX] = print_mix,       [ANSWER_SESSIONS] = print_sessions,       [ANSWER_SPEAKER] = print_speaker,
    [ANSWER_RACE] = print_race,     [ANSWER_LEADERBOARD] = print_leaderboard, [ANSWER_HEALTH] = print_health,
};

static command read_command(char **words, int count, const char *point) {
    command chosen;
    failure why;
    if (count == 2 && strcmp(words[0], "race") == 0 && strcmp(words[1], "help") == 0) {
        fputs(RACE_USAGE, stdout);
        exit(EXIT_SUCCESS);
    }
    if (!command_parse(words, count, &chosen, &why)) arguments_reject("%s", why.text);
    if (point && strcmp(words[0], "switch") != 0 && strcmp(words[0], "song") != 0)
        arguments_reject("--on goes with switch or song");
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
    char **words = arguments_parse(argc, argv, options, USAGE, &count);
    const command chosen = read_command(words, count, point);
    remote api = remote_from_options(url, session);

    if (chosen.answer == ANSWER_EVENTS) api.on_event = as_json ? print_json_line : print_event;
    json_t *answer = remote_open(&api, state_dir) ? call(&api, &chosen) : NULL;
    const bool ok = answer;
    if (!ok) log_error("%s", api.why.text);
    if (ok && as_json && !api.on_event) {
        json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        puts("");
    }
    if (ok && !as_json && PRINTERS[chosen.answer]) PRINTERS[chosen.answer](answer);
    const bool is_unwell = chosen.answer == ANSWER_HEALTH && !json_is_true(json_object_get(answer, "ok"));
    json_decref(answer);
    json_decref(chosen.body);
    remote_close(&api);
    return ok && !is_unwell ? EXIT_SUCCESS : EXIT_FAILURE;
}
