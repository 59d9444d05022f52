#include "client/native/follower.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "client/native/card_keeper.h"
#include "client/native/effects_download.h"
#include "client/native/finder.h"
#include "client/native/link.h"
#include "client/native/loader.h"
#include "client/native/output.h"
#include "client/native/placed_effects.h"
#include "client/native/prober.h"
#include "client/native/songs.h"
#include "client/native/trackside.h"
#include "net/wire.h"
#include "os/log.h"
#include "os/monotonic.h"
#include "json/fields.h"

/* Whatever a server asks for. */
static const double MIN_PROBE_HZ = 0.1, MAX_PROBE_HZ = 500, SLOWEST_REPORT_MS = 60000;

static const char *own_name;
static identity *own;
static hash nonce;
static scene_builder builder;
static json_t *state; /* the latest with a timeline, to read again when a manifest has come */
static speaker_settings settings;
static bool connected, reported_ready, reported_shift;
static double report_ms, reported_ns;
static bool took_token; /* on this connection; each one is written to the disk */

static bool is_ready(void) {
    return builder.shown_epoch && !songs_are_missing(&builder.shown.music.timeline) && loader_is_ready() &&
           output_check().state != OUTPUT_MISSING;
}

static double uncertainty_ns(double now_ns) {
    return hypot(clock_sync_uncertainty_ns(prober_clock(), now_ns), output_check().uncertainty_ns);
}

follower_view follower_look(void) {
    return (follower_view){&builder,        connected,      is_ready(),
                           settings.volume, settings.muted, uncertainty_ns((double)monotonic_ns())};
}

static json_t *tenths(double value) { return json_real(round(value * 10) / 10); }

static json_t *describe_clock(const clock_sync *clock, double now_ns) {
    return json_pack("[ooooo]", tenths(exchange_offset_ns(&clock->latest_best) / 1e3),
                     tenths(exchange_round_trip_ns(&clock->latest_best) / 1e3),
                     tenths(clock_map_offset_ns(&clock->fit.map, clock->latest_best.sent_ns) / 1e3),
                     tenths(clock->fit.map.drift * 1e6), tenths(uncertainty_ns(now_ns) / 1e3));
}

static void report(void) {
    const clock_sync *clock = prober_clock();
    const output_health health = output_check();
    const double now_ns = (double)monotonic_ns();
    const song *coming = song_of_shape(builder.shown.music.coming);
    int64_t shift_frames;
    reported_ns = now_ns;
    reported_ready = is_ready();
    reported_shift = scene_builder_epoch_shift(&builder, clock, &shift_frames);
    link_send(json_pack("{ss sI si ss* sb so* si si so* so* ss* so}", "type", "report", "frames",
                        (json_int_t)health.frames, "channels", health.card_channels, "fetched",
                        coming && loader_has_fetched_all() ? coming->id.text : NULL, "ready", reported_ready, "unsure",
                        reported_ready && uncertainty_ns(now_ns) > SYNC_UNSURE_NS ? json_true() : NULL, "lead_ms",
                        (int)(fmin(health.latency_ns + clock->slow_round_trip_ns, 60e9) / 1e6), "underruns",
                        health.underruns, "clock", clock->fit.solved ? describe_clock(clock, now_ns) : NULL, "shift",
                        reported_shift ? json_integer(shift_frames) : NULL, "path", health.path, "output_us",
                        tenths(health.uncertainty_ns / 1e3)));
}

static void show(void) {
    output_show(&builder.shown);
    if (connected && is_ready() && !reported_ready) report();
}

static void on_clock(void) {
    int64_t shift_frames;
    const uint64_t revision = builder.shown.revision;
    const bool changed = scene_builder_update(&builder, prober_clock());
    if (!builder.shown_epoch || builder.shown.revision != revision) loader_update();
    if (changed) show();
    if (!reported_shift && scene_builder_epoch_shift(&builder, prober_clock(), &shift_frames)) report();
}

static double fader(const json_t *position) {
    return json_is_number(position) ? fmin(fmax(json_number_value(position), 0), FULL_VOLUME) : FULL_VOLUME;
}

static int64_t frame_of(const json_t *frame) { return (int64_t)fmin(fmax(json_number_value(frame), 0), 1e15); }

static void read_sound(const json_t *shared, const json_t *own_part, score *music) {
    const bool muted = settings.muted || json_is_true(json_object_get(shared, "muted"));
    double levels[SONG_MAX_LAYERS];
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++)
        levels[layer] = fader(json_array_get(json_object_get(shared, "levels"), layer));
    score_set_gains(music, muted ? 0 : fader(json_object_get(shared, "volume")), settings.volume, levels);
    music->signal_gain = score_gain_of_volume(fader(json_object_get(shared, "ceiling")));
    music->chirp_frame = frame_of(json_object_get(own_part, "identify"));
    music->sweep_frame = frame_of(json_object_get(own_part, "sweep"));
}

