/* tutti ctl: each command is one call to the API. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/wire.h"
#include "os/arguments.h"
#include "os/log.h"
#include "os/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/ctl_print.h"
#include "tools/cli/ctl_race.h"
#include "tools/cli/remote.h"

static const char USAGE[] = "Usage: tutti ctl [OPTION...] COMMAND\n"
                            "\n"
                            "  status                    what is playing, and each speaker\n"
                            "  follow                    print each event and each bar, until interrupted\n"
                            "  play | stop\n"
                            "  switch ARRANGEMENT        on the next bar, or --on beat or --on phrase\n"
                            "  songs | song TITLE        list the library, or change to a song\n"
                            "  mode build-up|spread      one layer to a speaker, or all layers shared out\n"
                            "  master 0..100 | mute-all | unmute-all\n"
                            "  level LAYER 0..100 | mute-layer LAYER | unmute-layer LAYER | solo LAYER | unsolo LAYER\n"
                            "  lock | unlock             keep newcomers out\n"
                            "  sessions | create NAME | end NAME\n"
                            "  race start | race abort | race help, for the rest\n"
                            "\n"
                            "A SPEAKER is a seat, a name or an id.\n"
                            "  volume SPEAKER 0..100 | mute SPEAKER | unmute SPEAKER\n"
                            "  trim SPEAKER MS           play up to 1000 ms later, or earlier if negative\n"
                            "  move SPEAKER SEAT         change places with whoever is there\n"
                            "  identify SPEAKER | rename SPEAKER NAME | remove SPEAKER\n"
                            "\n"
                            "  --server URL     (" DEFAULT_URL ")\n"
                            "  --session NAME   (" DEFAULT_SESSION ")\n"
                            "  --state-dir DIR  the server's, for its host key; TUTTI_HOST_KEY overrides it\n"
                            "  --json           print the API's answer; for follow, one event to a line\n";

typedef enum { AT_ROOT, AT_SESSION, AT_NAMED_SESSION, AT_LAYER, AT_SPEAKER } subject;
typedef enum { NO_VALUE, TEXT, NUMBER, TRUE, FALSE } value_kind;

typedef struct {
    const char *name, *operands;
    const char *method, *path;
    const char *key; /* of the body's one value */
    value_kind kind; /* TEXT and NUMBER take the last operand */
    subject at;      /* the last three take the first operand */
    void (*print)(const json_t *answer);
} command;

static const command COMMANDS[] = {
    {"status", "", "GET", "", NULL, NO_VALUE, AT_SESSION, print_status},
    {"follow", "", "GET", "/events", NULL, NO_VALUE, AT_SESSION, print_event},
    {"play", "", "POST", "/play", NULL, NO_VALUE, AT_SESSION, print_outcome},
    {"stop", "", "POST", "/stop", NULL, NO_VALUE, AT_SESSION, print_outcome},
    {"switch", " ARRANGEMENT", "POST", "/switch", "arrangement", TEXT, AT_SESSION, print_outcome},
    {"songs", "", "GET", "songs", NULL, NO_VALUE, AT_ROOT, print_songs},
    {"song", " TITLE", "POST", "/song", "song", TEXT, AT_SESSION, print_outcome},
    {"mode", " build-up|spread", "PATCH", "", "mode", TEXT, AT_SESSION, print_mix},
    {"master", " 0..100", "PATCH", "", "volume", NUMBER, AT_SESSION, print_mix},
    {"mute-all", "", "PATCH", "", "muted", TRUE, AT_SESSION, print_mix},
    {"unmute-all", "", "PATCH", "", "muted", FALSE, AT_SESSION, print_mix},
    {"level", " LAYER 0..100", "PATCH", "/mix", "level", NUMBER, AT_LAYER, print_mix},
    {"mute-layer", " LAYER", "PATCH", "/mix", "muted", TRUE, AT_LAYER, print_mix},
    {"unmute-layer", " LAYER", "PATCH", "/mix", "muted", FALSE, AT_LAYER, print_mix},
    {"solo", " LAYER", "PATCH", "/mix", "solo", TRUE, AT_LAYER, print_mix},
    {"unsolo", " LAYER", "PATCH", "/mix", "solo", FALSE, AT_LAYER, print_mix},
    {"lock", "", "PATCH", "", "locked", TRUE, AT_SESSION, print_mix},
    {"unlock", "", "PATCH", "", "locked", FALSE, AT_SESSION, print_mix},
    {"sessions", "", "GET", "sessions", NULL, NO_VALUE, AT_ROOT, print_sessions},
    {"create", " NAME", "POST", "sessions", "name", TEXT, AT_ROOT, print_outcome},
    {"end", " NAME", "DELETE", "", NULL, NO_VALUE, AT_NAMED_SESSION, NULL},
    {"volume", " SPEAKER 0..100", "PATCH", "", "volume", NUMBER, AT_SPEAKER, print_speaker},
    {"mute", " SPEAKER", "PATCH", "", "muted", TRUE, AT_SPEAKER, print_speaker},
    {"unmute", " SPEAKER", "PATCH", "", "muted", FALSE, AT_SPEAKER, print_speaker},
    {"trim", " SPEAKER MS", "PATCH", "", "trim_ms", NUMBER, AT_SPEAKER, print_speaker},
    {"move", " SPEAKER SEAT", "PATCH", "", "seat", NUMBER, AT_SPEAKER, print_speaker},
    {"rename", " SPEAKER NAME", "PATCH", "", "name", TEXT, AT_SPEAKER, print_speaker},
    {"identify", " SPEAKER", "POST", "/identify", NULL, NO_VALUE, AT_SPEAKER, print_speaker},
    {"remove", " SPEAKER", "DELETE", "", NULL, NO_VALUE, AT_SPEAKER, NULL},
};

