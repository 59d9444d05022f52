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
#include "tools/cli/remote.h"

static const char USAGE[] = "Usage: tutti ctl [OPTION...] COMMAND\n"
                            "\n"
                            "  status                    what is playing, and each speaker\n"
                            "  play | stop\n"
                            "  switch ARRANGEMENT        on the next bar, or --on beat or --on phrase\n"
                            "  mode build-up|spread      one layer to a speaker, or all layers shared out\n"
                            "  songs | song TITLE        list the library, or change to a song\n"
                            "  volume SPEAKER 0..100     a SPEAKER is a seat, a name or an id\n"
                            "  mute SPEAKER | unmute SPEAKER\n"
                            "  trim SPEAKER MS           play up to 1000 ms later, or earlier if negative\n"
                            "  sessions | create NAME | end NAME\n"
                            "\n"
                            "  --server URL     (" DEFAULT_URL ")\n"
                            "  --session NAME   (" DEFAULT_SESSION ")\n"
                            "  --state-dir DIR  the server's, for its host key; TUTTI_HOST_KEY overrides it\n"
                            "  --json           print the API's answer\n";

typedef enum { AT_ROOT, AT_SESSION, AT_NAMED_SESSION, AT_SPEAKER } subject;
typedef enum { NO_VALUE, TEXT, NUMBER, TRUE, FALSE } value_kind;

typedef struct {
    const char *name, *operands;
    const char *method;
    subject at; /* the last two take the first operand */
    const char *path;
    const char *key; /* of the body's one value; TEXT and NUMBER take the last operand */
    value_kind kind;
    void (*print)(const json_t *answer);
} command;

static const command COMMANDS[] = {
    {"status", "", "GET", AT_SESSION, "", NULL, NO_VALUE, print_status},
    {"play", "", "POST", AT_SESSION, "/play", NULL, NO_VALUE, print_outcome},
    {"stop", "", "POST", AT_SESSION, "/stop", NULL, NO_VALUE, print_outcome},
    {"switch", " ARRANGEMENT", "POST", AT_SESSION, "/switch", "arrangement", TEXT, print_outcome},
    {"mode", " build-up|spread", "PATCH", AT_SESSION, "", "mode", TEXT, NULL},
    {"songs", "", "GET", AT_ROOT, "songs", NULL, NO_VALUE, print_songs},
    {"song", " TITLE", "POST", AT_SESSION, "/song", "song", TEXT, print_outcome},
    {"volume", " SPEAKER 0..100", "PATCH", AT_SPEAKER, "", "volume", NUMBER, print_speaker},
    {"mute", " SPEAKER", "PATCH", AT_SPEAKER, "", "muted", TRUE, print_speaker},
    {"unmute", " SPEAKER", "PATCH", AT_SPEAKER, "", "muted", FALSE, print_speaker},
    {"trim", " SPEAKER MS", "PATCH", AT_SPEAKER, "", "trim_ms", NUMBER, print_speaker},
    {"sessions", "", "GET", AT_ROOT, "sessions", NULL, NO_VALUE, print_sessions},
    {"create", " NAME", "POST", AT_ROOT, "sessions", "name", TEXT, print_outcome},
    {"end", " NAME", "DELETE", AT_NAMED_SESSION, "", NULL, NO_VALUE, NULL},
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

static json_t *make_body(const command *chosen, const char *operand, const char *point) {
    if (point && strcmp(chosen->name, "switch") != 0) arguments_reject("--on goes with switch");
    if (chosen->kind == NO_VALUE) return NULL;
    double number = 0;
    if (chosen->kind == NUMBER && !text_to_number(operand, -1e9, 1e9, &number))
        arguments_reject("%s takes a number, not \"%s\"", chosen->name, operand);
    json_t *value = chosen->kind == TEXT     ? json_string(operand)
                    : chosen->kind == NUMBER ? json_real(number)
                                             : json_boolean(chosen->kind == TRUE);
    json_t *body = json_pack("{so ss*}", chosen->key, value, "on", point);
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
    const command *chosen = find_command(words, count);
    if (chosen->at == AT_NAMED_SESSION) session = words[1];
    remote api = {0};
    if (!address_parse(url, &api.server, &api.why) || (session && !address_check_session(session, &api.why)))
        arguments_reject("%s", api.why.text);
    if (session) snprintf(api.server.session, sizeof api.server.session, "%s", session);

    json_t *body = make_body(chosen, words[count - 1], point);
    json_t *answer = remote_open(&api, state_dir) ? call(&api, chosen, words, body) : NULL;
    const bool ok = answer;
    if (!ok) log_error("%s", api.why.text);
    if (ok && as_json) {
        json_dumpf(answer, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        puts("");
    }
    if (ok && !as_json && chosen->print) chosen->print(answer);
    json_decref(answer);
    json_decref(body);
    remote_close(&api);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
