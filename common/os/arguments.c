#include "os/arguments.h"

#include <assert.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/failure.h"
#include "os/log.h"
#include "os/text.h"

enum { MAX_OPTIONS = 24, VERSION = 256, FIRST_OPTION };

/* Words come back in order. A digit is an option with an optional rest, which is how getopt passes "-12.5". */
static const char SHORT_OPTIONS[] = "-:h0::1::2::3::4::5::6::7::8::9::.::";

void arguments_reject(const char *format, ...) {
    failure why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.text, sizeof why.text, format, arguments);
    va_end(arguments);
    log_error("%s (see --help)", why.text);
    exit(2);
}

double arguments_number(const char *what, const char *text, double low, double high) {
    double number;
    if (!text_to_number(text, low, high, &number))
        arguments_reject("%s must be a number from %g to %g, not \"%s\"", what, low, high, text);
    return number;
}

int arguments_int(const char *what, const char *text, int low, int high) {
    int number;
    if (!text_to_int(text, low, high, &number))
        arguments_reject("%s must be a whole number from %d to %d, not \"%s\"", what, low, high, text);
    return number;
}

int arguments_choice(const char *what, const char *text, const char *const choices[]) {
    failure why;
    const int choice = text_to_choice(text, choices, what, &why);
    if (choice < 0) arguments_reject("%s, not \"%s\"", why.text, text);
    return choice;
}

static void take(const argument_option *option) {
    if (option->flag) *option->flag = true;
    if (option->value) *option->value = optarg;
    if (option->each) option->each(optarg);
    if (!option->flag && !*optarg) arguments_reject("--%s needs a value", option->name);
}

char **arguments_parse(int argc, char **argv, const argument_option *options, const char *usage, int *count) {
    struct option known[MAX_OPTIONS + 3] = {{"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, VERSION}};
    for (int i = 0; options[i].name; i++) {
        assert(i < MAX_OPTIONS);
        known[i + 2] =
            (struct option){options[i].name, options[i].flag ? no_argument : required_argument, NULL, FIRST_OPTION + i};
    }
    char **words = argv + 1; /* over the arguments that have been read */
    *count = 0;
    for (int at = optind, found; (found = getopt_long(argc, argv, SHORT_OPTIONS, known, NULL)) != -1; at = optind) {
        if (found == 'h' || found == VERSION) {
            fputs(found == 'h' ? usage : "Tutti " TUTTI_VERSION "\n", stdout);
            exit(0);
        }
        if (found == ':') arguments_reject("%s needs a value", argv[at]);
        if (found == '?') arguments_reject("unknown option %s", argv[at]);
        if (found >= FIRST_OPTION)
            take(&options[found - FIRST_OPTION]);
        else
            words[(*count)++] = argv[at];
    }
    while (optind < argc) words[(*count)++] = argv[optind++];
    return words;
}