static bool offer_state(json_t *message, failure *why) {
    const json_t *own_part = json_object_get(message, "speaker");
    score music = {0};
    cue_share share;
    hash coming;
    if (!wire_read_timeline(json_object_get(json_object_get(message, "session"), "timeline"), songs_need,
                            &music.timeline, why) ||
        !wire_read_seating(json_object_get(own_part, "seating"), &music.seats, why) ||
        !wire_read_settings(own_part, &settings, why) || !wire_read_routing(own_part, &music.routes, why) ||
        !wire_read_cues(json_object_get(own_part, "room"), &share, why))
        return false;
    const song *packed =
        hash_parse(fields_text(json_object_get(message, "session"), "coming"), &coming) ? songs_need(&coming) : NULL;
    music.coming = packed ? &packed->shape : NULL;
    placed_effects_take(&share);
    card_keeper_want_channels(routing_channel_count(&music.routes));
    read_sound(json_object_get(message, "session"), own_part, &music);
    json_incref(message);
    json_decref(state);
    state = message;
    scene_builder_offer(&builder, (uint32_t)fields_number_or_0(message, "epoch"), &music, settings.trim_ms * 1e6);
    on_clock();
    return true;
}

static void offer_state_again(void) {
    failure why;
    if (!state || offer_state(state, &why)) return;
    json_decref(state); /* or it would cost the next connection too */
    state = NULL;
    link_drop(why.text);
}

static bool take_state(json_t *message, failure *why) {
    const json_t *own_part = json_object_get(message, "speaker");
    probe_rate rate = PROBE_RATE_FULL;
    int protocol = 0, epoch = 0;
    hash token;
    if (!fields_int(message, "protocol", 0, INT_MAX, &protocol, why) ||
        !wire_check_protocol(PROTOCOL_VERSION, protocol, why) ||
        !fields_int(message, "epoch", 1, INT_MAX, &epoch, why) ||
        !fields_number(own_part, "joining_hz", MIN_PROBE_HZ, MAX_PROBE_HZ, &rate.joining_hz, why) ||
        !fields_number(own_part, "steady_hz", MIN_PROBE_HZ, MAX_PROBE_HZ, &rate.steady_hz, why))
        return false;
    report_ms = fmin(fields_number_or_0(own_part, "report_ms"), SLOWEST_REPORT_MS);
    if (!epoch) return FAIL(why, "its state has no \"epoch\"");
    if (!took_token && hash_parse(fields_text(message, "token"), &token) && !hash_equal(&token, &own->token)) {
        took_token = true;
        log_line("another speaker has this one's identity, as from a cloned card; this one now has its own");
        identity_replace(own, token);
    }
    if (!connected) log_line("joined the session %s", fields_text(json_object_get(message, "session"), "name"));
    if (!connected && json_object_get(message, "manifest"))
        songs_take(fields_text(json_object_get(message, "manifest"), "text"));
    connected = true;
    card_keeper_let_go(json_is_true(json_object_get(json_object_get(message, "session"), "closed")));
    prober_follow((uint32_t)epoch, rate);
    return !json_object_get(json_object_get(message, "session"), "timeline") || offer_state(message, why);
}

static bool on_message(json_t *message, failure *why) {
    const char *type = fields_text(message, "type");
    if (strcmp(type, "challenge") == 0) link_send(json_pack("{ss}", "type", "here"));
    return strcmp(type, "state") != 0 || take_state(message, why);
}

static void on_binary(const uint8_t *bytes, size_t size, double arrived_ns) {
    if (!trackside_take(bytes, size, player_frame_at(&builder.shown, arrived_ns))) prober_take(bytes, size, arrived_ns);
}

static void on_opened(void) {
    link_send(json_pack("{ss ss si ss ss ss sI ss* so*}", "type", "hello", "version", TUTTI_VERSION, "protocol",
                        PROTOCOL_VERSION, "token", own->token.text, "nonce", nonce.text, "name", own_name, "epoch",
                        (json_int_t)builder.shown_epoch, "server", finder_wanted_id(), "manifest",
                        state ? NULL : json_true()));
}

static void on_closed(void) {
    connected = reported_ready = reported_shift = took_token = false;
    trackside_forget();
    prober_stop();
}

bool follower_start(const char *name, identity *own_identity, failure *why) {
    own_name = name;
    own = own_identity;
    nonce = hash_random();
    settings = DEFAULT_SETTINGS;
    if (!link_start((link_events){prober_start_early, on_opened, on_message, on_binary, on_closed}, why)) return false;
    prober_init(on_clock);
    songs_init(offer_state_again);
    loader_init(&builder, show);
    return true;
}

void follower_tick(void) {
    if (songs_are_missing(&builder.offered.timeline) ||
        (json_object_get(json_object_get(state, "session"), "coming") && !builder.offered.coming))
        offer_state_again();
    loader_update();
    if (connected && ((double)monotonic_ns() - reported_ns) / 1e6 > report_ms - REPORT_INTERVAL_MS) report();
}

void follower_stop(void) {
    link_stop();
    prober_stop();
    loader_stop();
    json_decref(state);
    state = NULL;
    loop_close();
    loader_free();
    effects_download_free();
}
