#include "server/app/store.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "net/loop.h"
#include "os/allowance.h"
#include "os/log.h"
#include "os/state_file.h"
#include "os/text.h"
#include "server/app/saved_rooms.h"
#include "server/app/saved_state.h"
#include "server/exhibit/exhibit_state.h"
#include "server/exhibit/fault_log.h"
#include "server/rooms/rooms.h"
#include "server/speakers/server_clock.h"

enum {
    MAX_FILE_BYTES = 64 << 20,
    MAX_ROOMS_BYTES = 1 << 30, /* twice what they hold with full queues and leaderboards */
    ROOMS_IN_A_WRITE = 100,    /* so that describing them does not hold up the loop */
    SEATS_PER_S = 5000         /* of rest, so that a crowd's coming takes a small share of a core */
};
static const frame_time REST = SECONDS(0.2), RETRY = SECONDS(2), BETWEEN_TRIGGERS = SECONDS(1), NEVER = INT64_MAX;
/* Visitors and faults may come and go all day, and must not wear out an exhibit's SD card. */
static const rate_limit WEAR_LIMIT = {.burst = 30, .per_s = 1.0 / 1800};
/* So may triggers. One that is not saved yet only ends early if the server crashes. */
static const rate_limit TRIGGER_LIMIT = {.burst = 30, .per_s = 1.0 / 60};

typedef struct {
    char *path;
    bool is_busy, ok;
    frame_time began;
    failure why;
} stored_file;

static stored_file state = {.ok = true}, guests = {.ok = true}, rooms = {.ok = true}, faults;
static char *fault_text;
static json_t *snapshot;
static guest_changes changes;
static room_changes changed_rooms;
static frame_time state_due;
static bool has_exhibit_seats, has_triggers, is_open;
static allowance exhibit_seats, trigger_writes, fault_writes;
static uv_timer_t prompt;

static void write_state(void *unused) {
    (void)unused;
    char *text = json_text_dump(snapshot);
    state.ok = state_file_write(state.path, text, strlen(text), &state.why);
    free(text);
}

static void write_guests(void *unused) {
    (void)unused;
    const blob text = saved_guests_print(changes);
    guests.ok =
        (changes.is_whole ? state_file_write : state_file_append)(guests.path, text.bytes, text.size, &guests.why);
    free(text.bytes);
    free(changes.records);
}

static void write_rooms(void *unused) {
    (void)unused;
    const blob text = changed_rooms.text;
    rooms.ok =
        (changed_rooms.is_whole ? state_file_write : state_file_append)(rooms.path, text.bytes, text.size, &rooms.why);
    free(text.bytes);
}

static void write_faults(void *unused) {
    (void)unused;
    faults.ok = state_file_write(faults.path, fault_text, strlen(fault_text), &faults.why);
    free(fault_text);
}

static void on_written(void *file) {
    static bool failing[3];
    stored_file *self = file;
    self->is_busy = false;
    if (self == &faults) return; /* a disk that fails is reported for the others */
    const bool was_failing = failing[0] || failing[1] || failing[2];
    failing[self == &state ? 0 : self == &guests ? 1 : 2] = !self->ok;
    if (!self->ok && !was_failing) log_line("seats and settings are not being saved: %s", self->why.text);
    if (was_failing && !failing[0] && !failing[1] && !failing[2]) log_line("seats and settings are being saved again");
    if (!self->ok && self == &state) state_due = 0; /* a full disk may get room */
    if (!self->ok && self == &guests) guests_store_anew();
    if (!self->ok && self == &rooms) saved_rooms_store_anew();
}

static bool is_free(const stored_file *self, frame_time now) {
    return !self->is_busy && now >= self->began + (self->ok ? REST : RETRY);
}

/* The first write waits for the speakers, which an upgrade moves out of the state. */
static bool may_write_state(void) { return state.began || (!guests.is_busy && guests.ok); }

static bool take_guests(void) { return (changes = guests_take_changes()).count || changes.is_whole; }

