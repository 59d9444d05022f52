#include "tools/load/guest.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "net/loop.h"
#include "net/wire.h"
#include "os/monotonic.h"
#include "os/text.h"
#include "tools/load/downloads.h"
#include "tools/load/prober.h"

enum { FIRST_ADDRESS = 127 << 24 | 1 << 16, OUTPUT_LATENCY_MS = 50 };

/* Takes over `text`. */
static void say(guest *self, char *text) {
    channel_send(self->socket, true, text, strlen(text));
    free(text);
}

static void report(guest *self) {
    const clock_sync *clock = &self->clock;
    self->reported_ns = monotonic_ns();
    const double now_ns = prober_local_ns(self, (double)self->reported_ns);
    say(self,
        text_format("{\"type\":\"report\",\"frames\":%.0f,\"channels\":2,\"ready\":%s,\"lead_ms\":%.0f,"
                    "\"underruns\":0,\"clock\":[%.1f,%.1f,%.1f,%.1f,%.1f]}",
                    timeline_frame_at(now_ns), self->is_ready ? "true" : "false",
                    OUTPUT_LATENCY_MS + clock->slow_round_trip_ns / 1e6, exchange_offset_ns(&clock->latest_best) / 1e3,
                    exchange_round_trip_ns(&clock->latest_best) / 1e3, clock->fit.map.offset_ns / 1e3,
                    clock->fit.map.drift * 1e6, fmin(clock_sync_uncertainty_ns(clock, now_ns) / 1e3, 1e6)));
}

void guest_update(guest *self) {
    scene_builder_update(&self->builder, &self->clock);
    const bool was_ready = self->is_ready;
    self->is_ready = downloads_update(self) && self->builder.shown_epoch;
    if (!self->is_ready || was_ready || !self->is_seated) return;
    if (!self->tally.ready_ns) self->tally.ready_ns = monotonic_ns();
    report(self);
}

void guest_offer_state(guest *self) {
    const json_t *entries = json_object_get(json_object_get(self->state, "session"), "timeline");
    score music = {0};
    failure why;
    if (!entries || !downloads_have_song(self, fields_text(json_array_get(entries, 0), "song"))) return;
    if (wire_read_timeline(entries, downloads_find_song, &music.timeline, &why) &&
        wire_read_seating(json_object_get(json_object_get(self->state, "speaker"), "seating"), &music.seats, &why))
        scene_builder_offer(&self->builder, self->clock.epoch, &music, 0);
    else
        self->tally.failures++;
    json_decref(self->state);
    self->state = NULL;
    guest_update(self);
}

static void note_change(guest *self, const json_t *entries, int64_t arrived_ns) {
    const int64_t frame = (int64_t)fields_number_or_0(json_array_get(entries, json_array_size(entries) - 1), "start");
    if (frame == self->tally.change_frame) return;
    self->tally.change_frame = frame;
    self->tally.notice_ms = ((double)frame - timeline_frame_at(prober_delay(self, arrived_ns))) * 1000 / SONG_RATE;
}

/* Takes over `state`. */
static void take_state(guest *self, json_t *state, int64_t arrived_ns) {
    const json_t *own_part = json_object_get(state, "speaker");
    self->tally.states++;
    self->is_seated = true;
    self->report_ms = (int)fields_number_or_0(own_part, "report_ms");
    note_change(self, json_object_get(json_object_get(state, "session"), "timeline"), arrived_ns);
    prober_follow(self, (uint32_t)fields_number_or_0(state, "epoch"),
                  (probe_rate){fields_number_or_0(own_part, "joining_hz"), fields_number_or_0(own_part, "steady_hz")});
    json_decref(self->state);
    self->state = state;
    guest_offer_state(self);
}

static void on_message(void *owner, bool is_text, const char *bytes, size_t size, int64_t arrived_ns) {
    json_t *message = is_text ? json_text_parse(bytes, size, &(failure){0}) : NULL;
    if (!is_text) prober_take(owner, (const uint8_t *)bytes, size, arrived_ns);
    if (strcmp(fields_text(message, "type"), "state") == 0)
        take_state(owner, message, arrived_ns);
    else
        json_decref(message);
}

static void on_opened(void *owner) {
    guest *self = owner;
    say(self, text_format("{\"type\":\"hello\",\"protocol\":%d,\"token\":\"%s\",\"nonce\":\"%s\","
                          "\"name\":\"guest %d\"%s}",
                          PROTOCOL_VERSION, self->token.text, self->nonce.text, self->number,
                          self->all->are_phones ? ",\"kind\":\"phone\"" : ""));
}

static void on_closed(void *owner, const blob *unused) {
    (void)unused;
    guest *self = owner;
    self->socket = NULL;
    self->is_seated = self->is_ready = false;
    self->tally.failures++;
    prober_stop(self);
}

void guest_connect(guest *self) {
    static const channel_events EVENTS = {on_opened, on_message, on_closed};
    char *path = text_format("%ss/%s/ws", self->all->server.root, self->all->server.session);
    self->socket = channel_open(&self->ends, path, &EVENTS, self);
    free(path);
}

static void on_tick(uv_timer_t *timer) {
    guest *self = timer->data;
    if (!self->tally.came_ns) self->tally.came_ns = monotonic_ns();
    if (!self->socket && downloads_have_page(self)) guest_connect(self);
    if (!self->is_seated) return;
    guest_offer_state(self);
    guest_update(self);
    if ((monotonic_ns() - self->reported_ns) / 1000000 > self->report_ms - REPORT_INTERVAL_MS) report(self);
}

void guest_start(guest *self, const crowd *all, int number, uint64_t wait_ms) {
    self->all = all;
    self->number = number;
    self->token = hash_random();
    self->nonce = hash_random();
    self->ends = (channel_ends){{.sin_family = AF_INET, .sin_addr = {htonl(FIRST_ADDRESS + number)}},
                                {.sin_family = AF_INET, .sin_port = htons((uint16_t)all->server.port)}};
    inet_pton(AF_INET, all->server.host, &self->ends.to.sin_addr);
    prober_init(self);
    downloads_init(self);
    loop_timer_init(&self->timer, self);
    uv_timer_start(&self->timer, on_tick, wait_ms, REPORT_INTERVAL_MS);
}

static double since_coming_ms(const guest *self, int64_t at_ns) {
    return at_ns ? (double)(at_ns - self->tally.came_ns) / 1e6 : -1;
}

void guest_print(const guest *self) {
    printf("{\"seated\":%d,\"ready_ms\":%.0f,\"stocked_ms\":%.0f,\"states\":%d,\"probes\":%d,\"failures\":%d,"
           "\"downloaded_bytes\":%zu,\"error_us\":%.1f,\"change_frame\":%lld,\"notice_ms\":%.1f}\n",
           self->is_seated, since_coming_ms(self, self->tally.ready_ns), since_coming_ms(self, self->tally.stocked_ns),
           self->tally.states, self->tally.probes, self->tally.failures, self->tally.downloaded_bytes,
           prober_error_ns(self) / 1e3, (long long)self->tally.change_frame, self->tally.notice_ms);
}
