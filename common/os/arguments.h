/* Command lines. A mistake gets one line that names it, and ends the program with status 2. */
#pragma once

#include <stdbool.h>

/* Set one of the three destinations. A list of these ends with {0}. */
typedef struct {
    const char *name;
    const char **value;
    bool *flag;
    void (*each)(const char *value); /* for an option that may repeat */
} argument_option;

/* Answers --help and --version itself. Returns the other words, among which "-12" is a number and no option. */
char **arguments_parse(int argc, char **argv, const argument_option *options, const char *usage, int *count);

__attribute__((format(printf, 1, 2), noreturn)) void arguments_reject(const char *format, ...);

double arguments_number(const char *what, const char *text, double low, double high);
int arguments_int(const char *what, const char *text, int low, int high);
int arguments_choice(const char *what, const char *text, const char *const choices[]);
