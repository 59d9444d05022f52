#include "net/command.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/address.h"
#include "os/memory.h"
#include "os/text.h"

#define SESSION "{session}"
#define SPEAKER "{speaker}"

static const double MAX_NUMBER = 1e10;

/* A route has only the first two, and a command only the rest. */
typedef struct {
    const char *method, *path, *name, *operands, *fields, *help;
} row;

static const row ROWS[] = {
#define ROUTE(handler, role, method, path, body) {#method, path, NULL, NULL, NULL, NULL},
#define LARGE_ROUTE(handler, role, method, path, body, kB) ROUTE(handler, role, method, path, body)
#define CTL(name, operands, fields, printer, help) {NULL, NULL, name, operands, fields, help},
#include "net/commands.def"
};
static const row *const ROWS_END = ROWS + sizeof ROWS / sizeof *ROWS;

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

static json_t *take_share(operands *left) {
    double share;
    const char *word = *left->next++;
    if (text_to_number(word, 0, 1, &share)) return json_real(100 * share);
    failure_set(left->why, "%s takes a number from 0 to 1, not \"%.80s\"", left->name, word);
    return NULL;
}

static json_t *take_on_off(operands *left) {
    const char *word = *left->next++;
    if (strcmp(word, "0") == 0 || strcmp(word, "1") == 0) return json_boolean(*word == '1');
    const int choice = text_to_choice(word, (const char *[]){"off", "on", NULL}, left->name, left->why);
    return choice < 0 ? NULL : json_boolean(choice);
}

static json_t *take_pair(operands *left, bool named) {
    json_t *x = take_number(left), *y = take_number(left);
    return named ? json_pack("{so so}", "x", x, "y", y) : json_pack("[oo]", x, y);
}

/* "now", "beat", "bar", "everywhere", "group NAME" or "width METRES". */
static bool take_cue_word(operands *left, json_t *body) {
    enum { NOW, BEAT, BAR, EVERYWHERE, GROUP, WIDTH };
    static const char *const WORDS[] = {"now", "beat", "bar", "everywhere", "group", "width", NULL};
    const char *word = *left->next++;
    const int choice = text_to_choice(word, WORDS, left->name, left->why);
    if (choice < 0)
        return FAIL(left->why,
                    "%s takes numbers, now, beat, bar, everywhere, group NAME or width METRES, not \"%.80s\"",
                    left->name, word);
    if (choice <= BAR) return json_object_set_new(body, "on", json_string(WORDS[choice])) == 0;
    if (choice == EVERYWHERE) return json_object_set_new(body, "everywhere", json_true()) == 0;
    if (left->next == left->end) return FAIL(left->why, "%s needs a value after \"%s\"", left->name, word);
    return choice == GROUP ? json_object_set_new(body, "group", json_string(*left->next++)) == 0
                           : json_object_set_new(body, "width_m", take_number(left)) == 0;
}

static bool has_number(const operands *left, int ahead) {
    return left->end - left->next > ahead && text_to_number(left->next[ahead], -MAX_NUMBER, MAX_NUMBER, &(double){0});
}

static bool take_place(operands *left, const char *key, json_t *body) {
    bool ok = true;
    while (ok && left->next < left->end) {
        if (has_number(left, 0) && has_number(left, 1)) {
            if (!json_object_get(body, key)) json_object_set_new(body, key, json_array());
            json_array_append_new(json_object_get(body, key), take_pair(left, false));
        } else if (has_number(left, 0)) {
            ok = json_object_get(body, key) ? json_object_set_new(body, "seconds", take_number(left)) == 0
                                            : FAIL(left->why, "a place for %s is two numbers: X Y", left->name);
        } else {
            ok = take_cue_word(left, body);
        }
    }
    return ok;
}

static bool fill_field(char *field, operands *left, command *parsed) {
    if (strcmp(field, SPEAKER) == 0) return (parsed->speaker = *left->next++) != NULL;
    if (strcmp(field, SESSION) == 0) return address_check_session(parsed->session = *left->next++, left->why);
    const char *key = strsep(&field, "="), *kind = field;
    json_t *value = json_loads(kind, JSON_DECODE_ANY, NULL);
    if (!parsed->body) parsed->body = json_object();
    if (!value && left->next == left->end) return true;
    if (strcmp(kind, "TEXT") == 0) value = json_string(*left->next++);
    if (strcmp(kind, "NUMBER") == 0) value = take_number(left);
    if (strcmp(kind, "SHARE") == 0) value = take_share(left);
    if (strcmp(kind, "ON_OFF") == 0) value = take_on_off(left);
    if (strcmp(kind, "POINT") == 0) value = take_pair(left, true);
    if (strcmp(kind, "PLACE") == 0) return take_place(left, key, parsed->body);
    return json_object_set_new(parsed->body, key, value) == 0;
}

