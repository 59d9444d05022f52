#include "tools/cli/ctl_race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/wire.h"
#include "os/arguments.h"
#include "os/text.h"
#include "tools/cli/ctl_print.h"

static const char USAGE[] = "Usage: tutti ctl race [COMMAND]\n"
                            "\n"
                            "  status                    the phase, the cars and the line-up; the default\n"
                            "  open | start | abort      go to the lobby, start a heat, or go back to the lobby\n"
                            "  close                     back to the music\n"
                            "  laps 0..20                0 suits them to the track\n"
                            "  difficulty easy|normal|hard\n"
                            "  cars 1..8                 the computer fills the field up to this\n"
                            "  players 0..4              drivers on the console's keyboard\n"
                            "  track NUMBER              keep to one track; 0 is a new one every heat\n"
                            "  repeat on|off             start heats by themselves\n"
                            "  screen SPEAKER 0..12      its place in the line-up from the left; 0 is none\n"
                            "  drive SPEAKER | watch SPEAKER\n"
                            "  place SPEAKER X Y         in percent of the table from its top left\n"
                            "  unplace SPEAKER\n"
                            "  leaderboard | clear-leaderboard\n";

static double number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

static void put(const json_t *object, const char *key, int columns) {
    print_padded(text_format("%s", wire_text(object, key)), columns);
}

static void put_figure(const json_t *object, const char *key, int decimals) {
    if (json_is_number(json_object_get(object, key)))
        printf(" %9.*f", decimals, number(object, key));
    else
        printf(" %9s", "-");
}

void print_race_heading(const json_t *status) {
    printf("race: ");
    put(status, "phase", 0);
    printf(", track %.0f, %.0f laps, ", number(status, "track"), number(status, "laps"));
    put(json_object_get(status, "settings"), "difficulty", 0);
    if (json_is_number(json_object_get(status, "starts_in_seconds")))
        printf(", starting in %.1f s", number(status, "starts_in_seconds"));
}

static void put_party(const json_t *status, const char *key, const char *title) {
    const json_t *members = json_object_get(status, key);
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        printf("%s%zu ", i ? ", " : title, i + 1);
        put(member, "name", 0);
        if (json_object_get(member, "x")) printf(" at %g, %g", number(member, "x"), number(member, "y"));
    }
    if (json_array_size(members)) puts("");
}

static void print_race(const json_t *status) {
    const json_t *cars = json_object_get(status, "cars");
    print_race_heading(status);
    printf("\nLANE  %-20s%-9s %9s %9s %9s %9s\n", "NAME", "DRIVER", "POSITION", "LAPS", "BEST s", "TIME s");
    for (size_t i = 0; i < json_array_size(cars); i++) {
        const json_t *car = json_array_get(cars, i);
        printf("%4.0f  ", number(car, "lane"));
        put(car, "name", 20);
        put(car, "driver", 9);
        put_figure(car, "position", 0);
        put_figure(car, "laps", 0);
        put_figure(car, "best_lap_seconds", 3);
        put_figure(car, "seconds", 3);
        puts(json_is_true(json_object_get(car, "taken_over")) ? "  taken over" : "");
    }
    put_party(status, "screens", "Screens: ");
    put_party(status, "queue", "Queue: ");
    put_party(status, "placed", "Placed: ");
}

static void print_leaderboard(const json_t *answer) {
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

static json_t *as_number(const char *name, const char *text) {
    return json_real(arguments_number(name, text, -1e10, 1e10));
}

static json_t *with_number(char **words, int count) {
    return json_pack("{so}", words[0], as_number(words[0], words[count - 1]));
}

static json_t *with_text(char **words, int count) { return json_pack("{ss}", words[0], words[count - 1]); }

static json_t *with_switch(char **words, int count) {
    return json_pack("{sb}", words[0],
                     arguments_choice(words[0], words[count - 1], (const char *[]){"off", "on", NULL}));
}

static json_t *with_driving(char **words, int count) {
    (void)count;
    return json_pack("{sb}", "drives", strcmp(words[0], "drive") == 0);
}

static json_t *with_place(char **words, int count) {
    if (count == 2) return json_pack("{sn}", "place");
    return json_pack("{s{so so}}", "place", "x", as_number("X", words[2]), "y", as_number("Y", words[3]));
}

static const struct {
    const char *name;
    int operands;
    const char *method, *path; /* a NULL path is that of the speaker that the first operand names */
    json_t *(*make_body)(char **words, int count);
} COMMANDS[] = {
    {"status", 0, "GET", "", NULL},
    {"open", 0, "POST", "/open", NULL},
    {"start", 0, "POST", "/start", NULL},
    {"abort", 0, "POST", "/abort", NULL},
    {"close", 0, "POST", "/close", NULL},
    {"laps", 1, "PATCH", "", with_number},
    {"difficulty", 1, "PATCH", "", with_text},
    {"cars", 1, "PATCH", "", with_number},
    {"players", 1, "PATCH", "", with_number},
    {"track", 1, "PATCH", "", with_number},
    {"repeat", 1, "PATCH", "", with_switch},
    {"screen", 2, "PATCH", NULL, with_number},
    {"drive", 1, "PATCH", NULL, with_driving},
    {"watch", 1, "PATCH", NULL, with_driving},
    {"place", 3, "PATCH", NULL, with_place},
    {"unplace", 1, "PATCH", NULL, with_place},
    {"leaderboard", 0, "GET", "/leaderboard", NULL},
    {"clear-leaderboard", 0, "DELETE", "/leaderboard", NULL},
};

race_request ctl_race_parse(char **words, int count) {
    const char *name = count ? words[0] : "status";
    if (strcmp(name, "help") == 0) {
        fputs(USAGE, stdout);
        exit(EXIT_SUCCESS);
    }
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        if (strcmp(COMMANDS[i].name, name) != 0) continue;
        if (count && count - 1 != COMMANDS[i].operands)
            arguments_reject("race %s takes %d more words, as \"tutti ctl race help\" shows", name,
                             COMMANDS[i].operands);
        json_t *body = COMMANDS[i].make_body ? COMMANDS[i].make_body(words, count) : NULL;
        if (COMMANDS[i].make_body && !body) arguments_reject("an argument is not UTF-8 text");
        return (race_request){COMMANDS[i].method, COMMANDS[i].path, COMMANDS[i].path ? NULL : words[1], body,
                              strstr(name, "leaderboard") ? print_leaderboard : print_race};
    }
    arguments_reject("unknown race command \"%s\"; \"tutti ctl race help\" lists them", name);
}
