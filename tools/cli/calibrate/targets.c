#include "tools/cli/calibrate/targets.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock/clock_sync.h"
#include "core/music/routing.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"

static const double METRES_PER_MS = 0.343; /* at 20 degrees Celsius */
static const double MIN_GAIN_DB = -60;

void target_refuse(target *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->why.text, sizeof self->why.text, format, arguments);
    va_end(arguments);
    self->refused = true;
    log_error("%s is left as it was: %s", self->label, self->why.text);
}

int target_output_number(const target *self) {
    return self->output ? (int)fields_number_or_0(self->output, "output") : 1;
}

static void add(target_list *list, const json_t *entry, const json_t *speaker, const json_t *output) {
    list->items = memory_resize(list->items, list->count + 1, sizeof *list->items);
    target *self = &list->items[list->count++];
    *self = (target){.speaker = json_is_object(speaker) ? speaker : NULL,
                     .output = output,
                     .number = (int)fields_number_or_0(entry, "number"),
                     .speaker_name = fields_text(entry ? entry : speaker, "name")};
    if (json_array_size(json_object_get(entry, "outputs")) < 2)
        self->label = text_format("%s", self->speaker_name);
    else if (*fields_text(output, "name"))
        self->label = text_format("%s: %s", self->speaker_name, fields_text(output, "name"));
    else
        self->label = text_format("%s: %d", self->speaker_name, target_output_number(self));
    /* A listed speaker's trim is common to its outputs, and stays the host's. */
    if (output) self->sound.fixed_ms = fields_number_or_0(speaker, "trim_ms");
}

/* An output that it is unsure of is no reason to refuse: measuring is the remedy for that. */
static bool is_unsure_of_server(const json_t *speaker) {
    const json_t *clock = json_object_get(speaker, "clock");
    const double all_us = fields_number_or_0(clock, "uncertainty_us"),
                 output_us = fields_number_or_0(clock, "output_us");
    return json_is_true(json_object_get(speaker, "unsure")) &&
           (output_us == 0 || sqrt(fmax(0, all_us * all_us - output_us * output_us)) > SYNC_UNSURE_NS / 1e3);
}

static void check(target *self, const microphone_place *place) {
    double x, y;
    if (!self->speaker || strcmp(fields_text(self->speaker, "state"), "away") == 0)
        target_refuse(self, "it is not connected");
    else if (is_unsure_of_server(self->speaker))
        target_refuse(self, "it is unsure of its clock");
    else if (place && json_unpack(json_object_get(self->output, "position"), "[FF]", &x, &y) != 0)
        target_refuse(self, "it has no position on the floor plan, which --microphone needs");
    else if (place)
        self->travel_ms = hypot(hypot(x - place->x, y - place->y), place->height) / METRES_PER_MS;
}

static json_t *fetch_plan(remote *api) {
    return remote_call(api, "GET", NULL, "sessions/%s/plan", api->server.session);
}

bool targets_load(remote *api, const microphone_place *place, target_list *list, failure *why) {
    json_t *status = remote_call(api, "GET", NULL, "sessions/%s", api->server.session);
    const bool pinned = strcmp(fields_text(status, "mode"), "pinned") == 0;
    *list = (target_list){.plan = status ? fetch_plan(api) : NULL};
    json_decref(status);
    if (!list->plan) return FAIL(why, "%s", api->why.text);

    size_t i, j;
    const json_t *entry, *output, *spare;
    json_array_foreach(json_object_get(list->plan, "speakers"), i, entry) {
        json_array_foreach(json_object_get(entry, "outputs"), j, output) {
            add(list, entry, json_object_get(entry, "speaker"), output);
        }
    }
    /* In a pinned session they are silent, so nobody need wait for them. */
    json_array_foreach(pinned ? NULL : json_object_get(list->plan, "spares"), i, spare) {
        add(list, NULL, spare, NULL);
    }
    for (int at = 0; at < list->count; at++) check(&list->items[at], place);
    return list->count ||
           FAIL(why, "the session %s %s no speakers", api->server.session, pinned ? "is pinned, and lists" : "has");
}

void targets_free(target_list *list) {
    for (int i = 0; i < list->count; i++) free(list->items[i].label);
    free(list->items);
    json_decref(list->plan);
}

void targets_align(target_list *list) {
    aligned_output **measured = memory_new(list->count, sizeof(aligned_output *));
    int count = 0;
    for (int i = 0; i < list->count; i++)
        if (!list->items[i].refused) measured[count++] = &list->items[i].sound;
    alignment_solve(measured, count, count < list->count);
    free(measured);
    for (target *self = list->items; self < list->items + list->count; self++) {
        self->sound.new_ms = round(100 * self->sound.new_ms) / 100;
        self->sound.new_db = fmax(MIN_GAIN_DB, round(10 * self->sound.new_db) / 10);
        if (!self->refused && self->output && self->sound.new_ms > ROUTING_MAX_DELAY_MS)
            target_refuse(self, "it needs a delay of %.0f ms, and the limit is %d; give it a trim and run again",
                          self->sound.new_ms, ROUTING_MAX_DELAY_MS);
    }
}

double target_new_volume(const target *self) { return round(10 * FULL_VOLUME * pow(10, self->sound.new_db / 40)) / 10; }

/* Entries are changed by their number, which an edit to the plan may have given to another. */
static bool is_still_listed(const target *self, const json_t *plan) {
    const json_t *entry = json_array_get(json_object_get(plan, "speakers"), self->number - 1);
    const json_t *seated = json_object_get(entry, "speaker");
    return strcmp(fields_text(entry, "name"), self->speaker_name) == 0 &&
           (!json_is_object(seated) || strcmp(fields_text(seated, "id"), fields_text(self->speaker, "id")) == 0);
}

static json_t *send_settings(remote *api, const target *self, bool with_levels) {
    const aligned_output *sound = &self->sound;
    json_t *level = with_levels ? json_real(self->output ? sound->new_db : target_new_volume(self)) : NULL;
    if (!self->output)
        return remote_call(api, "PATCH", json_pack("{sf so*}", "trim_ms", sound->new_ms, "volume", level),
                           "sessions/%s/speakers/%s", api->server.session, fields_text(self->speaker, "id"));
    json_t *body =
        json_pack("{si sf so*}", "output", target_output_number(self), "delay_ms", sound->new_ms, "gain_db", level);
    return remote_call(api, "PATCH", body, "sessions/%s/plan/%d", api->server.session, self->number);
}

bool targets_apply(remote *api, target_list *list, bool with_levels, failure *why) {
    json_t *plan = fetch_plan(api);
    if (!plan) return FAIL(why, "%s", api->why.text);
    bool same = true;
    for (const target *self = list->items; self < list->items + list->count; self++)
        same &= self->refused || !self->output || is_still_listed(self, plan);
    json_decref(plan);
    if (!same) return FAIL(why, "the plan's speakers changed during the run");

    for (target *self = list->items; self < list->items + list->count; self++) {
        if (self->refused) continue;
        json_t *answer = send_settings(api, self, with_levels);
        if (!answer) target_refuse(self, "%s", api->why.text);
        json_decref(answer);
    }
    return true;
}
