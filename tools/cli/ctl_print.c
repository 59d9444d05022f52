#include "tools/cli/ctl_print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "net/loop.h"
#include "net/wire.h"
#include "os/text.h"
#include "tools/cli/ctl_race.h"

static bool flag(const json_t *object, const char *key) { return json_is_true(json_object_get(object, key)); }

/* Takes over `text`. Whatever a server sends stays text. */
static void put(char *text, int columns) {
    text_disarm(text);
    const int padding = columns - text_columns(text);
    printf("%s%*s", text, padding > 0 ? padding : 0, "");
    free(text);
}

void print_padded(char *text, int columns) { put(text, columns); }

static char *joined(const json_t *names) {
    char *text = text_format("%s", "");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        char *longer = text_format("%s%s%s", text, i ? ", " : "", name ? name : "");
        free(text);
        text = longer;
    }
    return text;
}

static void put_heading(const json_t *status) {
    const json_t *position = json_object_get(status, "position"), *pending = json_object_get(status, "pending");
    const char *state = fields_text(status, "state");
    if (!json_array_size(json_object_get(status, "layers"))) {
        put(text_format("%s: waiting for the library to have its song %s", fields_text(status, "session"),
                        fields_text(status, "missing_song")),
            0);
        return;
    }
    put(text_format("%s: %s \"%s\", %s", fields_text(status, "session"),
                    strcmp(state, "pause") == 0    ? "pausing before"
                    : flag(status, "playing")      ? "playing"
                    : strcmp(state, "closed") == 0 ? "closed, at"
                    : flag(status, "paused")       ? "paused in"
                                                   : "stopped at",
                    fields_text(status, "song"), fields_text(status, "arrangement")),
        0);
    if (json_object_get(position, "bar"))
        printf(", bar %.0f of %.0f", fields_number_or_0(position, "bar"), fields_number_or_0(position, "of_bars"));
    else if (json_is_object(position))
        printf(", %.0f of %.0f s", fields_number_or_0(position, "seconds"), fields_number_or_0(position, "of_seconds"));
    if (flag(status, "paused"))
        printf(", at %.1f s", fields_number_or_0(json_object_get(status, "progress"), "seconds"));
    const json_t *coming = json_object_get(status, "coming");
    if (json_is_object(coming)) put(text_format("; fetching \"%s\"", fields_text(coming, "song")), 0);
    if (!json_is_object(pending)) return;
    if (strcmp(fields_text(pending, "song"), fields_text(status, "song")) != 0)
        put(text_format("; \"%s\"", fields_text(pending, "song")), 0);
    else
        put(text_format("; %s", fields_text(pending, "arrangement")), 0);
    printf(" in %.1f s", fields_number_or_0(pending, "in_seconds"));
}

void print_outcome(const json_t *status) {
    put_heading(status);
    puts("");
}

typedef struct {
    int name, layers;
} column_widths;

static const column_widths LEAST_WIDTHS = {17, 19};

/* A speaker that plays many layers gets a count, so that its row fits a terminal. */
static char *layers_cell(const json_t *speaker) {
    enum { MOST_COLUMNS = 60 };
    const json_t *layers = json_object_get(speaker, "layers");
    char *names = joined(layers);
    if (json_array_size(layers) < 2 || text_columns(names) <= MOST_COLUMNS) return names;
    free(names);
    return text_format("%zu layers", json_array_size(layers));
}

static void widen_for(const json_t *speaker, column_widths *widths) {
    char *layers = layers_cell(speaker);
    widths->name = MAX(widths->name, text_columns(fields_text(speaker, "name")));
    widths->layers = MAX(widths->layers, text_columns(layers));
    free(layers);
}

static void put_speaker_heading(column_widths widths) {
    printf("%4s  %-*s %-*s %-9s%6s %8s  %18s %11s %18s %9s\n", "SEAT", widths.name, "NAME", widths.layers, "LAYERS",
           "STATE", "VOLUME", "TRIM ms", "BEST OFFSET us", "ROUND TRIP", "AVERAGED OFFSET us", "+/- us");
}

