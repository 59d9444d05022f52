/* /tutti/SESSION/COMMAND with its operands as arguments, answered by /tutti/done or /tutti/error. */
#include <arpa/inet.h>
#include <lo/lo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "server/api/adm_osc.h"
#include "server/api/api.h"
#include "server/api/osc.h"
#include "server/speakers/server_clock.h"

#define PREFIX "/tutti/"
#define BUNDLE "#bundle"

enum { MAX_WORDS = 48, BUNDLE_HEAD_BYTES = 16, MAX_DEPTH = 4, MAX_ANSWER_BYTES = 60000 };

typedef struct {
    int count;
    char *words[MAX_WORDS];
} sentence;

static char *word_of(char type, lo_arg *argument) {
    if (lo_is_string_type((lo_type)type)) return text_format("%s", (const char *)argument);
    /* A float's eighth digit is noise, but every digit of an integer counts. */
    if (lo_is_numerical_type((lo_type)type))
        return text_format("%.*Lg", type == LO_FLOAT ? 7 : 15, lo_hires_val((lo_type)type, argument));
    return type == LO_TRUE || type == LO_FALSE ? text_format("%s", type == LO_TRUE ? "on" : "off") : NULL;
}

static bool add_word(sentence *said, char *word, failure *why) {
    if (!word) return FAIL(why, "an argument must be a string, a number, true or false");
    if (said->count == MAX_WORDS) {
        free(word);
        return FAIL(why, "there are too many arguments");
    }
    said->words[said->count++] = word;
    return true;
}

/* The session, the command and then the arguments. */
static bool read_words(const char *path, lo_message message, sentence *said, failure *why) {
    if (strncmp(path, PREFIX, strlen(PREFIX)) != 0 || !strchr(path + strlen(PREFIX), '/'))
        return FAIL(why, "an address is " PREFIX "SESSION/COMMAND, as in " PREFIX "main/play");
    for (const char *part = path + strlen(PREFIX) - 1; part; part = strchr(part + 1, '/'))
        if (!add_word(said, text_format("%.*s", (int)strcspn(part + 1, "/"), part + 1), why)) return false;
    for (int i = 0; i < lo_message_get_argc(message); i++)
        if (!add_word(said, word_of(lo_message_get_types(message)[i], lo_message_get_argv(message)[i]), why))
            return false;
    return true;
}

static json_t *call_api(const char *method, char *path, const json_t *body, failure *why) {
    json_t *answer = api_perform(method, path, body, server_clock_frame(), why);
    free(path);
    return answer;
}

static json_t *perform(const command *chosen, const char *session_name, failure *why) {
    json_t *query = chosen->speaker ? json_pack("{ss}", "speaker", chosen->speaker) : NULL;
    json_t *found = query ? call_api("POST", text_format("sessions/%s/find", session_name), query, why) : NULL;
    json_t *answer = NULL;
    if (!query || found)
        answer =
            call_api(chosen->method, command_path(chosen, session_name, fields_text(found, "id")), chosen->body, why);
    json_decref(query);
    json_decref(found);
    return answer;
}

/* Returns what a question is answered with, or json_null(); NULL on failure. */
static json_t *carry_out(sentence *said, int argument_count, failure *why) {
    command chosen;
    if (!address_check_session(said->words[0], why)) return NULL;
    /* A button on a control surface adds 1 when it is pressed, and 0 when it is let go. A lone argument is taken for
     * that if the address is a whole command; one of several, only if the command cannot use it. */
    const char *last = said->words[said->count - 1];
    const bool may_be_button = argument_count && (strcmp(last, "0") == 0 || strcmp(last, "1") == 0);
    bool is_button =
        may_be_button && argument_count == 1 && command_parse(said->words + 1, said->count - 2, &chosen, why);
    if (!is_button && !command_parse(said->words + 1, said->count - 1, &chosen, why) &&
        !(is_button = may_be_button && command_parse(said->words + 1, said->count - 2, &chosen, &(failure){0})))
        return NULL;
    if (is_button && *last == '0') {
        json_decref(chosen.body);
        return json_null();
    }
    json_t *answer = perform(&chosen, said->words[0], why);
    json_decref(chosen.body);
    if (!answer || strcmp(chosen.method, "GET") == 0) return answer;
    json_decref(answer);
    return json_null();
}

