#include "tools/cli/ctl_race.h"

#include <stdio.h>
#include <string.h>

#include "net/wire.h"
#include "os/text.h"
#include "tools/cli/ctl_print.h"

static void put(const json_t *object, const char *key, int columns) {
    print_padded(text_format("%s", fields_text(object, key)), columns);
}

static void put_figure(const json_t *object, const char *key, int decimals) {
    if (json_is_number(json_object_get(object, key)))
        printf(" %9.*f", decimals, fields_number_or_0(object, key));
    else
        printf(" %9s", "-");
}

void print_race_heading(const json_t *status) {
    printf("race: ");
    put(status, "phase", 0);
    printf(", track %.0f, %.0f lap%s, ", fields_number_or_0(status, "track"), fields_number_or_0(status, "laps"),
           fields_number_or_0(status, "laps") == 1 ? "" : "s");
    put(json_object_get(status, "settings"), "difficulty", 0);
    if (json_is_number(json_object_get(status, "starts_in_seconds")))
        printf(", starting in %.1f s", fields_number_or_0(status, "starts_in_seconds"));
}

static void put_party(const json_t *status, const char *key, const char *title) {
    const json_t *members = json_object_get(status, key);
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        printf("%s%zu ", i ? ", " : title, i + 1);
        put(member, "name", 0);
        if (json_object_get(member, "x"))
            printf(" at %g, %g", fields_number_or_0(member, "x"), fields_number_or_0(member, "y"));
    }
    if (json_array_size(members)) puts("");
}

void print_race(const json_t *status) {
    const json_t *cars = json_object_get(status, "cars");
    const char *phase = fields_text(status, "phase");
    const bool has_begun = strcmp(phase, "off") != 0 && strcmp(phase, "lobby") != 0 && strcmp(phase, "countdown") != 0;
    print_race_heading(status);
    printf("\nLANE  %-20s%-9s %9s %9s %9s %9s\n", "NAME", "DRIVER", "POSITION", "LAPS", "BEST s", "TIME s");
    for (size_t i = 0; i < json_array_size(cars); i++) {
        const json_t *car = json_array_get(cars, i);
        printf("%4.0f  ", fields_number_or_0(car, "lane"));
        put(car, "name", 20);
        put(car, "driver", 9);
        put_figure(has_begun ? car : NULL, "position", 0);
        put_figure(car, "laps", 0);
        put_figure(car, "best_lap_seconds", 3);
        put_figure(car, "seconds", 3);
        puts(json_is_true(json_object_get(car, "taken_over")) ? "  taken over" : "");
    }
    put_party(status, "screens", "Screens: ");
    put_party(status, "queue", "Queue: ");
    put_party(status, "placed", "Placed: ");
}

void print_leaderboard(const json_t *answer) {
    const json_t *rows = json_object_get(answer, "leaderboard");
    printf("RANK  %-20s %9s %9s %9s %9s\n", "NAME", "POINTS", "WINS", "RACES", "PACE %");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        printf("%4zu  ", i + 1);
        put(row, "name", 20);
        put_figure(row, "points", 0);
        put_figure(row, "wins", 0);
        put_figure(row, "races", 0);
        put_figure(row, "pace_percent", 1);
        puts("");
    }
}
