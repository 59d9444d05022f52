/* The top of the file, and what its parts share. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "exhibit/config_reader.h"
#include "os/files.h"
#include "os/memory.h"
#include "os/text.h"
#include "json/fields.h"
#include "json/json_place.h"

enum { MAX_HOOK_WORDS = 32, MAX_ZONE_BYTES = 1 << 20 };

const char *const HOOK_NAMES[] = {"start", "stop", "fault", "recovered", NULL};

const char *config_at(config_reader *reader, const json_t *holder, const char *key) {
    reader->holder = holder;
    return reader->key = key;
}

bool config_doubt(config_reader *reader) {
    if (!*reader->doubt.text) reader->doubt = *reader->why;
    return !reader->checks.doubts;
}

bool config_check_keys(config_reader *reader, json_t *object, const char *const known[], int required) {
    if (!json_is_object(object)) return FAIL(reader->why, "\"%s\" needs an object in { } here", reader->key);
    for (void *pair = json_object_iter(object); pair; pair = json_object_iter_next(object, pair)) {
        const char *key = config_at(reader, object, json_object_iter_key(pair));
        int i = 0;
        while (known[i] && strcmp(known[i], key) != 0) i++;
        if (!known[i] && strcmp(key, "note") != 0) return fields_refuse_key(key, known, reader->why);
    }
    for (int i = 0; i < required; i++)
        if (!json_object_get(object, config_at(reader, object, known[i])))
            return FAIL(reader->why, "\"%s\" is missing", known[i]);
    return true;
}

bool config_read_text(config_reader *reader, const json_t *object, const char *key, const char **text) {
    char *copy = NULL;
    if (!fields_name(object, config_at(reader, object, key), &copy, reader->why)) return false;
    if (copy) *text = fields_text(object, key);
    free(copy);
    return true;
}

bool config_read_count(config_reader *reader, const json_t *object, const char *key, int most, int *count) {
    json_t *list = json_object_get(object, config_at(reader, object, key));
    const bool ok =
        (json_is_array(list) && !json_array_size(list)) || fields_list(object, key, most, &list, reader->why);
    *count = ok ? (int)json_array_size(list) : 0;
    return ok;
}

/* The C library would take an unknown name for UTC, without a word. */
static bool check_zone_exists(const char *name, failure *why) {
    char *path = text_format("/usr/share/zoneinfo/%s", name);
    blob content = {0};
    const bool ok =
        !strchr(name, '.') && files_read(path, MAX_ZONE_BYTES, &content, why) && strncmp(content.bytes, "TZif", 4) == 0;
    free(content.bytes);
    free(path);
    return ok || FAIL(why,
                      "\"time_zone\": there is no \"%s\"; it is a name such as Europe/London, from `timedatectl "
                      "list-timezones`",
                      name);
}

/* Some short names are zones that never change their clocks, and Etc/GMT+1 is even an hour behind. */
static bool check_zone_doubts(const char *name, failure *why) {
    const char *last = strncmp(name, "Etc/", 4) == 0 ? name + 4 : name;
    return (strncmp(last, "GMT", 3) != 0 && strcmp(last, "Greenwich") != 0 && strcmp(last, "EST") != 0 &&
            strcmp(last, "MST") != 0) ||
           FAIL(why,
                "\"time_zone\": %s has no summer time; name a city, as in Europe/London or America/New_York, or write "
                "UTC",
                name);
}

bool config_check_zone(const char *name, failure *why) {
    return check_zone_exists(name, why) && check_zone_doubts(name, why);
}

static bool read_zone(config_reader *reader, config *self) {
    return config_read_text(reader, self->root, "time_zone", &self->time_zone) &&
           (!self->time_zone || (check_zone_exists(self->time_zone, reader->why) &&
                                 (check_zone_doubts(self->time_zone, reader->why) || config_doubt(reader))));
}

const char *config_hook_program(const json_t *hook) {
    return json_string_value(json_is_array(hook) ? json_array_get(hook, 0) : hook);
}

static bool read_hook(config_reader *reader, const json_t *hooks, const char *event, const json_t **hook) {
    if (!(*hook = json_object_get(hooks, config_at(reader, hooks, event)))) return true;
    const char *program = config_hook_program(*hook);
    bool ok = program && *program == '/' && json_array_size(*hook) <= MAX_HOOK_WORDS;
    for (size_t i = 0; ok && i < json_array_size(*hook); i++) ok = json_is_string(json_array_get(*hook, i));
    if (!ok || (json_is_string(*hook) && strchr(program, ' ')))
        return FAIL(reader->why,
                    "\"%s\" must be a program's whole path and then each argument, as in [\"/usr/local/bin/amp\", "
                    "\"on\"]; there is no shell",
                    event);
    return !reader->checks.hooks || access(program, X_OK) == 0 ||
           FAIL(reader->why, "\"%s\": %s cannot be run: %s", event, program, strerror(errno));
}