/* A last operand that may be left out must be one of its choices, so that a button's 1 is not taken for it. */
static bool takes_operands(const char *pattern, const operands *left) {
    int most = *pattern != 0, least = -1;
    for (const char *at = pattern; *at; at++) {
        most += *at == ' ';
        if (*at == '[' && least < 0) least = most - 1;
    }
    const ptrdiff_t count = left->end - left->next;
    const char *optional = strrchr(pattern, '[');
    for (const char *choice = optional; count == most && choice && strchr(optional, '|');
         choice = strchr(choice + 1, '|')) {
        const size_t length = strcspn(choice + 1, "|]");
        if (strlen(left->end[-1]) == length && strncmp(choice + 1, left->end[-1], length) == 0) break;
        if (!strchr(choice + 1, '|')) return false;
    }
    return count >= (least < 0 ? most : least) && (count <= most || strstr(pattern, "..."));
}

/* What follows the topic in a name of two words; with "", a name of one word. Otherwise NULL. */
static const char *name_within(const row *each, const char *topic) {
    const size_t length = strlen(topic);
    if (!each->name || !*topic) return each->name && !strchr(each->name, ' ') ? each->name : NULL;
    return strncmp(each->name, topic, length) == 0 && each->name[length] == ' ' ? each->name + length + 1 : NULL;
}

static const row *find_command(char *const words[], int count, command *parsed, failure *why) {
    const char *usual = NULL; /* a topic's first command, if that only reads */
    bool is_topic = false, only_reads = false;
    for (const row *each = ROWS; each < ROWS_END && !is_topic; each++) {
        if (each->method) only_reads = strcmp(each->method, "GET") == 0;
        is_topic = *words[0] && name_within(each, words[0]);
        usual = is_topic && only_reads ? name_within(each, words[0]) : "";
    }
    const char *topic = is_topic ? words[0] : "", *wanted = !is_topic ? words[0] : count > 1 ? words[1] : usual;
    *parsed = (command){0};
    for (const row *each = ROWS; each < ROWS_END; each++) {
        if (each->method) *parsed = (command){.index = parsed->index, .method = each->method, .path = each->path};
        if (name_within(each, topic) && strcmp(name_within(each, topic), wanted) == 0) return each;
        parsed->index += each->name != NULL;
    }
    failure_set(why, "unknown ctl command \"%s%s%.80s\"", topic, is_topic ? " " : "", wanted);
    return NULL;
}

bool command_parse(char *const words[], int count, command *parsed, failure *why) {
    if (count < 1) return FAIL(why, "ctl needs a command, such as status");
    const row *found = find_command(words, count, parsed, why);
    if (!found) return false;
    operands left = {found->name, words + 1 + (strchr(found->name, ' ') && count > 1), words + count, why};
    if (!takes_operands(found->operands, &left))
        return FAIL(why, "the command is: tutti ctl %s%s%s", left.name, *found->operands ? " " : "", found->operands);
    for (int i = 0; i < count; i++) {
        json_t *as_utf8 = json_string(words[i]);
        json_decref(as_utf8);
        if (!as_utf8) return FAIL(why, "an argument is not UTF-8 text");
    }
    char *fields = text_format("%s", found->fields), *rest = *fields ? fields : NULL;
    bool ok = true;
    while (ok && rest) ok = fill_field(strsep(&rest, " "), &left, parsed);
    free(fields);
    if (!ok) json_decref(parsed->body);
    return ok;
}

/* Takes over `text`. */
static char *fill_in(char *text, const char *mark, const char *value) {
    const char *at = strstr(text, mark);
    if (!at) return text;
    char *filled = text_format("%.*s%s%s", (int)(at - text), text, value, at + strlen(mark));
    free(text);
    return filled;
}

char *command_path(const command *self, const char *session, const char *speaker_id) {
    return fill_in(fill_in(text_format("%s", self->path), SPEAKER, speaker_id), SESSION,
                   self->session ? self->session : session);
}

char *command_help(const char *topic) {
    char *text;
    size_t size;
    FILE *out = memory_checked(open_memstream(&text, &size));
    for (const row *each = ROWS; each < ROWS_END; each++) {
        if (!name_within(each, topic)) continue;
        char *term = text_format("%s %s", name_within(each, topic), each->operands);
        fprintf(out, "  %-24s  %s\n", term, each->help);
        free(term);
    }
    fclose(out);
    return text;
}
