#include "client/native/check/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "os/text.h"

static int advice_count;

__attribute__((format(printf, 2, 0))) static void print_line(const char *topic, const char *format, va_list values) {
    char text[1200];
    vsnprintf(text, sizeof text, format, values);
    text_disarm(text);
    printf("%-13s %s\n", topic, text);
    fflush(stdout);
}

void check_say(const char *topic, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(topic, format, values);
    va_end(values);
}

void check_advise(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line("  To change:", format, values);
    va_end(values);
    advice_count++;
}

bool check_run(const char *trace_path) {
    struct utsname system;
    uname(&system);
    check_say("Speaker", "tutti-speaker " TUTTI_VERSION " on %s %s, %s", system.sysname, system.release,
              system.machine);
    check_card(trace_path);
    check_server();
    check_wifi();
    if (advice_count)
        printf("\n%d thing%s to change.\n", advice_count, advice_count == 1 ? "" : "s");
    else
        printf("\nNothing to change, if you heard each tone.\n");
    return !advice_count;
}
