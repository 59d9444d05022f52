#include "server/exhibit/health.h"
#include "server/exhibit/moves.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "os/state_file.h"
#include "os/text.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/fault_log.h"
#include "server/exhibit/hooks.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/library/rescan.h"
#include "server/library/sources.h"
#include "server/session/mix.h"
#include "server/session/roster.h"
#include "server/session/transport.h"

/* Long enough not to alert on a restart, and for boards to boot. */
static const frame_time LASTING = SECONDS(5), BOOTING = SECONDS(90);
enum { MAX_ALERT_LINES = 50 };
enum { FULL_LIST = 100 }; /* of problems; past it, only those of listed speakers are added */

static json_t *known; /* the problems of the last tick by their keys, each with "since", and "told" once it is */
static bool alerted, lacks_songs;
static const char *osc_problem;

void health_visit(const struct session *session, frame_time now, health_visitor *visit, void *context) {
    static const health_problem TWIN = {"twin", "is a copy of another board's card; give it a place of its own"};
    const exhibit *self = exhibit_of(session);
    const bool is_pinned = roster_mode(session) == SEATS_PINNED;
    for (int i = 0; i < listed_count(session); i++)
        visit(session, self->setup->speakers[i].name, self->places[i].holder, health_of_listed(session, i, now),
              context);
    for (int i = 0; i < roster_count(session); i++) {
        const speaker *other = roster_at(session, i);
        if (!other->listed && (!is_pinned || other->twin))
            visit(session, other->name, other,
                  is_pinned && !opening_is_closed(session) ? TWIN : health_of_speaker(other, now), context);
    }
}

/* Takes over `text`. */
static void add(json_t *problems, const struct session *session, const char *code, json_t *text) {
    json_array_append_new(problems, json_pack("{ss? sn ss so}", "session", session ? session_name(session) : NULL,
                                              "speaker", "code", code, "text", text));
}

static void add_speaker(const struct session *session, const char *name, const speaker *self, health_problem problem,
                        void *problems) {
    if (!problem.code || health_is_shared(problem) || !health_counts(self) ||
        (self && !self->listed && json_array_size(problems) >= FULL_LIST))
        return;
    add(problems, session, problem.code, json_text_line("%s %s", name, problem.text));
    json_object_set_new(json_array_get(problems, json_array_size(problems) - 1), "speaker", json_string(name));
}

static void add_damage(const char *sentence, void *problems) {
    add(problems, NULL, "state_damaged", json_text_line("%s; delete that to clear this", sentence));
}

/* What the config was checked for may have changed since. */
static void add_server(json_t *problems, frame_time now) {
    const config *whole = config_file_current();
    bool has_hours = false;
    for (const config_session *setup = whole->sessions; setup < whole->sessions + whole->session_count; setup++) {
        has_hours |= setup->hours != NULL;
        if (!session_find(setup->name, now))
            add(problems, NULL, "session_left_out",
                json_text_line("The server has no room for the config's session %s; end another", setup->name));
    }
    if (has_hours && !opening_today().is_known)
        add(problems, NULL, "time_unknown",
            json_string("The server does not know the time, so it plays out of hours too"));
    if (config_file_error())
        add(problems, NULL, "config_invalid",
            json_text_line("The config file has a mistake: %s", config_file_error()->text));
    if (*whole->doubt.text)
        add(problems, NULL, "config_doubtful",
            json_text_line("The config may not mean what it says: %s", whole->doubt.text));
    for (int event = 0; event < HOOK_COUNT; event++) {
        const char *program = config_hook_program(whole->hooks[event]);
        if (program && access(program, X_OK) != 0)
            add(problems, NULL, "hook_missing",
                json_text_line("The %s hook %s cannot be run", HOOK_NAMES[event], program));
    }
    json_t *failures = whole->session_count ? rescan_failures() : NULL;
    for (void *pair = json_object_iter(failures); pair; pair = json_object_iter_next(failures, pair))
        add(problems, NULL, "import_failed",
            json_text_line("A song cannot be imported: %s", json_string_value(json_object_iter_value(pair))));
    if (sources_missing_path())
        add(problems, NULL, "songs_missing", json_text_line("The songs in %s are not there", sources_missing_path()));
    if (osc_problem) add(problems, NULL, "osc_off", json_text_line("Show control is off: %s", osc_problem));
    state_file_visit_damage(add_damage, problems);
}

static bool has_pins(const config_session *setup) {
    for (int i = 0; setup && i < setup->speaker_count; i++)
        if (config_is_pinned(&setup->speakers[i])) return true;
    return false;
}

