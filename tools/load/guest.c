#include "tools/load/guest.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "net/follower_json.h"
#include "net/loop.h"
#include "os/monotonic.h"
#include "os/text.h"
#include "tools/load/downloads.h"
#include "tools/load/driving.h"

enum { FIRST_ADDRESS = 127 << 24 | 1 << 16, REJOIN_MS = 1000 };

static const double CRYSTAL_PPM = 50, OUTPUT_LATENCY_NS = 50e6;
static const double RETRANSMISSION_S = 0.2; /* Linux's shortest */

static double now_ns(const guest *self) { return (double)monotonic_ns() * self->crystal; }

/* The true time at which a message would have come over the simulated network, or NaN if it would have been lost. */
static double delay_ns(guest *self, int64_t arrived_ns) {
    return 1e9 * link_carry_down(&self->air, (double)arrived_ns / 1e9, 0);
}

/* Takes over `message`. */
static void say(guest *self, json_t *message) {
    char *text = json_text_dump(message);
    channel_send(self->socket, true, text, strlen(text));
    free(text);
}

static output_status check_output(void *user) {
    return (output_status){.is_working = true,
                           .latency_ns = OUTPUT_LATENCY_NS,
                           .channels = 2,
                           .frames = (int64_t)timeline_frame_at(now_ns(user)),
                           .oldest_revision = UINT64_MAX};
}

static void show(void *user, const scene *latest) { (void)user, (void)latest; }

static void report(void *user, const report_message *figures) {
    guest *self = user;
    if (figures->is_ready && !self->tally.ready_ns) self->tally.ready_ns = monotonic_ns();
    say(self, follower_json_report(figures));
}

static void on_follower_due(uv_timer_t *timer) {
    guest *self = timer->data;
    follower_update(&self->session, now_ns(self));
}

static void wake(void *user, double after_ns) {
    guest *self = user;
    if (!self->tally.stocked_ns && loader_progress(&self->session.loading) == 1)
        self->tally.stocked_ns = monotonic_ns();
    uv_timer_start(&self->follower_timer, on_follower_due, (uint64_t)fmax(ceil(after_ns / 1e6), 1), 0);
}

static void drop(void *user, const char *cause) {
    (void)cause;
    if (((guest *)user)->socket) channel_end(((guest *)user)->socket);
}

static void keep_song(const song_shape *shape) { (void)shape; }

void guest_finish_fetch(guest *self, fetch_job *job, bool ok) {
    follower_finish_fetch(&self->session, job, ok, now_ns(self));
}

static void take_answer(guest *self, const uint8_t *bytes, size_t size, bool by_udp, int64_t arrived_ns) {
    const double carried_ns = delay_ns(self, arrived_ns);
    if (!isnan(carried_ns)) prober_take(&self->session.probes, bytes, size, by_udp, carried_ns * self->crystal);
}

/* A probe counts as sent as much earlier as it would have taken to cross the simulated network. */
static void on_probe_due(uv_timer_t *timer) {
    guest *self = timer->data;
    for (stamped_datagram answer; !self->all->are_phones && stamped_receive(&self->datagrams, &answer, 0);)
        take_answer(self, answer.bytes, answer.size, true, answer.arrived_ns);
    const double now_s = (double)monotonic_ns() / 1e9, way_s = link_carry_up(&self->air, now_s, 0) - now_s;
    const next_probe probe =
        prober_next(&self->session.probes, (now_s - (isnan(way_s) ? 0 : way_s)) * 1e9 * self->crystal);
    if (!isnan(way_s) && probe.over_udp) send(self->datagrams.descriptor, probe.bytes, PROBE_BYTES, 0);
    if (!isnan(way_s) && probe.over_websocket) channel_send(self->socket, false, probe.bytes, PROBE_BYTES);
    self->tally.probes++;
    uv_timer_start(timer, on_probe_due, (uint64_t)fmax(1, round(probe.wait_ns / 1e6)), 0);
    follower_take_clock(&self->session, now_ns(self));
}

static void note_state(guest *self, int64_t arrived_ns) {
    const timeline *line = &self->session.sound.music.timeline;
    const int64_t frame = line->count ? line->entries[line->count - 1].start_frame : 0;
    self->tally.states++;
    if (frame == self->tally.change_frame) return;
    const double carried_ns = delay_ns(self, arrived_ns);
    const double told_ns = isnan(carried_ns) ? (double)arrived_ns + RETRANSMISSION_S * 1e9 : carried_ns;
    self->tally.change_frame = frame;
    self->tally.notice_ms = ((double)frame - timeline_frame_at(told_ns)) * 1000 / SONG_RATE;
}