static const command *find_command(char **words, int count) {
    if (!count) arguments_reject("ctl needs a command, such as status");
    for (const command *c = COMMANDS; c < COMMANDS + sizeof COMMANDS / sizeof *COMMANDS; c++) {
        if (strcmp(c->name, words[0]) != 0) continue;
        int operands = 0;
        for (const char *at = c->operands; *at; at++) operands += *at == ' ';
        if (count - 1 != operands) arguments_reject("the command is: tutti ctl %s%s", c->name, c->operands);
        return c;
    }
    arguments_reject("unknown ctl command \"%s\"", words[0]);
}

static json_t *make_value(const command *chosen, const char *operand) {
    double number;
    if (chosen->kind == TEXT) return json_string(operand);
    if (chosen->kind != NUMBER) return json_boolean(chosen->kind == TRUE);
    if (!text_to_number(operand, -1e9, 1e9, &number))
        arguments_reject("%s takes a number, not \"%s\"", chosen->name, operand);
    return json_real(number);
}

static json_t *make_body(const command *chosen, char **words, int count, const char *point) {
    if (point && strcmp(chosen->name, "switch") != 0) arguments_reject("--on goes with switch");
    if (chosen->kind == NO_VALUE) return NULL;
    json_t *body = json_pack("{so ss* ss*}", chosen->key, make_value(chosen, words[count - 1]), "on", point, "layer",
                             chosen->at == AT_LAYER ? words[1] : NULL);
    if (!body) arguments_reject("an argument is not UTF-8 text");
    return body;
}

/* A seat comes before a name, since guests choose their names. */
static bool find_speaker(remote *api, const char *who, char *id, size_t id_size) {
    json_t *status = remote_call(api, "GET", NULL, "sessions/%s", api->server.session);
    const json_t *speakers = json_object_get(status, "speakers");
    int seat, matches = 0;
    const bool by_seat = text_to_int(who, 1, (int)json_array_size(speakers), &seat);
    for (size_t i = 0; i < json_array_size(speakers); i++) {
        const json_t *speaker = json_array_get(speakers, i);
        const bool by_id = strcmp(wire_text(speaker, "id"), who) == 0;
        if (by_seat ? (int)i + 1 != seat : !by_id && strcmp(wire_text(speaker, "name"), who) != 0) continue;
        snprintf(id, id_size, "%s", wire_text(speaker, "id"));
        matches++;
    }
    if (status && matches != 1)
        failure_set(&api->why,
                    matches ? "several speakers are called \"%s\"; give the seat"
                            : "no speaker has the seat, name or id \"%s\"",
                    who);
    json_decref(status);
    return matches == 1;
}

static json_t *call(remote *api, const command *chosen, char **words, json_t *body) {
    char id[64];
    json_incref(body);
    if (chosen->at == AT_ROOT) return remote_call(api, chosen->method, body, "%s", chosen->path);
    if (chosen->at != AT_SPEAKER)
        return remote_call(api, chosen->method, body, "sessions/%s%s", api->server.session, chosen->path);
    if (find_speaker(api, words[1], id, sizeof id))
        return remote_call(api, chosen->method, body, "sessions/%s/speakers/%s%s", api->server.session, id,
                           chosen->path);
    json_decref(body);
    return NULL;
}

static json_t *call_race(remote *api, const race_request *race) {
    char id[64];
    if (race->speaker && !find_speaker(api, race->speaker, id, sizeof id)) return NULL;
    return remote_call(api, race->method, json_incref(race->body), "sessions/%s/race%s%s", api->server.session,
                       race->speaker ? "/speakers/" : race->path, race->speaker ? id : "");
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
    const bool is_race = count && strcmp(words[0], "race") == 0;
    const race_request race = is_race ? ctl_race_parse(words + 1, count - 1) : (race_request){0};
    const command *chosen = is_race ? &(command){.name = "race", .print = race.print} : find_command(words, count);
    if (chosen->at == AT_NAMED_SESSION) session = words[1];
    remote api = {0};
    if (!address_parse(url, &api.server, &api.why) || (session && !address_check_session(session, &api.why)))
        arguments_reject("%s", api.why.text);
    if (session) snprintf(api.server.session, sizeof api.server.session, "%s", session);

    json_t *body = make_body(chosen, words, count, point);
    if (chosen->print == print_event) api.on_event = as_json ? print_json_line : print_event;
    json_t *answer = NULL;
    if (remote_open(&api, state_dir)) answer = is_race ? call_race(&api, &race) : call(&api, chosen, words, body);
    const bool ok = answer;
    if (!ok) log_error("%s", api.why.text);
    if (ok && as_json && !api.on_event) {
        json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        puts("");
    }
    if (ok && !as_json && !api.on_event && chosen->print) chosen->print(answer);
    json_decref(answer);
    json_decref(body);
    json_decref(race.body);
    remote_close(&api);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
