#include "tests/session/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/follower_json.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/session/transport.h"
#include "server/speakers/admission.h"
#include "server/speakers/state_message.h"
#include "tests/support/check.h"

static const frame_time RETRY = SECONDS(0.7), PATIENCE = SECONDS(4), LEARNING = SECONDS(0.9);

device devices[DEVICE_COUNT];
void (*device_on_score)(const device *self, const device_score *next);
static follower followers[DEVICE_COUNT];
static const char *joins;

static follower *follower_of(const device *self) { return &followers[self - devices]; }

static double in_ns(frame_time frames) { return (double)frames * 1e9 / SONG_RATE; }

/* Every device's own clock is true time. */
static double now_ns(void) { return in_ns(machine.true_time); }

static bool is_in_touch(const device *self) { return self->is_connected && !self->is_cut_off && machine.is_up; }

static device *device_of(const speaker *seated) {
    return &devices[seated->own_name[0] ? seated->own_name[1] - '0' : 0];
}

static void disconnect(device *self) {
    follower_disconnect(follower_of(self));
    self->is_connected = false;
    self->retry_at = machine.true_time + RETRY + (self - devices) * SECONDS(0.1);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sends calls here
void __wrap_fan_out_tell(speaker *seated) { device_of(seated)->is_due |= *seated->own_name; }

void __wrap_speaker_socket_drop(speaker *seated) {
    if (*seated->own_name && device_of(seated)->is_connected) disconnect(device_of(seated));
}

void __wrap_speaker_socket_dismiss(speaker *seated) {
    if (!*seated->own_name || !device_of(seated)->is_connected) return;
    device_of(seated)->is_connected = false;
    device_switch(device_of(seated), false);
}
// NOLINTEND(bugprone-reserved-identifier)

static output_status check_output(void *user) {
    return (output_status){.is_working = !((device *)user)->is_stopped,
                           .latency_ns = 50e6 * (double)((device *)user - devices),
                           .frames = machine.true_time,
                           .oldest_revision = UINT64_MAX};
}

static void report(void *user, const report_message *sent) {
    device *self = user;
    if (!is_in_touch(self)) return;
    speaker *seated = guests_find(&self->hello.identity);
    const speaker_report taken = {.ready = sent->is_ready,
                                  .is_stopped = !sent->output.is_working,
                                  .lead_ms = sent->lead_ms,
                                  .frames = (double)sent->output.frames,
                                  .fetched_id = sent->fetched ? hash_prefix(sent->fetched) : 0,
                                  .has_shift = sent->has_shift,
                                  .shift = sent->shift_frames};
    roster_take_report(seated, &taken, machine_now());
    roster_heard(seated, machine_now());
    self->reported_at = machine.true_time;
}

/* A manifest takes no time, and every segment is silent. */
static bool fetch(void *user, fetch_job *job) {
    if (job->is_manifest && !job->is_ahead && is_in_touch(user)) job->song = &machine_find_song(&job->song_id)->shape;
    return false;
}

static void wake(void *user, double after_ns) { ((device *)user)->wake_ns = now_ns() + after_ns; }

static void drop(void *user, const char *cause) { fail_msg("%s: %s", ((device *)user)->hello.name, cause); }

static void show(void *user, const scene *latest) { (void)user, (void)latest; }

static void keep_song(const song_shape *shape) { (void)shape; }

void devices_init(const char *session_name) {
    joins = session_name;
    for (int i = 0; i < DEVICE_COUNT; i++) {
        devices[i] = (device){.hello = {.identity = hash_of(&i, sizeof i), .is_phone = i >= DEVICE_COUNT - 2}};
        snprintf(devices[i].hello.name, sizeof devices[i].hello.name, "d%d", i);
    }
}

void device_switch(device *self, bool on) {
    static const follower_driver DRIVER = {check_output, show, report, fetch, keep_song, free, wake, .drop = drop};
    if (is_in_touch(self)) roster_hung_up(guests_find(&self->hello.identity), machine_now());
    *self = (device){.hello = self->hello, .is_on = on, .is_cut_off = self->is_cut_off};
    follower_init(follower_of(self), &DRIVER, self);
}

void devices_disconnect(void) {
    for (device *each = devices; each < devices + DEVICE_COUNT; each++)
        if (each->is_connected) disconnect(each);
}

void crash_and_start_server(void) {
    machine_stop(false);
    devices_disconnect();
    machine_start();
}

static void say_hello(device *self) {
    self->hello.playing_epoch = follower_of(self)->builder.shown_epoch;
    self->hello.is_automatic = self->hello.playing_epoch;
    disconnect(self);
    failure why;
    if (!admission_join(joins, &self->hello, DEVICE_COUNT + 1, NULL, machine_now(), &why)) {
        if (failure_is(&why, "removed")) device_switch(self, false);
        return;
    }
    self->is_connected = true;
    self->connected_at = self->reported_at = machine.true_time;
}

/* In place of its probes. */
static void learn_clock(device *self) {
    clock_sync *clock = &follower_of(self)->probes.clock;
    if (clock->locked || clock->epoch != sessions_epoch() || !is_in_touch(self) ||
        now_ns() < clock->started_ns + in_ns(LEARNING))
        return;
    clock->map = (clock_map){.local_ns = now_ns(), .offset_ns = in_ns(machine.offset)};
    clock->map_epoch = clock->epoch;
    clock->locked = true;
    self->wake_ns = 0;
}

/* Once the follower has gone over to the latest state. */
static void note_score(device *self) {
    static device_score next;
    const follower *own = follower_of(self);
    const state_sound *sound = &own->sound;
    if (!self->has_new_score || own->builder.offer_waiting) return;
    next = (device_score){sound->epoch,
                          machine.offset,
                          machine.true_time,
                          own->offered,
                          own->offered_rest,
                          sound->master_volume,
                          sound->settings.muted ? 0 : sound->settings.volume,
                          .levels = {0}};
    memcpy(next.levels, sound->levels, sizeof next.levels);
    if (device_on_score) device_on_score(self, &next);
    self->playing = next;
    self->has_new_score = false;
}

static void speak(device *self) {
    if (!self->is_on) return;
    if (self->is_cut_off || !machine.is_up) {
        if (self->is_connected && machine.true_time >= self->reported_at + PATIENCE) disconnect(self);
        self->lost_at = machine.true_time;
    } else if (!self->is_connected && machine.true_time >= self->retry_at) {
        say_hello(self);
    }
    learn_clock(self);
    if (now_ns() >= self->wake_ns) follower_update(follower_of(self), now_ns());
}

static void receive(device *self) {
    if (self->is_due && is_in_touch(self)) {
        const speaker *seated = guests_find(&self->hello.identity);
        const repertoire known = repertoire_of(seated->session, machine_now());
        json_t *message = state_message_shared(seated->session, &known, machine_now()), *answer;
        json_object_set_new(message, "speaker", state_message_own(seated, &known, machine_now()));
        failure why;
        self->is_due = false;
        self->has_new_score |= json_object_get(json_object_get(message, "session"), "timeline") != NULL;
        if (!follower_json_take(follower_of(self), message, now_ns(), &answer, &why)) fail_msg("%s", why.text);
        json_decref(message);
    }
    note_score(self);
}

void devices_receive(void) {
    for (device *each = devices; each < devices + DEVICE_COUNT; each++) receive(each);
}

void devices_run(void) {
    for (device *each = devices; each < devices + DEVICE_COUNT; each++) speak(each);
    if (machine.is_up) machine_tick();
    devices_receive();
}

bool device_is_settled(const device *self, frame_time for_at_least) {
    return is_in_touch(self) && !self->is_due && !self->has_new_score && self->playing.epoch == sessions_epoch() &&
           transport_timeline(guests_find(&self->hello.identity)->session) &&
           machine.true_time >=
               (self->connected_at > self->lost_at ? self->connected_at : self->lost_at) + for_at_least;
}

timeline device_timeline_at(const device_score *of, frame_time true_time) {
    timeline line = of->music.timeline;
    playlist rest = of->rest.list;
    rest.items = (playlist_item *)of->rest.items;
    while (playlist_extend(&rest, &line, true_time + of->offset)) continue;
    return line;
}

device_sound device_sound_at(const device_score *of, frame_time true_time) {
    const timeline line = device_timeline_at(of, true_time);
    const frame_time frame = true_time + of->offset;
    const int index = timeline_index_at(&line, frame);
    if (index < 0 || !timeline_entry_sounds(&line.entries[index])) return (device_sound){0};
    const timeline_pass pass = timeline_pass_at(&line.entries[index], frame);
    return (device_sound){line.entries[index].song->id, pass.arrangement, frame - pass.start_frame,
                          line.entries[index].grid_frame - of->offset};
}

int device_seat(const device_score *of) {
    return of->music.seats.count ? of->music.seats.places[of->music.seats.count - 1].seat : 0;
}
