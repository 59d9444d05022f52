#include "tools/cli/calibrate/results.h"

#include <math.h>
#include <stdio.h>

#include "net/wire.h"
#include "os/text.h"
#include "tools/cli/ctl_print.h"

static const char *const POLARITY_NAMES[] = {
    [POLARITY_UNKNOWN] = NULL, [POLARITY_NORMAL] = "normal", [POLARITY_REVERSED] = "reversed"};

static const char *delay_key(const target *self) { return self->output ? "delay_ms" : "trim_ms"; }
static const char *level_key(const target *self) { return self->output ? "gain_db" : "volume"; }
static double new_level(const target *self) { return self->output ? self->sound.new_db : target_new_volume(self); }
static double old_setting(const target *self, const char *key) {
    return fields_number_or_0(self->output ? self->output : self->speaker, key);
}

/* Adding zero turns -0 into 0. */
static double rounded(double value, double per_unit) { return round(value * per_unit) / per_unit + 0; }

static void print_row(const target *self, results_scope scope) {
    const aligned_output *sound = &self->sound;
    if (scope.with_travel) printf("%9.2f  ", self->travel_ms);
    printf("%8.2f  %10.0f  %8.1f  %-8s  %.2f ms %s", rounded(self->delay_ms, 100), self->clarity_db, sound->level_db,
           POLARITY_NAMES[sound->polarity] ? POLARITY_NAMES[sound->polarity] : "-", fabs(self->early_ms),
           self->early_ms < 0 ? "late" : "early");
    if (sound->new_ms != old_setting(self, delay_key(self)))
        printf(", %s %.2f (was %.2f)", delay_key(self), sound->new_ms, old_setting(self, delay_key(self)));
    if (scope.with_levels)
        printf(", %s %.1f (was %.1f)", level_key(self), rounded(new_level(self), 10),
               old_setting(self, level_key(self)));
}

void results_print_table(const target_list *list, results_scope scope) {
    int columns = text_columns("Speaker"), trusted = 0;
    for (const target *self = list->items; self < list->items + list->count; self++)
        if (text_columns(self->label) > columns) columns = text_columns(self->label);
    printf("%-*s  %sDelay ms  Clarity dB  Level dB  Polarity  %s\n", columns, "Speaker",
           scope.with_travel ? "Travel ms  " : "", scope.applied ? "Set" : "Would set");
    for (const target *self = list->items; self < list->items + list->count; self++) {
        print_padded(text_format("%s", self->label), columns + 2);
        if (self->refused)
            print_padded(text_format("refused: %s", self->why.text), 0);
        else
            print_row(self, scope);
        trusted += !self->refused;
        puts("");
    }
    printf("%d of %d %s\n", trusted, list->count,
           scope.applied && trusted ? "calibrated." : "measured. Nothing was changed.");
}

static json_t *describe(const target *self, results_scope scope) {
    const aligned_output *sound = &self->sound;
    json_t *row =
        json_pack("{ss ss? si so}", "speaker", self->speaker_name, "id",
                  self->speaker ? fields_text(self->speaker, "id") : NULL, "output", target_output_number(self),
                  "refused", self->refused ? json_text_line("%s", self->why.text) : json_null());
    if (self->refused) return row;
    json_t *settings =
        json_pack("{sf sf so*}", "measured_ms", rounded(self->early_ms, 100), delay_key(self), sound->new_ms,
                  level_key(self), scope.with_levels ? json_real(rounded(new_level(self), 10)) : NULL);
    json_object_update_new(row, json_pack("{sf sf sf sf ss? so}", "delay_ms", rounded(self->delay_ms, 1000),
                                          "clarity_db", self->clarity_db, "travel_ms", rounded(self->travel_ms, 1000),
                                          "level_db", rounded(sound->level_db, 100), "polarity",
                                          POLARITY_NAMES[sound->polarity], "settings", settings));
    return row;
}

void results_print_json(const target_list *list, results_scope scope) {
    json_t *rows = json_array();
    for (int i = 0; i < list->count; i++) json_array_append_new(rows, describe(&list->items[i], scope));
    json_t *all = json_pack("{si sb so}", "version", 1, "applied", scope.applied, "outputs", rows);
    json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    puts("");
    json_decref(all);
}