static void add_session(json_t *problems, const struct session *session, frame_time now) {
    const exhibit *self = exhibit_of(session);
    const int item_count = self->setup ? self->setup->item_count : 0;
    const char *missing = transport_missing_song(session);
    failure why;
    if (roster_mode(session) == SEATS_PINNED && !has_pins(self->setup) &&
        !moves_floor_plays(session, transport_song(session, now)))
        add(problems, session, "no_pins", json_string("It is silent, because it is pinned and no speaker has a layer"));
    if (!item_count && !transport_last_entry(session)->song->layer_count)
        add(problems, session, "song_missing",
            json_text_line("It is silent until the library has %s, or the host chooses a song",
                           missing && *missing ? missing : "its song"));
    if (listed_count(session) && health_is_all_muted(session))
        add(problems, session, "all_muted",
            json_string(mix_is_muted(session) ? "It is silent, because it is muted"
                                              : "It is silent, because its volume is at 0"));
    health_visit(session, now, add_speaker, problems);
    for (int i = 0; i < item_count; i++) {
        const config_item *item = &self->setup->items[i];
        const song *packed = item->song ? library_find_latest(item->song, &why) : NULL;
        if (item->song &&
            (!packed || (item->arrangement && song_find_arrangement(packed, item->arrangement, &why) < 0)))
            add(problems, session, "song_missing",
                json_text_line("Item %d of the playlist is not in the library: %s", i + 1, why.text));
    }
}

void health_set_osc_problem(const char *text) { osc_problem = text; }

json_t *health_problems(frame_time now) {
    json_t *problems = json_array();
    add_server(problems, now);
    for (int i = 0; i < session_count(); i++)
        if (!session_is_hidden(session_at(i), now)) add_session(problems, session_at(i), now);
    return problems;
}

int health_problem_count(void) { return (int)json_object_size(known); }

bool health_lacks_songs(void) { return lacks_songs; }

static void alert(const json_t *problems) {
    char *lines = text_format("%s", "");
    for (size_t i = 0; i < json_array_size(problems) && i < MAX_ALERT_LINES; i++) {
        const char *text = fields_text(json_array_get(problems, i), "text");
        char *longer = text_format("%s%s%s", lines, i ? "\n" : "", text);
        free(lines);
        lines = longer;
        log_line("problem: %s", text);
    }
    const json_t *first = json_array_get(problems, 0);
    hooks_run(HOOK_FAULT, json_pack("{ss ss ss}", "TUTTI_SESSION", fields_text(first, "session"), "TUTTI_SPEAKER",
                                    fields_text(first, "speaker"), "TUTTI_PROBLEMS", lines));
    free(lines);
    alerted = true;
}

static bool has_lasted(const json_t *problem, frame_time now) {
    const struct session *session = session_find(fields_text(problem, "session"), now);
    const bool may_be_booting = session && now - exhibit_of(session)->opened_at < BOOTING &&
                                strcmp(fields_text(problem, "code"), "speaker_absent") == 0;
    return now - json_integer_value(json_object_get(problem, "since")) >= LASTING && !may_be_booting;
}

void health_tick(frame_time now) {
    json_t *problems = health_problems(now), *still = json_object(), *fresh = json_array(), *lasting = json_array();
    lacks_songs = config_file_error() && failure_is(config_file_error(), "unknown_song");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        char *key = fault_log_key(problem);
        json_object_set_new(problem, "since", json_integer(now));
        for (const char *const *kept = (const char *[]){"since", "told", NULL}; *kept; kept++)
            if (json_object_get(json_object_get(known, key), *kept))
                json_object_set(problem, *kept, json_object_get(json_object_get(known, key), *kept));
        lacks_songs |= strcmp(fields_text(problem, "code"), "song_missing") == 0;
        if (!json_object_get(problem, "told") && has_lasted(problem, now)) {
            json_object_set_new(problem, "told", json_true());
            json_array_append(fresh, problem);
        }
        if (json_object_get(problem, "told")) json_array_append(lasting, problem);
        json_object_set(still, key, problem);
        free(key);
    }
    fault_log_follow(lasting, opening_today(), now);
    json_decref(lasting);
    if (json_array_size(fresh)) alert(fresh);
    if (alerted && !json_array_size(problems)) {
        log_line("all is well again");
        hooks_run(HOOK_RECOVERED, json_object());
        alerted = false;
    }
    json_decref(known);
    known = still;
    json_decref(fresh);
    json_decref(problems);
}

void health_free(void) {
    json_decref(known);
    known = NULL;
    fault_log_free();
}
