#include "client/native/card_keeper.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "audio/chatter.h"
#include "client/native/card_choice.h"
#include "client/native/output.h"
#include "client/native/watchdog.h"
#include "os/log.h"

enum { LOOK_NS = 250000000, STALLED_LOOKS = 4, LOOKS_BETWEEN_TRIES = 3 };

static const char *asked;
static pthread_t thread;
static sem_t news;
static atomic_int wanted_channels = 2;
static atomic_bool stopping;
static bool is_open;
static failure last_logged;

static void close_card(void) {
    watchdog_set(WATCH_CARD_CLOSING);
    chatter_hush(true);
    output_close();
    chatter_hush(false);
    watchdog_clear(WATCH_CARD_CLOSING);
    is_open = false;
}

static bool open_card(failure *why) {
    watchdog_set(WATCH_CARD_OPENING);
    const bool scanned = devices_scan(DEVICES_OUTPUT, why);
    const PaDeviceIndex device = scanned ? card_choice_find(asked, why) : paNoDevice;
    chatter_hush(true);
    PaStream *stream = device == paNoDevice ? NULL : output_open(device, wanted_channels, why);
    if (stream) card_choice_remember(device, stream);
    chatter_hush(false);
    watchdog_clear(WATCH_CARD_OPENING);
    if (scanned && !stream) close_card();
    return is_open = stream;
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

static void play_while_it_lasts(void) {
    int64_t frames = output_check().frames;
    for (int idle_looks = 0; !stopping && output_has_channels(wanted_channels);) {
        idle_looks += rest();
        const int64_t latest = output_check().frames;
        if (latest != frames) {
            idle_looks = 0;
            output_raise_priority();
        }
        frames = latest;
        if (idle_looks) output_lower_priority();
        if (idle_looks < STALLED_LOOKS) continue;
        log_line("the sound card has stopped; trying to open it again");
        break;
    }
    if (stopping) output_wait_for_silence();
    close_card();
}

static void *keep(void *unused) {
    while (!stopping) {
        if (!is_open) try_to_open();
        if (is_open)
            play_while_it_lasts();
        else
            for (int look = 0; look < LOOKS_BETWEEN_TRIES && !stopping; look++) rest();
    }
    if (is_open) close_card();
    return unused;
}

bool card_keeper_start(const char *device, bool must_be_there, failure *why) {
    asked = device;
    sem_init(&news, 0, 0);
    chatter_hush(false);
    if (must_be_there && !open_card(why)) return false;
    const int error = pthread_create(&thread, NULL, keep, NULL);
    return !error || FAIL(why, "cannot start a thread: %s", strerror(error));
}

void card_keeper_want_channels(int count) {
    if (count <= wanted_channels) return;
    wanted_channels = count;
    sem_post(&news);
}

void card_keeper_stop(void) {
    output_fade_out();
    stopping = true;
    sem_post(&news);
    pthread_join(thread, NULL);
}
