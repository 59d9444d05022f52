#include "client/native/speaker.h"

#include <math.h>
#include <stdlib.h>

#include "client/native/card_keeper.h"
#include "client/native/downloads.h"
#include "client/native/effects_download.h"
#include "client/native/finder.h"
#include "client/native/link.h"
#include "client/native/listening_process.h"
#include "client/native/output.h"
#include "client/native/trackside.h"
#include "net/follower_json.h"
#include "net/probe_socket.h"
#include "os/log.h"
#include "os/monotonic.h"

static const char *own_name;
static identity *own;
static hash nonce;
static follower session;
static probe_socket udp;
static uv_timer_t timer;
static bool stopped;

static double now_ns(void) { return (double)monotonic_ns(); }

const follower *speaker_follower(void) { return &session; }

static output_status check_output(void *unused) {
    (void)unused;
    output_status status = output_check();
    status.has_microphone = listening_process_has_microphone();
    return status;
}

static void show(void *unused, const scene *latest) {
    (void)unused;
    output_show(latest);
}

static void report(void *unused, const report_message *figures) {
    (void)unused;
    link_send(follower_json_report(figures));
}

static void on_fetched(fetch_job *job, bool ok) { follower_finish_fetch(&session, job, ok, now_ns()); }

static bool fetch(void *unused, fetch_job *job) {
    (void)unused;
    return !stopped && downloads_start(&session, job, on_fetched);
}

static bool cache_has_failed(void *unused) {
    (void)unused;
    return downloads_are_not_kept();
}

static void on_timer(uv_timer_t *unused) {
    (void)unused;
    follower_update(&session, now_ns());
}

static void wake(void *unused, double after_ns) {
    (void)unused;
    if (!stopped) uv_timer_start(&timer, on_timer, (uint64_t)fmax(ceil(after_ns / 1e6), 1), 0);
}

static void drop(void *unused, const char *cause) {
    (void)unused;
    link_drop(cause);
}

static void replace_token(void *unused, const hash *token) {
    (void)unused;
    if (hash_equal(token, &own->token)) return;
    log_line("another speaker has this one's identity, perhaps from a cloned SD card; this one now has its own");
    identity_replace(own, *token);
}

static void on_probe_sent(const next_probe *probe) {
    if (probe->over_websocket) link_send_probe(probe->bytes);
    follower_take_clock(&session, now_ns());
}

static void on_reached(const struct addrinfo *numeric) {
    if (prober_start_early(&session.probes, now_ns())) probe_socket_start(&udp, numeric);
}

static void on_opened(void) {
    const speaker_identity who = {own->token.text, nonce.text, own_name, .server_id = finder_wanted_id(),
                                  .pass = identity_pass()};
    link_send(follower_json_hello(&session, &who));
}

/* A server of 0.1.0 takes a hello with a pass for a bad one. */
static void follow_pass(const json_t *message) {
    if (strcmp(fields_text(message, "type"), "prove") == 0)
        link_send(identity_prove(fields_text(message, "challenge")));
    if (json_object_get(message, "pass") || (!session.is_connected && strcmp(fields_text(message, "code"), "bad") == 0))
        identity_keep_pass(fields_text(message, "pass"));
}

static refusal_kind on_message(json_t *message, failure *why) {
    const bool was_connected = session.is_connected;
    json_t *answer;
    dial_request route;
    const bool ok = follower_json_take(&session, message, now_ns(), &answer, why);
    if (answer) link_send(answer);
    follow_pass(message);
    if (!ok) return session.refusal;
    if (!session.is_connected) return REFUSAL_NONE;
    if (!was_connected) log_line("joined the session %s", fields_text(json_object_get(message, "session"), "name"));
    if (link_route(&route)) probe_socket_start(&udp, route.numeric);
    if (json_object_get(message, "speaker"))
        listening_process_follow(json_object_get(json_object_get(message, "speaker"), "listen"));
    card_keeper_let_go(session.is_closed);
    card_keeper_want_channels(routing_channel_count(&session.sound.music.routes));
    return REFUSAL_NONE;
}

static void on_binary(const uint8_t *bytes, size_t size, double arrived_ns) {
    if (trackside_take(bytes, size, player_frame_at(&session.builder.shown, arrived_ns))) return;
    prober_take(&session.probes, bytes, size, false, arrived_ns);
}

static void on_closed(void) {
    follower_disconnect(&session);
    probe_socket_stop(&udp);
    trackside_forget();
    listening_process_follow(NULL);
}

bool speaker_start(const char *name, const char *microphone, identity *own_identity, failure *why) {
    static const follower_driver DRIVER = {.check_output = check_output,
                                           .show = show,
                                           .report = report,
                                           .fetch = fetch,
                                           .free_song = song_free_shape,
                                           .free_samples = free,
                                           .wake = wake,
                                           .drop = drop,
                                           .replace_token = replace_token,
                                           .cache_has_failed = cache_has_failed,
                                           .has_udp = true};
    own_name = name;
    own = own_identity;
    nonce = hash_random();
    follower_init(&session, &DRIVER, NULL);
    if (!link_start((link_events){on_reached, on_opened, on_message, on_binary, on_closed}, why)) return false;
    probe_socket_init(&udp, &session.probes, on_probe_sent);
    loop_timer_init(&timer, NULL);
    listening_process_init(microphone, link_send);
    return true;
}

void speaker_stop(void) {
    stopped = true;
    listening_process_follow(NULL);
    link_stop();
    probe_socket_stop(&udp);
    uv_timer_stop(&timer);
    loop_close();
    follower_free(&session);
    effects_download_free();
}
