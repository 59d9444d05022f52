#include "tools/cli/calibrate/targets.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/music/routing.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "tools/cli/ctl_tuning.h"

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

static void take_result(target *self, const json_t *tuning) {
    const json_t *row = NULL, *each;
    size_t i;
    json_array_foreach(json_object_get(tuning, "outputs"), i, each) {
        if (strcmp(fields_text(each, "id"), fields_text(self->speaker, "id")) == 0 &&
            fields_number_or_0(each, "output") == target_output_number(self))
            row = each;
    }
    const json_t *found = json_object_get(row, "run");
    const char *cause = tuning_explain(row ? fields_text(row, "state") : "away");
    if (!json_is_object(found))
        target_refuse(self, "%s", cause ? cause : "its sound device changed during the measurement");
    self->delay_ms = fields_number_or_0(found, "delay_ms");
    self->travel_ms = fields_number_or_0(found, "travel_ms");
    self->early_ms = fields_number_or_0(found, "early_ms");
    self->clarity_db = fields_number_or_0(row, "clarity_db");
    self->sound.level_db = fields_number_or_0(found, "level_db");
    self->sound.phase = fields_number_or_0(found, "phase");
}

static json_t *fetch_plan(remote *api) {
    return remote_call(api, "GET", NULL, "sessions/%s/plan", api->server.session);
}

bool targets_load(remote *api, target_list *list, failure *why) {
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
    return list->count ||
           FAIL(why, "the session %s %s no speakers", api->server.session, pinned ? "is pinned, and lists" : "has");
}

void targets_free(target_list *list) {
    for (int i = 0; i < list->count; i++) free(list->items[i].label);
    free(list->items);
    json_decref(list->plan);
}

bool targets_have_position(const target_list *list) {
    for (int i = 0; i < list->count; i++)
        if (json_is_array(json_object_get(list->items[i].output, "position"))) return true;
    return false;
}

void targets_align(target_list *list, const json_t *tuning) {
    for (int i = 0; i < list->count; i++) take_result(&list->items[i], tuning);
    aligned_output **measured = memory_new(list->count, sizeof(aligned_output *));
    int count = 0;
    for (int i = 0; i < list->count; i++)
        if (!list->items[i].refused) measured[count++] = &list->items[i].sound;
    alignment_solve(measured, count);
    free(measured);
    for (target *self = list->items; self < list->items + list->count; self++) {
        self->sound.new_ms = round(100 * self->sound.new_ms) / 100;
        self->sound.new_db = fmax(MIN_GAIN_DB, round(10 * self->sound.new_db) / 10);
        if (!self->refused && self->output && self->sound.new_ms > ROUTING_MAX_DELAY_MS)
            target_refuse(self,
                          "the speakers' trims differ by %.0f ms, and delay_ms can make up only %d; "
                          "set the trims to 0 and run again",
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
    if (!same) return FAIL(why, "the floor plan's speakers changed during the measurement; run again");

    for (target *self = list->items; self < list->items + list->count; self++) {
        const bool is_set = self->sound.new_ms == fields_number_or_0(self->output ? self->output : self->speaker,
                                                                     self->output ? "delay_ms" : "trim_ms");
        if (self->refused || (is_set && !with_levels)) continue;
        json_t *answer = send_settings(api, self, with_levels);
        if (!answer) target_refuse(self, "%s", api->why.text);
        json_decref(answer);
    }
    return true;
}
