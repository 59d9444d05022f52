#include "net/command.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "net/address.h"
#include "os/text.h"

static const double MAX_NUMBER = 1e10;

/* In a pattern, "~" is the session and "@" is the speaker that the first operand names. A field takes its value from
 * the next operand, as `$` text, `#` a number or `?` on or off; `=` is followed by JSON; `>` is a place, of two; and
 * `*` is a path, of all that are left. Operands in brackets may be left out. */
static const struct {
    const char *name, *operands, *method, *pattern;
    const char *fields[2];
    answer_kind answer;
} COMMANDS[] = {
    {"status", "", "GET", "~", {0}, ANSWER_STATUS},
    {"follow", "", "GET", "~/events", {0}, ANSWER_EVENTS},
    {"play", "", "POST", "~/play", {0}, ANSWER_OUTCOME},
    {"stop", "", "POST", "~/stop", {0}, ANSWER_OUTCOME},
    {"switch", " ARRANGEMENT [beat|bar|phrase]", "POST", "~/switch", {"arrangement$", "on$"}, ANSWER_OUTCOME},
    {"songs", "", "GET", "songs", {0}, ANSWER_SONGS},
    {"song", " TITLE [bar|ready]", "POST", "~/song", {"song$", "on$"}, ANSWER_OUTCOME},
    {"mode", " build-up|spread|pinned", "PATCH", "~", {"mode$"}, ANSWER_MIX},
    {"master", " 0..100", "PATCH", "~", {"volume#"}, ANSWER_MIX},
    {"mute-all", "", "PATCH", "~", {"muted=true"}, ANSWER_MIX},
    {"unmute-all", "", "PATCH", "~", {"muted=false"}, ANSWER_MIX},
    {"level", " LAYER 0..100", "PATCH", "~/mix", {"layer$", "level#"}, ANSWER_MIX},
    {"mute-layer", " LAYER", "PATCH", "~/mix", {"layer$", "muted=true"}, ANSWER_MIX},
    {"unmute-layer", " LAYER", "PATCH", "~/mix", {"layer$", "muted=false"}, ANSWER_MIX},
    {"solo", " LAYER", "PATCH", "~/mix", {"layer$", "solo=true"}, ANSWER_MIX},
    {"unsolo", " LAYER", "PATCH", "~/mix", {"layer$", "solo=false"}, ANSWER_MIX},
    {"lock", "", "PATCH", "~", {"locked=true"}, ANSWER_MIX},
    {"unlock", "", "PATCH", "~", {"locked=false"}, ANSWER_MIX},
    {"sessions", "", "GET", "sessions", {0}, ANSWER_SESSIONS},
    {"create", " NAME", "POST", "sessions", {"name$"}, ANSWER_OUTCOME},
    {"end", " NAME", "DELETE", "~", {0}, ANSWER_NONE},
    {"volume", " SPEAKER 0..100", "PATCH", "~@", {"volume#"}, ANSWER_SPEAKER},
    {"mute", " SPEAKER", "PATCH", "~@", {"muted=true"}, ANSWER_SPEAKER},
    {"unmute", " SPEAKER", "PATCH", "~@", {"muted=false"}, ANSWER_SPEAKER},
    {"trim", " SPEAKER MS", "PATCH", "~@", {"trim_ms#"}, ANSWER_SPEAKER},
    {"move", " SPEAKER SEAT", "PATCH", "~@", {"seat#"}, ANSWER_SPEAKER},
    {"rename", " SPEAKER NAME", "PATCH", "~@", {"name$"}, ANSWER_SPEAKER},
    {"identify", " SPEAKER", "POST", "~@/identify", {0}, ANSWER_SPEAKER},
    {"remove", " SPEAKER", "DELETE", "~@", {0}, ANSWER_NONE},
    {"test", " SPEAKER chirp|sweep|music [OUTPUT]", "POST", "~@/test", {"signal$", "output#"}, ANSWER_NONE},
    {"effect", " NAME X Y [X Y...] [SECONDS]", "POST", "~/effects", {"effect$", "path*"}, ANSWER_NONE},
    {"health", "", "GET", "health", {0}, ANSWER_HEALTH},
    {"reload", "", "POST", "exhibit/reload", {0}, ANSWER_NONE},
    {"race status", "", "GET", "~/race", {0}, ANSWER_RACE},
    {"race open", "", "POST", "~/race/open", {0}, ANSWER_RACE},
    {"race start", "", "POST", "~/race/start", {0}, ANSWER_RACE},
    {"race abort", "", "POST", "~/race/abort", {0}, ANSWER_RACE},
    {"race close", "", "POST", "~/race/close", {0}, ANSWER_RACE},
    {"race laps", " 0..20", "PATCH", "~/race", {"laps#"}, ANSWER_RACE},
    {"race difficulty", " easy|normal|hard", "PATCH", "~/race", {"difficulty$"}, ANSWER_RACE},
    {"race cars", " 1..8", "PATCH", "~/race", {"cars#"}, ANSWER_RACE},
    {"race players", " 0..4", "PATCH", "~/race", {"players#"}, ANSWER_RACE},
    {"race track", " NUMBER", "PATCH", "~/race", {"track#"}, ANSWER_RACE},
    {"race repeat", " on|off", "PATCH", "~/race", {"repeat?"}, ANSWER_RACE},
    {"race screen", " SPEAKER 0..12", "PATCH", "~/race@", {"screen#"}, ANSWER_RACE},
    {"race drive", " SPEAKER", "PATCH", "~/race@", {"drives=true"}, ANSWER_RACE},
    {"race watch", " SPEAKER", "PATCH", "~/race@", {"drives=false"}, ANSWER_RACE},
    {"race place", " SPEAKER X Y", "PATCH", "~/race@", {"place>"}, ANSWER_RACE},
    {"race unplace", " SPEAKER", "PATCH", "~/race@", {"place=null"}, ANSWER_RACE},
    {"race leaderboard", "", "GET", "~/race/leaderboard", {0}, ANSWER_LEADERBOARD},
    {"race clear-leaderboard", "", "DELETE", "~/race/leaderboard", {0}, ANSWER_LEADERBOARD},
};

enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

typedef struct {
    const char *name;
    char *const *next, *const *end;
    failure *why;
} operands;

static json_t *take_number(operands *left) {
    double number;
    const char *word = *left->next++;
    if (text_to_number(word, -MAX_NUMBER, MAX_NUMBER, &number)) return json_real(number);
    failure_set(left->why, "%s takes a number, not \"%.80s\"", left->name, word);
    return NULL;
}

static json_t *take_pair(operands *left, bool named) {
    json_t *x = take_number(left), *y = take_number(left);
    return named ? json_pack("{so so}", "x", x, "y", y) : json_pack("[oo]", x, y);
}

static json_t *take_path(operands *left, json_t *body) {
    json_t *path = json_array();
    bool ok = true;
    while (ok && left->end - left->next >= 2) ok = json_array_append_new(path, take_pair(left, false)) == 0;
    if (ok && (left->next == left->end || json_object_set_new(body, "seconds", take_number(left)) == 0)) return path;
    json_decref(path);
    return NULL;
}

static json_t *take_value(operands *left, const char *kind, json_t *body) {
    if (*kind == '=') return json_loads(kind + 1, JSON_DECODE_ANY, NULL);
    if (*kind == '#') return take_number(left);
    if (*kind == '>') return take_pair(left, true);
    if (*kind == '*') return take_path(left, body);
    if (*kind == '$') return json_string(*left->next++);
    const int choice = text_to_choice(*left->next++, (const char *[]){"off", "on", NULL}, left->name, left->why);
    return choice < 0 ? NULL : json_boolean(choice);
}

static bool fill_body(const char *const fields[2], operands *left, json_t *body) {
    for (int i = 0; i < 2 && fields[i]; i++) {
        const size_t length = strcspn(fields[i], "$#?=>*");
        if (fields[i][length] != '=' && left->next == left->end) break;
        if (json_object_setn_new(body, fields[i], length, take_value(left, fields[i] + length, body)) != 0)
            return false;
    }
    return true;
}

static bool takes_count(const char *pattern, ptrdiff_t count) {
    int least = 0, most = 0;
    for (const char *at = pattern; *at; at++) {
        most += *at == ' ';
        if (*at == '[' && !least) least = most - 1;
    }
    return count >= (least ? least : most) && (count <= most || strstr(pattern, "..."));
}

static int find_command(const char *name) {
    int index = 0;
    while (index < COMMAND_COUNT && strcmp(COMMANDS[index].name, name) != 0) index++;
    return index;
}

bool command_parse(char *const words[], int count, command *parsed, failure *why) {
    if (count < 1) return FAIL(why, "ctl needs a command, such as status");
    const bool is_race = strcmp(words[0], "race") == 0;
    char *name = is_race ? text_format("race %s", count > 1 ? words[1] : "status") : text_format("%s", words[0]);
    const int index = find_command(name);
    if (index == COMMAND_COUNT) failure_set(why, "unknown ctl command \"%.80s\"", name);
    free(name);
    if (index == COMMAND_COUNT) return false;

    operands left = {COMMANDS[index].name, words + 1 + (is_race && count > 1), words + count, why};
    if (!takes_count(COMMANDS[index].operands, left.end - left.next))
        return FAIL(why, "the command is: tutti ctl %s%s", left.name, COMMANDS[index].operands);
    for (int i = 0; i < count; i++) {
        json_t *as_utf8 = json_string(words[i]);
        json_decref(as_utf8);
        if (!as_utf8) return FAIL(why, "an argument is not UTF-8 text");
    }
    *parsed = (command){
        .method = COMMANDS[index].method, .pattern = COMMANDS[index].pattern, .answer = COMMANDS[index].answer};
    if (strchr(parsed->pattern, '@')) parsed->speaker = *left.next++;
    if (strcmp(left.name, "end") == 0 && !address_check_session(parsed->session = *left.next++, why)) return false;
    parsed->body = COMMANDS[index].fields[0] ? json_object() : NULL;
    if (fill_body(COMMANDS[index].fields, &left, parsed->body)) return true;
    json_decref(parsed->body);
    return false;
}

char *command_path(const command *self, const char *session, const char *speaker_id) {
    if (*self->pattern != '~') return text_format("%s", self->pattern);
    const char *rest = self->pattern + 1, *mark = strchr(rest, '@');
    if (self->session) session = self->session;
    return mark ? text_format("sessions/%s%.*s/speakers/%s%s", session, (int)(mark - rest), rest, speaker_id, mark + 1)
                : text_format("sessions/%s%s", session, rest);
}
