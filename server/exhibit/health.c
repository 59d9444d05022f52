#include "server/exhibit/health.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "os/log.h"
#include "os/state_file.h"
#include "os/text.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/hooks.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/wall_time.h"
#include "server/library/rescan.h"
#include "server/library/sources.h"
#include "server/session/roster.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"

#define ABSENT_ADVICE "; check its power and its network"

static const double STILL_REPORTS = 3.5;
/* Long enough not to alert on a restart, and for boards to boot. */
static const frame_time LASTING = SECONDS(5), BOOTING = SECONDS(90);
enum { MAX_ALERT_LINES = 50 };
enum { FULL_LIST = 100 }; /* of problems; past it, only those of listed speakers are added */

static json_t *known; /* when each problem began, by its line; true once it has been told */
static bool alerted, lacks_songs;
static const char *osc_problem;
static failure line;

static int channels_needed(const config_speaker *entry) {
    int needed = 1;
    for (const config_output *output = entry->outputs; output < entry->outputs + entry->output_count; output++)
        if (output->has_channel) needed = MAX(needed, 1 + MAX(output->route.left_channel, output->route.right_channel));
    return needed;
}

/* As after a new version of a song whose layers have other names. */
static bool lacks_layers(const struct session *session, const config_speaker *entry) {
    const playlist *list = song_supply_playlist(session);
    for (const config_output *output = entry->outputs; output < entry->outputs + entry->output_count; output++) {
        if (!output->layers || (json_is_array(output->layers) && !json_array_size(output->layers))) continue;
        layer_set found = config_layers(output->layers, song_of_entry(transport_last_entry(session)));
        for (int i = 0; !found && i < list->count; i++)
            if (list->items[i].song) found = config_layers(output->layers, song_of_shape(list->items[i].song));
        if (!found) return true;
    }
    return false;
}

health_problem health_of_speaker(const speaker *self, frame_time now) {
    const speaker_report *report = &self->report;
    const int needed = self->listed ? channels_needed(listed_entry(self)) : 0;
    if (self->away) return (health_problem){"speaker_absent", "is not answering" ABSENT_ADVICE};
    if (exhibit_of(self->session)->is_resting) return (health_problem){0};
    if (now - self->frames_moved_at > speaker_time_of_reports(self, STILL_REPORTS))
        return (health_problem){"card_silent", "is connected, but its sound card is not playing"};
    if (report->channels && report->channels < needed) {
        failure_set(&line, "has a sound card with %d channels, and the config uses %d", report->channels, needed);
        return (health_problem){"too_few_channels", line.text};
    }
    if (self->listed && roster_mode(self->session) == SEATS_PINNED && lacks_layers(self->session, listed_entry(self)))
        return (health_problem){"layers_missing", "is pinned to layers that the music does not have"};
    if (!report->ready) return (health_problem){"loading", "is still loading its music"};
    if (report->unsure && report->output_us > report->uncertainty_us / sqrt(2))
        return (health_problem){"unsure", "may be out of time, because its sound card tells the time poorly"};
    if (report->unsure) return (health_problem){"unsure", "may be out of time, because its network is poor"};
    return (health_problem){0};
}

health_problem health_of_listed(const struct session *session, int index, frame_time now) {
    const listed_place *place = &exhibit_of(session)->places[index];
    if (place->wrong_protocol && (!place->holder || place->holder->away)) {
        wire_check_protocol(place->wrong_protocol, PROTOCOL_VERSION, &line);
        failure_set(&line, "cannot join: %s", line.text);
        return (health_problem){"wrong_protocol", line.text};
    }
    if (place->holder) return health_of_speaker(place->holder, now);
    const struct session *other = listed_find_stray(session, index);
    if (!other) return (health_problem){"speaker_absent", "has not joined" ABSENT_ADVICE};
    failure_set(&line, "has joined the session %s; start it with --session %s", session_name(other),
                session_name(session));
    return (health_problem){"wrong_session", line.text};
}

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
            visit(session, other->name, other, is_pinned ? TWIN : health_of_speaker(other, now), context);
    }
}

/* Takes over `text`. */
static void add(json_t *problems, const struct session *session, const char *code, json_t *text) {
    json_array_append_new(problems, json_pack("{ss? sn ss so}", "session", session ? session_name(session) : NULL,
                                              "speaker", "code", code, "text", text));
}

static void add_speaker(const struct session *session, const char *name, const speaker *self, health_problem problem,
                        void *problems) {
    if (!problem.code || (self && !self->listed && (self->is_phone || json_array_size(problems) >= FULL_LIST))) return;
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
    if (has_hours && !wall_time_read().is_known)
        add(problems, NULL, "time_unknown",
            json_string("The server does not know the time, so it plays out of hours too"));
    if (config_file_error())
        add(problems, NULL, "config_invalid",
            json_text_line("The config file has a mistake: %s", config_file_error()->text));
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
        for (int k = 0; k < setup->speakers[i].output_count; k++)
            if (setup->speakers[i].outputs[k].layers) return true;
    return false;
}

static void add_session(json_t *problems, const struct session *session, frame_time now) {
    const exhibit *self = exhibit_of(session);
    const int item_count = self->setup ? self->setup->item_count : 0;
    const char *missing = transport_missing_song(session);
    failure why;
    if (roster_mode(session) == SEATS_PINNED && !has_pins(self->setup))
        add(problems, session, "no_pins", json_string("It is silent, because it is pinned and no speaker has a layer"));
    if (!item_count && !transport_last_entry(session)->song->layer_count)
        add(problems, session, "song_missing",
            json_text_line("It is silent until the library has %s, or the host chooses a song",
                           missing && *missing ? missing : "its song"));
    /* Boards may be off out of hours. */
    if (!self->closed || self->kept_open) health_visit(session, now, add_speaker, problems);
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

void health_tick(frame_time now) {
    json_t *problems = health_problems(now), *still = json_object(), *fresh = json_array();
    lacks_songs = config_file_error() && failure_is(config_file_error(), "unknown_song");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        char *key = text_format("%s %s", fields_text(problem, "session"), fields_text(problem, "text"));
        const json_t *noted = json_object_get(known, key);
        const frame_time since = noted ? json_integer_value(noted) : now;
        const struct session *session = session_find(fields_text(problem, "session"), now);
        const bool may_be_booting = session && now - exhibit_of(session)->opened_at < BOOTING &&
                                    strcmp(fields_text(problem, "code"), "speaker_absent") == 0;
        const bool is_due = now - since >= LASTING && !may_be_booting;
        lacks_songs |= strcmp(fields_text(problem, "code"), "song_missing") == 0;
        if (is_due && !json_is_true(noted)) json_array_append(fresh, problem);
        json_object_set_new(still, key, is_due || json_is_true(noted) ? json_true() : json_integer(since));
        free(key);
    }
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
}
