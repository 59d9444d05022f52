#include "client/native/watchdog.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "os/memory.h"
#include "os/monotonic.h"
#include "os/process.h"

/* For the next run: the count of restarts in a row, the watch that ran out, and the note. */
#define VARIABLE "TUTTI_RESTARTED"

enum { LOOK_US = 500000, NOTE_BYTES = 256, MAX_DOUBLINGS = 3, MAX_DESCRIPTORS = 1024, RESTARTS_LOGGED = 4 };

/* Time in which the whole process was frozen counts no more than this. */
static const double LONGEST_LOOK_S = 0.75;
static const double HEALTHY_RUN_S = 60, QUIET_S = 30;

static const struct {
    double patience_s;
    const char *what;
} WATCHES[] = {[WATCH_LOOP] = {6, "the event loop"},
               [WATCH_CARD_OPENING] = {3, "opening the sound card"},
               [WATCH_CARD_CLOSING] = {1.5, "closing the sound card"}};

static char program[PATH_MAX], note[NOTE_BYTES];
static char **command, **surroundings; /* the environment, with a first place for VARIABLE */
static long restarts;
static atomic_uint marks[WATCH_COUNT]; /* 0 while clear */
static atomic_bool ending;
static pthread_mutex_t note_lock = PTHREAD_MUTEX_INITIALIZER;

void watchdog_keep_command(int argc, char **argv) {
    command = memcpy(memory_new(argc + 1, sizeof *argv), argv, argc * sizeof *argv);
}

void watchdog_set(watchdog_watch watch) {
    static atomic_uint latest;
    marks[watch] = atomic_fetch_add(&latest, 2) + 1;
}

void watchdog_clear(watchdog_watch watch) { marks[watch] = 0; }

void watchdog_expect_end(void) { ending = true; }

const char *watchdog_note(void) { return note; }

void watchdog_leave_note(const char *text) {
    pthread_mutex_lock(&note_lock);
    snprintf(note, sizeof note, "%s", text);
    pthread_mutex_unlock(&note_lock);
}

static void execute(char **environment) {
    for (int descriptor = STDERR_FILENO + 1; descriptor < MAX_DESCRIPTORS; descriptor++)
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    execve(program, command, environment);
    _exit(EXIT_FAILURE);
}

void watchdog_start_afresh(void) { execute(surroundings + 1); }

/* It neither logs nor allocates, because what hangs may hold their locks. */
static void restart(int watch, long count) {
    static char variable[NOTE_BYTES + 64];
    if (ending) _exit(EXIT_SUCCESS);
    pthread_mutex_lock(&note_lock);
    snprintf(variable, sizeof variable, VARIABLE "=%ld %d %s", count, watch, note);
    surroundings[0] = variable;
    execute(surroundings);
}

/* What hangs may only be slow on this board, so it gets longer after each restart in a row. */
static double patience_s(int watch) {
    const long doublings = watch == WATCH_CARD_CLOSING ? restarts / 2 : restarts;
    return ldexp(WATCHES[watch].patience_s, (int)(doublings < MAX_DOUBLINGS ? doublings : MAX_DOUBLINGS));
}

static void *keep_watch(void *unused) {
    unsigned seen[WATCH_COUNT] = {0};
    double waited_s[WATCH_COUNT] = {0}, run_s = 0;
    for (;;) {
        const int64_t before_ns = monotonic_ns();
        usleep(LOOK_US);
        const double passed_s = fmin((double)(monotonic_ns() - before_ns) / 1e9, LONGEST_LOOK_S);
        run_s += passed_s;
        for (int watch = 0; watch < WATCH_COUNT; watch++) {
            const unsigned mark = marks[watch];
            waited_s[watch] = mark && mark == seen[watch] ? waited_s[watch] + passed_s : 0;
            seen[watch] = mark;
            if (waited_s[watch] >= patience_s(watch)) restart(watch, restarts + 1);
        }
        if (run_s > HEALTHY_RUN_S) restarts = 0;
    }
    return unused;
}

static void take_over(const char *left) {
    char *rest;
    restarts = labs(strtol(left, &rest, 10) % INT_MAX);
    const unsigned long watch = strtoul(rest, &rest, 10) % WATCH_COUNT;
    watchdog_leave_note(rest + (*rest == ' '));
    /* At each doubling, so that a card that always hangs cannot fill the disk. */
    if (restarts > RESTARTS_LOGGED && (restarts & (restarts - 1))) log_keep_quiet(QUIET_S);
    log_line("started again because %s hung; restarts in a row: %ld", WATCHES[watch].what, restarts);
}

bool watchdog_start(void) {
    const char *left = getenv(VARIABLE);
    const bool restarted = left;
    if (left) take_over(left);
    unsetenv(VARIABLE);
    size_t count = 0;
    while (environ[count]) count++;
    surroundings = memory_new(count + 2, sizeof *environ);
    memcpy(surroundings + 1, environ, count * sizeof *environ);
    if (readlink(PROCESS_OWN_PROGRAM, program, sizeof program - 1) < 0)
        snprintf(program, sizeof program, "%s", *command);
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_watch, NULL) == 0) pthread_detach(thread);
    return restarted;
}