static bool read_hooks(config_reader *reader, config *self) {
    json_t *hooks = json_object_get(self->root, config_at(reader, self->root, "hooks"));
    if (hooks && !config_check_keys(reader, hooks, HOOK_NAMES, 0)) return false;
    for (int event = 0; event < HOOK_COUNT; event++)
        if (!read_hook(reader, hooks, HOOK_NAMES[event], &self->hooks[event])) return false;
    return true;
}

static bool read_osc(config_reader *reader, const json_t *root, config_osc *read) {
    json_t *osc = json_object_get(root, config_at(reader, root, "osc")), *allowed = NULL;
    if (!osc) return true;
    if (!config_check_keys(reader, osc, (const char *[]){"port", "allow", NULL}, 2) ||
        !fields_int(osc, config_at(reader, osc, "port"), 1, 65535, &read->port, reader->why) ||
        !fields_list(osc, config_at(reader, osc, "allow"), CONFIG_MAX_ADDRESSES, &allowed, reader->why))
        return false;
    read->allowed_count = (int)json_array_size(allowed);
    for (int i = 0; i < read->allowed_count; i++)
        if (!json_is_string(json_array_get(allowed, i)) ||
            !ip_number_parse(json_string_value(json_array_get(allowed, i)), &read->allowed[i]))
            return FAIL(reader->why,
                        "\"allow\": item %d must be one IPv4 or IPv6 address in quotes, such as \"192.168.1.50\"",
                        i + 1);
    return true;
}

static bool read_sessions(config_reader *reader, config *self) {
    if (!config_read_count(reader, self->root, "sessions", CONFIG_MAX_SESSIONS, &self->session_count)) return false;
    self->sessions = memory_new(self->session_count + 1, sizeof *self->sessions);
    for (int i = 0; i < self->session_count; i++) {
        json_t *object = json_array_get(json_object_get(self->root, config_at(reader, self->root, "sessions")), i);
        if (!config_read_session(reader, object, &self->sessions[i])) return false;
        config_at(reader, object, "name");
        for (int k = 0; k < i; k++)
            if (strcasecmp(self->sessions[k].name, self->sessions[i].name) == 0)
                return FAIL(reader->why, "\"name\": two sessions are called %s", self->sessions[i].name);
    }
    return true;
}

static bool read_top(config_reader *reader, config *self) {
    static const char *const KEYS[] = {"version", "time_zone", "clock",    "volume_ceiling",
                                       "hooks",   "osc",       "sessions", NULL};
    static const char *const TRUST_NAMES[] = {"auto", "system", "console", NULL};
    json_t *root = self->root;
    int trust = TRUST_AUTO;
    const bool ok = config_check_keys(reader, root, KEYS, 0) && read_zone(reader, self) &&
                    fields_choice(root, config_at(reader, root, "clock"), TRUST_NAMES, &trust, reader->why) &&
                    fields_number(root, config_at(reader, root, "volume_ceiling"), 0, FULL_VOLUME,
                                  &self->volume_ceiling, reader->why) &&
                    read_hooks(reader, self) && read_osc(reader, root, &self->osc) && read_sessions(reader, self);
    self->trust = (clock_trust)trust;
    self->doubt = reader->doubt;
    return ok;
}

config *config_parse(const char *text, size_t size, config_checks checks, failure *why) {
    json_t *root = json_text_load_file(text, size, CONFIG_VERSION, why);
    if (!root) return NULL;
    config *self = memory_new(1, sizeof *self);
    *self = (config){.root = root, .volume_ceiling = FULL_VOLUME};
    config_reader reader = {.checks = checks, .why = why};
    if (read_top(&reader, self)) return self;
    if (!checks.omits_line)
        failure_set_as(why, why->code, "line %d: %s", json_place_of(text, root, reader.holder, reader.key), why->text);
    config_free(self);
    return NULL;
}

void config_free(config *self) {
    if (!self) return;
    for (const config_session *one = self->sessions; one && one < self->sessions + self->session_count; one++) {
        for (int i = 0; one->speakers && i < one->speaker_count; i++) free(one->speakers[i].outputs);
        free(one->speakers);
        free(one->items);
        free(one->sounds);
        free(one->scenes);
    }
    free(self->sessions);
    json_decref(self->root);
    free(self);
}