typedef struct {
    void (*reply)(void *bytes, size_t size, void *context);
    void *context;
} sender;

static void answer(const sender *to, const char *outcome, const char *path, const char *text) {
    lo_message message = lo_message_new();
    lo_message_add_string(message, path);
    if (text) lo_message_add_string(message, text);
    size_t size;
    void *bytes = lo_message_serialise(message, outcome, NULL, &size);
    to->reply(bytes, size, to->context);
    free(bytes);
    lo_message_free(message);
}

/* Its senders stream, and expect no answer. */
static void take_adm(const char *path, lo_message message, const sender *from) {
    enum { MAX_NUMBERS = 3 };
    double numbers[MAX_NUMBERS];
    int count = 0;
    failure why;
    for (; count < lo_message_get_argc(message) && count < MAX_NUMBERS; count++) {
        const lo_type type = (lo_type)lo_message_get_types(message)[count];
        numbers[count] = lo_is_numerical_type(type) ? (double)lo_hires_val(type, lo_message_get_argv(message)[count])
                                                    : type == LO_TRUE;
        if (!isfinite(numbers[count]) || !(lo_is_numerical_type(type) || type == LO_TRUE || type == LO_FALSE)) break;
    }
    if (!adm_osc_take(path, numbers, count, server_clock_frame(), &why)) answer(from, PREFIX "error", path, why.text);
}

static void take_command(const char *path, lo_message message, const sender *from) {
    /* Another Tutti's answer must not be answered. */
    const bool is_answer = strcmp(path, PREFIX "error") == 0 || strcmp(path, PREFIX "done") == 0;
    sentence said = {0};
    failure why;
    json_t *result = !is_answer && read_words(path, message, &said, &why)
                         ? carry_out(&said, lo_message_get_argc(message), &why)
                         : NULL;
    char *text = json_is_object(result) ? json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    if (text && strlen(text) > MAX_ANSWER_BYTES)
        answer(from, PREFIX "error", path, "the answer is too long for a datagram; use HTTP");
    else if (!is_answer)
        answer(from, result ? PREFIX "done" : PREFIX "error", path, result ? text : why.text);
    free(text);
    json_decref(result);
    while (said.count) free(said.words[--said.count]);
}

static void take_message(char *packet, size_t size, const sender *from) {
    lo_message message = lo_message_deserialise(packet, size, NULL);
    if (!message) return;
    (strncmp(packet, ADM_OSC_PREFIX, strlen(ADM_OSC_PREFIX)) == 0 ? take_adm : take_command)(packet, message, from);
    lo_message_free(message);
}

/* liblo takes bundles apart only on a socket of its own, which would hear every address. Their times are ignored. */
static void take_packet(char *packet, size_t size, int depth, const sender *from) { // NOLINT(misc-no-recursion)
    if (size < BUNDLE_HEAD_BYTES || memcmp(packet, BUNDLE, sizeof BUNDLE) != 0) {
        if (size && size % 4 == 0) take_message(packet, size, from);
        return;
    }
    uint32_t length;
    for (size_t at = BUNDLE_HEAD_BYTES; depth < MAX_DEPTH && size - at >= sizeof length; at += length) {
        memcpy(&length, packet + at, sizeof length);
        at += sizeof length;
        if ((length = ntohl(length)) > size - at || length % 4) return;
        take_packet(packet + at, length, depth + 1, from);
    }
}

void osc_take(char *packet, size_t size, void (*reply)(void *bytes, size_t size, void *context), void *context) {
    take_packet(packet, size, 0, &(sender){reply, context});
}
