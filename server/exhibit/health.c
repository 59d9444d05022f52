#include "server/exhibit/health.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "os/text.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/hooks.h"
#include "server/exhibit/listing.h"
#include "server/exhibit/osc.h"
#include "server/exhibit/wall_time.h"
#include "server/library.h"
#include "server/pace.h"
#include "server/server_clock.h"
#include "server/songs/rescan.h"

#define ABSENT_ADVICE "; check its power and its network"

static const double STILL_REPORTS = 3.5;
/* Long enough not to alert on a restart, and for boards to boot. */
static const double LASTING_S = 5, BOOTING_S = 90;
enum { MAX_ALERT_LINES = 50 };
enum { FULL_LIST = 100 }; /* of problems; past it, only those of listed speakers are added */

static json_t *known; /* when each problem began, by its line; true once it has been told */
static bool alerted;

static int channels_needed(const config_speaker *entry) {
    int needed = 1;
    for (const config_output *output = entry->outputs; output < entry->outputs + entry->output_count; output++) {
        if (output->has_channel && output->route.left_channel >= needed) needed = output->route.left_channel + 1;
        if (output->has_channel && output->route.right_channel >= needed) needed = output->route.right_channel + 1;
    }
    return needed;
}

/* As after a new version of a song whose layers have other names. */
static bool lacks_layers(const session *group, const config_speaker *entry) {
    for (const config_output *output = entry->outputs; output < entry->outputs + entry->output_count; output++) {
        if (!output->layers || (json_is_array(output->layers) && !json_array_size(output->layers))) continue;
        layer_set found = config_layers(output->layers, song_of_entry(session_last_entry(group)));
        for (int i = 0; !found && i < group->list.count; i++)
            if (group->list.items[i].song)
                found = config_layers(output->layers, song_of_shape(group->list.items[i].song));
        if (!found) return true;
    }
    return false;
}

const char *health_problem(const speaker *self) {
    static char text[100];
    const speaker_report *report = &self->report;
    const int needed = self->listed ? channels_needed(listing_of(self)) : 0;
    if (self->away) return "is not answering" ABSENT_ADVICE;
    if (server_clock_s() - self->frames_moved_s > pace_reports_s(self, STILL_REPORTS))
        return "is connected, but its sound card is not playing";
    if (report->channels && report->channels < needed) {
        snprintf(text, sizeof text, "has a sound card with %d channels, and the config uses %d", report->channels,
                 needed);
        return text;
    }
    if (self->listed && self->session->mode == SEATS_PINNED && lacks_layers(self->session, listing_of(self)))
        return "is pinned to layers that the music does not have";
    if (!report->ready) return "is still loading its music";
    return report->unsure ? "may be out of time, because its network is poor" : NULL;
}

const char *health_problem_of_listed(const session *group, int index) {
    static failure line;
    const listing *entry = &group->listings[index];
    if (entry->wrong_protocol && (!entry->holder || entry->holder->away)) {
        wire_check_protocol(entry->wrong_protocol, PROTOCOL_VERSION, &line);
        failure_set(&line, "cannot join: %s", line.text);
        return line.text;
    }
    if (entry->holder) return health_problem(entry->holder);
    const session *other = listing_find_stray(group, index);
    if (other) failure_set(&line, "has joined the session %s; start it with --session %s", other->name, group->name);
    return other ? line.text : "has not joined" ABSENT_ADVICE;
}

void health_visit(const session *group, health_visitor *visit, void *context) {
    for (int i = 0; i < listing_count(group); i++)
        visit(group, group->setup->speakers[i].name, group->listings[i].holder, health_problem_of_listed(group, i),
              context);
    for (int i = 0; i < group->seat_count; i++) {
        const speaker *other = group->seated[i];
        if (!other->listed && group->mode != SEATS_PINNED)
            visit(group, other->name, other, health_problem(other), context);
        else if (!other->listed && other->twin)
            visit(group, other->name, other, "is a copy of another board's card; give it a place of its own", context);
    }
}

/* Takes over `text`. */
static void add(json_t *problems, const session *group, const char *speaker_name, json_t *text) {
    json_array_append_new(problems, json_pack("{ss? ss? so}", "session", group ? group->name : NULL, "speaker",
                                              speaker_name, "text", text));
}

static void add_speaker(const session *group, const char *name, const speaker *self, const char *problem,
                        void *problems) {
    if (self && !self->listed && (self->is_phone || json_array_size(problems) >= FULL_LIST)) return;
    if (problem) add(problems, group, name, json_text_line("%s %s", name, problem));
}