static void on_message(void *owner, bool is_text, const char *bytes, size_t size, int64_t arrived_ns) {
    guest *self = owner;
    failure why;
    if (!is_text) {
        if (!driving_take(self, (const uint8_t *)bytes, size, arrived_ns))
            take_answer(self, (const uint8_t *)bytes, size, false, arrived_ns);
        return;
    }
    json_t *message = json_text_parse(bytes, size, &why), *answer;
    if (!follower_json_take(&self->session, message, now_ns(self), &answer, &why)) channel_end(self->socket);
    if (answer) say(self, answer);
    if (strcmp(fields_text(message, "type"), "state") == 0) note_state(self, arrived_ns);
    json_decref(message);
    if (!self->session.probes.is_running || uv_is_active((uv_handle_t *)&self->probe_timer)) return;
    if (!self->all->are_phones && self->datagrams.descriptor < 0)
        self->datagrams = channel_socket(&self->ends, SOCK_DGRAM);
    uv_timer_start(&self->probe_timer, on_probe_due, 0, 0);
}

static void on_opened(void *owner) {
    guest *self = owner;
    char *name = text_format("guest %d", self->number);
    const speaker_identity who = {self->token.text, self->nonce.text, name, .is_phone = self->all->are_phones};
    say(self, follower_json_hello(&self->session, &who));
    free(name);
}

static void on_join_due(uv_timer_t *timer) {
    guest *self = timer->data;
    if (!self->tally.came_ns) self->tally.came_ns = monotonic_ns();
    if (downloads_have_page(self)) guest_connect(self);
}

static void on_closed(void *owner, const blob *unused) {
    (void)unused;
    guest *self = owner;
    self->socket = NULL;
    self->tally.failures++;
    follower_disconnect(&self->session);
    uv_timer_stop(&self->probe_timer);
    uv_timer_start(&self->join_timer, on_join_due, REJOIN_MS, 0);
}

void guest_connect(guest *self) {
    static const channel_events EVENTS = {on_opened, on_message, on_closed};
    char *path = text_format("%ss/%s/ws", self->all->server.root, self->session_name);
    self->socket = channel_open(&self->ends, path, &EVENTS, self);
    free(path);
}

void guest_start(guest *self, const crowd *all, int number, const char *session_name, uint64_t wait_ms) {
    static follower_driver driver = {.check_output = check_output,
                                     .show = show,
                                     .report = report,
                                     .fetch = downloads_start,
                                     .free_song = keep_song,
                                     .free_samples = free,
                                     .wake = wake,
                                     .drop = drop};
    driver.has_udp = !all->are_phones;
    self->all = all;
    self->number = number;
    self->session_name = session_name;
    self->token = hash_random();
    self->nonce = hash_random();
    self->ends = (channel_ends){{.sin_family = AF_INET, .sin_addr = {htonl(FIRST_ADDRESS + number)}},
                                {.sin_family = AF_INET, .sin_port = htons((uint16_t)all->server.port)}};
    inet_pton(AF_INET, all->server.host, &self->ends.to.sin_addr);
    self->datagrams.descriptor = -1;
    self->random = random_from_seed(number);
    self->air = (sim_link){.model = all->network, .random = &self->random};
    self->air.stall_end_s = (double)monotonic_ns() / 1e9;
    self->crystal = 1 + random_within(&self->random, CRYSTAL_PPM) / 1e6;
    self->pages_left = all->page_count;
    follower_init(&self->session, &driver, self);
    loop_timer_init(&self->follower_timer, self);
    loop_timer_init(&self->probe_timer, self);
    loop_timer_init(&self->join_timer, self);
    loop_timer_init(&self->throttle_timer, self);
    uv_timer_start(&self->join_timer, on_join_due, wait_ms, 0);
}

static double since_coming_ms(const guest *self, int64_t at_ns) {
    return at_ns ? (double)(at_ns - self->tally.came_ns) / 1e6 : -1;
}

void guest_print(const guest *self) {
    const double true_ns = (double)monotonic_ns();
    const double error_ns = clock_map_server_ns(&self->session.builder.shown.clock, true_ns * self->crystal) - true_ns;
    printf("{\"seated\":%d,\"ready_ms\":%.0f,\"stocked_ms\":%.0f,\"states\":%d,\"probes\":%d,\"failures\":%d,"
           "\"downloaded_bytes\":%zu,\"error_us\":%.1f,\"change_frame\":%lld,\"notice_ms\":%.1f,"
           "\"snapshots\":%d,\"late_snapshots\":%d}\n",
           self->session.is_connected, since_coming_ms(self, self->tally.ready_ns),
           since_coming_ms(self, self->tally.stocked_ns), self->tally.states, self->tally.probes, self->tally.failures,
           self->tally.downloaded_bytes, error_ns / 1e3, (long long)self->tally.change_frame, self->tally.notice_ms,
           self->tally.snapshots, self->tally.late_snapshots);
}
