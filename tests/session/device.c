#include "tests/session/device.h"

#include <stdio.h>
#include <string.h>

#include "net/wire_routing.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"
#include "server/speakers/admission.h"
#include "server/speakers/state_message.h"
#include "tests/support/check.h"

static const frame_time RETRY = SECONDS(0.7), REPORT = SECONDS(1), PATIENCE = SECONDS(4), LEARNING = SECONDS(0.9);

device devices[DEVICE_COUNT];
void (*device_on_score)(const device *self, const device_score *next);
static const char *joins;

static device *device_of(const speaker *seated) {
    return &devices[seated->own_name[0] ? seated->own_name[1] - '0' : 0];
}

static void disconnect(device *self) {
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

void devices_init(const char *session_name) {
    joins = session_name;
    for (int i = 0; i < DEVICE_COUNT; i++) {
        devices[i] = (device){.hello = {.identity = hash_of(&i, sizeof i), .is_phone = i >= DEVICE_COUNT - 2}};
        snprintf(devices[i].hello.name, sizeof devices[i].hello.name, "d%d", i);
    }
}

void device_switch(device *self, bool on) {
    if (self->is_connected && !self->is_cut_off && machine.is_up)
        roster_hung_up(guests_find(&self->hello.identity), machine_now());
    *self = (device){.hello = self->hello, .is_on = on, .is_cut_off = self->is_cut_off};
}

void devices_disconnect(void) {
    for (device *each = devices; each < devices + DEVICE_COUNT; each++)
        if (each->is_connected) disconnect(each);
}

static bool has_clock(const device *self) {
    return self->clock_epoch == sessions_epoch() && machine.true_time >= self->clock_good_at;
}

static void say_hello(device *self) {
    self->hello.playing_epoch = self->playing.epoch;
    disconnect(self);
    if (!admission_join(joins, &self->hello, DEVICE_COUNT + 1, NULL, machine_now(), &(failure){0})) return;
    self->is_connected = true;
    self->connected_at = machine.true_time;
    if (self->clock_epoch != sessions_epoch()) self->clock_good_at = machine.true_time + LEARNING;
    self->clock_epoch = sessions_epoch();
}

static void speak(device *self) {
    if (!self->is_on) return;
    if (self->is_cut_off || !machine.is_up) {
        if (self->is_connected && machine.true_time >= self->reported_at + PATIENCE) disconnect(self);
        self->lost_at = machine.true_time;
        return;
    }
    if (!self->is_connected && machine.true_time >= self->retry_at) say_hello(self);
    if (!self->is_connected || machine.true_time < self->reported_at + REPORT) return;
    speaker *seated = guests_find(&self->hello.identity);
    const song *coming = song_supply_coming(seated->session);
    const speaker_report report = {.ready = has_clock(self),
                                   .lead_ms = 50.0 * (double)(self - devices),
                                   .frames = (double)machine.true_time,
                                   .fetched_id = coming && self->playing.music.coming ? coming->shape.id : 0,
                                   .has_shift = has_clock(self) && self->playing.epoch &&
                                                self->playing.epoch != self->clock_epoch,
                                   .shift = machine.offset - self->playing.offset};
    roster_take_report(seated, &report, machine_now());
    roster_heard(seated, machine_now());
    self->reported_at = machine.true_time;
}

static double read_volume(const json_t *part) {
    return json_is_true(json_object_get(part, "muted")) ? 0 : fields_number_or_0(part, "volume");
}

static void receive(device *self) {
    if (!self->is_due || !self->is_connected || self->is_cut_off || !machine.is_up || !has_clock(self)) return;
    const speaker *seated = guests_find(&self->hello.identity);
    const timeline line = transport_forecast(seated->session);
    json_t *message = state_message_shared(seated->session, &line, machine_now()),
           *own = state_message_own(seated, &line);
    const json_t *shared = json_object_get(message, "session"), *levels = json_object_get(shared, "levels");
    static device_score next;
    next = (device_score){self->clock_epoch, machine.offset, machine.true_time, .master = read_volume(shared),
                          .own = read_volume(own)};
    failure why;
    hash coming;
    self->is_due = false;
    if (json_object_get(shared, "timeline")) {
        if (!wire_read_timeline(json_object_get(shared, "timeline"), machine_find_song, &next.music.timeline, &why) ||
            !wire_read_seating(json_object_get(own, "seating"), &next.music.seats, &why) ||
            !wire_read_routing(own, &next.music.routes, &why))
            fail_msg("%s", why.text);
        if (hash_parse(fields_text(shared, "coming"), &coming)) next.music.coming = &machine_find_song(&coming)->shape;
        for (int i = 0; i < SONG_MAX_LAYERS; i++)
            next.levels[i] = levels ? json_number_value(json_array_get(levels, i)) : FULL_VOLUME;
        device_on_score(self, &next);
        self->playing = next;
    }
    json_decref(message);
    json_decref(own);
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
    return machine.is_up && self->is_connected && !self->is_cut_off && !self->is_due &&
           self->playing.epoch == sessions_epoch() && transport_timeline(guests_find(&self->hello.identity)->session) &&
           machine.true_time >=
               (self->connected_at > self->lost_at ? self->connected_at : self->lost_at) + for_at_least;
}

device_sound device_sound_at(const device_score *of, frame_time true_time) {
    timeline line = of->music.timeline;
    const frame_time frame = true_time + of->offset;
    timeline_extend(&line, frame);
    const int index = timeline_index_at(&line, frame);
    if (index < 0 || !timeline_entry_sounds(&line.entries[index])) return (device_sound){0};
    const timeline_pass pass = timeline_pass_at(&line.entries[index], frame);
    return (device_sound){line.entries[index].song->id, pass.arrangement, frame - pass.start_frame,
                          line.entries[index].grid_frame - of->offset};
}

int device_seat(const device_score *of) {
    return of->music.seats.count ? of->music.seats.places[of->music.seats.count - 1].seat : 0;
}