static bool has_pins(const session *group) {
    for (int i = 0; i < listing_count(group); i++)
        for (int k = 0; k < group->setup->speakers[i].output_count; k++)
            if (group->setup->speakers[i].outputs[k].layers) return true;
    return false;
}

/* What the config was checked for may have changed since. */
static void add_files(json_t *problems) {
    const config *whole = config_file_current();
    for (int event = 0; event < HOOK_COUNT; event++) {
        const char *program = config_hook_program(whole->hooks[event]);
        if (program && access(program, X_OK) != 0)
            add(problems, NULL, NULL, json_text_line("The %s hook %s cannot be run", HOOK_NAMES[event], program));
    }
    for (size_t i = 0; whole->session_count && i < json_array_size(rescan_failures()); i++)
        add(problems, NULL, NULL,
            json_text_line("A song cannot be imported: %s", json_string_value(json_array_get(rescan_failures(), i))));
}

static void add_session(json_t *problems, const session *group) {
    failure why;
    if (group->mode == SEATS_PINNED && !has_pins(group))
        add(problems, group, NULL, json_text_line("It is silent, because it is pinned and no speaker has a layer"));
    /* Boards may be off out of hours. */
    if (!group->day.closed || group->day.kept_open) health_visit(group, add_speaker, problems);
    for (int i = 0; group->setup && i < group->setup->item_count; i++) {
        const config_item *item = &group->setup->items[i];
        const song *packed = item->song ? library_find_latest(item->song, &why) : NULL;
        if (item->song &&
            (!packed || (item->arrangement && song_find_arrangement(packed, item->arrangement, &why) < 0)))
            add(problems, group, NULL,
                json_text_line("Item %d of the playlist is not in the library: %s", i + 1, why.text));
    }
}

json_t *health_problems(void) {
    json_t *problems = json_array();
    bool has_hours = false;
    for (int i = 0; i < session_count(); i++) has_hours |= session_at(i)->setup && session_at(i)->setup->hours;
    if (has_hours && !wall_time_local(&(struct tm){0}))
        add(problems, NULL, NULL, json_text_line("The server does not know the time, so it plays out of hours too"));
    if (config_file_error())
        add(problems, NULL, NULL, json_text_line("The config file has a mistake: %s", config_file_error()));
    add_files(problems);
    if (osc_problem()) add(problems, NULL, NULL, json_text_line("Show control is off: %s", osc_problem()));
    for (int i = 0; i < session_count(); i++) add_session(problems, session_at(i));
    return problems;
}

int health_problem_count(void) { return (int)json_object_size(known); }

static void alert(const json_t *news) {
    char *lines = text_format("%s", "");
    for (size_t i = 0; i < json_array_size(news) && i < MAX_ALERT_LINES; i++) {
        const char *text = fields_text(json_array_get(news, i), "text");
        char *longer = text_format("%s%s%s", lines, i ? "\n" : "", text);
        free(lines);
        lines = longer;
        log_line("problem: %s", text);
    }
    const json_t *first = json_array_get(news, 0);
    hooks_run(HOOK_FAULT, json_pack("{ss ss ss}", "TUTTI_SESSION", fields_text(first, "session"), "TUTTI_SPEAKER",
                                    fields_text(first, "speaker"), "TUTTI_PROBLEMS", lines));
    free(lines);
    alerted = true;
}

void health_tick(void) {
    const double now_s = server_clock_s();
    json_t *problems = health_problems(), *still = json_object(), *news = json_array();
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        char *key = text_format("%s %s", fields_text(problem, "session"), fields_text(problem, "text"));
        const json_t *since = json_object_get(known, key);
        const double since_s = since ? json_number_value(since) : now_s;
        const session *group = session_find(fields_text(problem, "session"));
        const bool may_be_booting = group && now_s - group->day.opened_s < BOOTING_S && strstr(key, ABSENT_ADVICE);
        const bool is_due = now_s - since_s >= LASTING_S && !may_be_booting;
        if (is_due && !json_is_true(since)) json_array_append(news, problem);
        json_object_set_new(still, key, is_due || json_is_true(since) ? json_true() : json_real(since_s));
        free(key);
    }
    if (json_array_size(news)) alert(news);
    if (alerted && !json_array_size(problems)) {
        log_line("all is well again");
        hooks_run(HOOK_RECOVERED, json_object());
        alerted = false;
    }
    json_decref(known);
    known = still;
    json_decref(news);
    json_decref(problems);
}

void health_free(void) { json_decref(known); }
