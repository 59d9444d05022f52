#include "client/native/card_keeper.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "client/native/card_choice.h"
#include "client/native/output.h"
#include "client/native/watchdog.h"
#include "os/log.h"

enum { LOOK_NS = 500000000, STALLED_LOOKS = 2 };
/* A sound server may have to wake its device first, and Bluetooth is slow to. */
enum { STARTING_LOOKS = 8 };
/* What a trim and an output's delay hold back is still to be heard when the session closes. */
enum { LOOKS_BEFORE_LETTING_GO = 4 };

static pthread_t thread;
static sem_t news;
static atomic_int wanted_channels = 2;
static atomic_bool stopping, unwanted;
static bool is_open, is_on_server;
static failure last_logged;

static void close_card(output_state next) {
    watchdog_set(WATCH_CARD_CLOSING);
    output_close(next);
    watchdog_clear(WATCH_CARD_CLOSING);
    is_open = false;
}

static bool open_card(failure *why) {
    opened_device opened;
    watchdog_set(WATCH_CARD_OPENING);
    is_open = output_open(card_choice_wish(), wanted_channels, &opened, why);
    watchdog_clear(WATCH_CARD_OPENING);
    is_on_server = opened.is_on_server;
    if (is_open)
        card_choice_remember(&opened);
    else
        close_card(OUTPUT_MISSING);
    return is_open;
}

static void try_to_open(void) {
    failure why;
    if (open_card(&why))
        why.text[0] = 0;
    else if (strcmp(why.text, last_logged.text) != 0)
        log_line("waiting for the sound card: %s", why.text);
    last_logged = why;
}

/* False if news cut it short. */
static bool rest(void) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    const long ns = until.tv_nsec + LOOK_NS;
    until = (struct timespec){until.tv_sec + ns / 1000000000, ns % 1000000000};
    return sem_clockwait(&news, CLOCK_MONOTONIC, &until) != 0;
}

static void rest_until_wanted(void) {
    log_line("the sound card is released while the session is closed");
    while (unwanted && !stopping) sem_wait(&news);
}

static void play_while_it_lasts(void) {
    const unsigned first = output_period_count();
    unsigned periods = first;
    int idle_looks = 0, unwanted_looks = 0;
    while (!stopping && output_has_channels(wanted_channels) && unwanted_looks < LOOKS_BEFORE_LETTING_GO) {
        const bool looked = rest();
        const unsigned latest = output_period_count();
        idle_looks = latest == periods ? idle_looks + looked : 0;
        unwanted_looks = unwanted ? unwanted_looks + looked : 0;
        if (latest != periods) output_raise_priority();
        periods = latest;
        if (idle_looks) output_lower_priority();
        if (idle_looks < (latest == first && is_on_server ? STARTING_LOOKS : STALLED_LOOKS)) continue;
        log_line("the sound card has stopped; trying to open it again");
        break;
    }
    const bool lets_go = unwanted_looks == LOOKS_BEFORE_LETTING_GO;
    if (stopping || lets_go) output_fall_silent();
    close_card(lets_go ? OUTPUT_RESTING : OUTPUT_MISSING);
    if (lets_go) rest_until_wanted();
}

static void *keep(void *unused) {
    while (!stopping) {
        if (!is_open) try_to_open();
        if (is_open)
            play_while_it_lasts();
        else
            rest();
    }
    if (is_open) close_card(OUTPUT_MISSING);
    return unused;
}

bool card_keeper_start(const char *device, const char *folder, bool must_be_there, failure *why) {
    sem_init(&news, 0, 0);
    if (!card_choice_init(device, folder, why) || (must_be_there && !open_card(why))) return false;
    const int error = pthread_create(&thread, NULL, keep, NULL);
    return !error || FAIL(why, "cannot start a thread: %s", strerror(error));
}

void card_keeper_let_go(bool is_closed) {
    if (atomic_exchange(&unwanted, is_closed) != is_closed) sem_post(&news);
}

void card_keeper_want_channels(int count) {
    if (count <= wanted_channels) return;
    wanted_channels = count;
    sem_post(&news);
}

void card_keeper_stop(void) {
    stopping = true;
    sem_post(&news);
    pthread_join(thread, NULL);
}