static void put_speaker(const json_t *speaker, column_widths widths) {
    const json_t *clock = json_object_get(speaker, "clock");
    printf("%4.0f  ", fields_number_or_0(speaker, "seat"));
    put(text_format("%s", fields_text(speaker, "name")), widths.name + 1);
    put(layers_cell(speaker), widths.layers);
    put(text_format(" %s", fields_text(speaker, "state")), 10);
    if (flag(speaker, "muted"))
        printf("%6s", "muted");
    else
        printf("%6.0f", fields_number_or_0(speaker, "volume"));
    printf(" %8g", fields_number_or_0(speaker, "trim_ms"));
    if (json_is_object(clock))
        printf("  %18.1f %8.2f ms %18.1f %9.1f", fields_number_or_0(clock, "best_offset_us"),
               fields_number_or_0(clock, "best_round_trip_us") / 1e3, fields_number_or_0(clock, "offset_us"),
               fields_number_or_0(clock, "uncertainty_us"));
    if (fields_number_or_0(speaker, "underruns") > 0)
        printf("  %.0f underruns", fields_number_or_0(speaker, "underruns"));
    printf("%s%s\n", flag(speaker, "unsure") ? "  unsure" : "", flag(speaker, "twin") ? "  twin" : "");
}

void print_speaker(const json_t *speaker) {
    column_widths widths = LEAST_WIDTHS;
    widen_for(speaker, &widths);
    put_speaker_heading(widths);
    put_speaker(speaker, widths);
}

void print_mix(const json_t *status) {
    const json_t *faders = json_object_get(status, "mix");
    printf("Layers:");
    for (size_t i = 0; i < json_array_size(faders); i++) {
        const json_t *fader = json_array_get(faders, i);
        put(text_format("%s %s", i ? "," : "", fields_text(fader, "layer")), 0);
        if (fields_number_or_0(fader, "level") < FULL_VOLUME) printf(" at %g", fields_number_or_0(fader, "level"));
        printf("%s%s", flag(fader, "muted") ? " (muted)" : "", flag(fader, "solo") ? " (solo)" : "");
    }
    printf("\nMaster volume %g%s, ", fields_number_or_0(status, "volume"), flag(status, "muted") ? " (muted)" : "");
    put(text_format("%s%s", fields_text(status, "mode"), flag(status, "locked") ? ", locked" : ""), 0);
    puts("");
}

/* Following ends when nobody reads any more, as after `| head`. */
static void end_event(void) {
    if (puts("") == EOF || fflush(stdout) != 0) loop_stop();
}

void print_event(const json_t *event) {
    const char *kind = fields_text(event, "event");
    const json_t *speaker = json_object_get(event, "speaker");
    if (strcmp(kind, "session") == 0)
        put_heading(event);
    else if (strcmp(kind, "bar") == 0)
        put(text_format("bar %.0f of %.0f, %s", fields_number_or_0(event, "bar"), fields_number_or_0(event, "of_bars"),
                        fields_text(event, "arrangement")),
            0);
    else if (strcmp(kind, "race") == 0)
        print_race_heading(event);
    else if (speaker)
        put(text_format("seat %.0f, %s: %s", fields_number_or_0(speaker, "seat"), fields_text(speaker, "name"),
                        fields_text(event, "what")),
            0);
    else
        put(text_format("%s", kind), 0);
    end_event();
}

void print_json_line(const json_t *event) {
    json_dumpf(event, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15));
    end_event();
}

void print_status(const json_t *status) {
    const json_t *speakers = json_object_get(status, "speakers");
    print_outcome(status);
    printf("Arrangements: ");
    put(joined(json_object_get(status, "arrangements")), 0);
    puts("");
    print_mix(status);
    puts(json_array_size(speakers) ? "" : "No speakers have joined.");
    column_widths widths = LEAST_WIDTHS;
    for (size_t i = 0; i < json_array_size(speakers); i++) widen_for(json_array_get(speakers, i), &widths);
    if (json_array_size(speakers)) put_speaker_heading(widths);
    for (size_t i = 0; i < json_array_size(speakers); i++) put_speaker(json_array_get(speakers, i), widths);
}

void print_sessions(const json_t *answer) {
    const json_t *sessions = json_object_get(answer, "sessions");
    for (size_t i = 0; i < json_array_size(sessions); i++) {
        put_heading(json_array_get(sessions, i));
        printf("; speakers: %.0f\n", fields_number_or_0(json_array_get(sessions, i), "speaker_count"));
    }
}

void print_songs(const json_t *answer) {
    const json_t *songs = json_object_get(answer, "songs");
    for (size_t i = 0; i < json_array_size(songs); i++) {
        const json_t *packed = json_array_get(songs, i);
        put(text_format("%s  %s ", fields_text(packed, "id"), fields_text(packed, "title")), 60);
        put(joined(json_object_get(packed, "arrangements")), 0);
        puts("");
    }
}

void print_health(const json_t *answer) {
    const json_t *problems = json_object_get(answer, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        const json_t *problem = json_array_get(problems, i);
        const char *session = fields_text(problem, "session");
        put(text_format("%s%s%s", session, *session ? ": " : "", fields_text(problem, "text")), 0);
        puts("");
    }
    if (!json_array_size(problems)) puts("All is well.");
}