static void start(stored_file *self, void (*write)(void *file), frame_time now) {
    self->is_busy = true;
    self->began = now;
    loop_background(write, on_written, self);
}

void store_tick(frame_time now) {
    if (!is_open) return;
    if (is_free(&guests, now) && take_guests()) start(&guests, write_guests, now);
    if (is_free(&rooms, now) && saved_rooms_take_changes(&changed_rooms, ROOMS_IN_A_WRITE, now))
        start(&rooms, write_rooms, now);
    if (is_free(&faults, now) && (fault_log_has_news() || !faults.ok) &&
        allowance_spend(&fault_writes, WEAR_LIMIT, (double)now / SONG_RATE)) {
        fault_text = fault_log_print();
        start(&faults, write_faults, now);
    }
    if (has_exhibit_seats && state_due == NEVER && allowance_spend(&exhibit_seats, WEAR_LIMIT, (double)now / SONG_RATE))
        state_due = now;
    if (has_triggers && state_due == NEVER && now >= state.began + BETWEEN_TRIGGERS &&
        allowance_spend(&trigger_writes, TRIGGER_LIMIT, (double)now / SONG_RATE))
        state_due = now;
    if (now < state_due || !is_free(&state, now) || !may_write_state()) return;
    state_due = NEVER;
    has_exhibit_seats = has_triggers = false;
    snapshot = saved_state_describe(now);
    start(&state, write_state, now);
}

static void on_prompt(uv_timer_t *timer) {
    (void)timer;
    store_tick(server_clock_frame());
}

void store_follow_session(const session_event *event) {
    const session_event_kind kind = event->kind;
    if (session_is_room(event->session))
        saved_rooms_follow(event);
    else if (kind == SESSION_SEATS && exhibit_of(event->session)->setup)
        has_exhibit_seats = true;
    else if (kind == SESSION_TRIGGERED)
        has_triggers = true;
    else if (kind == SESSION_SEATS)
        state_due = MIN(state_due, state.began + SECONDS(sessions_count_seats()) / SEATS_PER_S);
    else if (kind == SESSION_CHANGED || kind == SESSION_SET || kind == SESSION_ENDED)
        state_due = 0;
    if (is_open && !loop_is_stopping() && (state_due <= event->now || kind == SPEAKER_CHANGED))
        uv_timer_start(&prompt, on_prompt, 0, 0);
}

bool store_open(const char *folder, frame_time now, failure *why) {
    if (!prompt.loop) loop_timer_init(&prompt, NULL);
    state = (stored_file){.path = text_format("%s/state.json", folder), .ok = true};
    guests = (stored_file){.path = text_format("%s/guests.jsonl", folder), .ok = true};
    rooms = (stored_file){.path = text_format("%s/rooms.jsonl", folder), .ok = true};
    faults = (stored_file){.path = text_format("%s/faults.json", folder), .ok = true};
    fault_writes = trigger_writes = (allowance){0};
    return is_open =
               state_file_read(guests.path, MAX_FILE_BYTES, saved_guests_restore, NULL, why) &&
               state_file_read(state.path, MAX_FILE_BYTES, saved_state_restore, &now, why) &&
               (!rooms_are_open() || state_file_read(rooms.path, MAX_ROOMS_BYTES, saved_rooms_restore, &now, why)) &&
               state_file_read(faults.path, MAX_FILE_BYTES, fault_log_restore, NULL, why);
}

void store_close(frame_time now) {
    is_open = false;
    if (take_guests()) write_guests(NULL);
    if (saved_rooms_take_changes(&changed_rooms, INT_MAX, now)) write_rooms(NULL);
    if ((state_due != NEVER || has_exhibit_seats || has_triggers) && may_write_state()) {
        snapshot = saved_state_describe(now);
        write_state(NULL);
        on_written(&state);
    }
    if (fault_log_has_news() || fault_log_has_ongoing()) {
        fault_text = fault_log_print();
        write_faults(NULL);
    }
    free(faults.path);
    free(rooms.path);
    free(state.path);
    free(guests.path);
}
