#include "net/follower_json.h"

#include <limits.h>
#include <math.h>

#include "net/wire_overlays.h"
#include "net/wire_routing.h"

/* Whatever a server asks for. */
static const double MIN_PROBE_HZ = 0.1, MAX_PROBE_HZ = 500, FASTEST_REPORT_MS = 100, SLOWEST_REPORT_MS = 60000;
static const double LONGEST_LEAD_MS = 60000;

/* NULL leaves the key out. */
static void put(json_t *message, const char *key, json_t *value) { json_object_set_new(message, key, value); }

static json_t *new_message(const char *type) {
    json_t *message = json_object();
    put(message, "type", json_string(type));
    return message;
}

json_t *follower_json_hello(const follower *self, const speaker_identity *who) {
    json_t *hello = new_message("hello");
    put(hello, "protocol", json_integer(PROTOCOL_VERSION));
    put(hello, "version", json_string(TUTTI_VERSION));
    const bool has_pass = who->pass && *who->pass;
    put(hello, has_pass ? "pass" : "token", json_string(has_pass ? who->pass : who->token));
    put(hello, "nonce", json_string(who->nonce));
    put(hello, "name", json_string(who->name));
    put(hello, "server", json_string(who->server_id));
    put(hello, "epoch", json_integer(self->builder.shown_epoch));
    if (who->is_phone) put(hello, "kind", json_string("phone"));
    if (who->is_phone) put(hello, "takeover", json_boolean(self->was_asked_to_join));
    if (who->must_exist) put(hello, "create", json_false());
    if (!self->has_sound) put(hello, "manifest", json_true());
    return hello;
}

static json_t *tenths(double value) { return json_real(round(value * 10) / 10); }

static json_t *describe_clock(const report_message *report) {
    const double figures[] = {report->best_offset_us, report->best_round_trip_us, report->offset_us, report->drift_ppm,
                              report->uncertainty_us};
    enum { COUNT = sizeof figures / sizeof *figures };
    for (int i = 0; i < COUNT; i++)
        if (!isfinite(figures[i])) return NULL;
    json_t *clock = json_array();
    for (int i = 0; i < COUNT; i++) json_array_append_new(clock, tenths(figures[i]));
    return clock;
}

json_t *follower_json_report(const report_message *report) {
    json_t *message = new_message("report");
    put(message, "ready", json_boolean(report->is_ready));
    put(message, "lead_ms", json_integer((int)fmin(report->lead_ms, LONGEST_LEAD_MS)));
    put(message, "frames", json_integer(report->output.frames));
    put(message, "underruns", json_integer(report->output.underruns));
    put(message, "path", json_string(report->output.path));
    put(message, "output_us", tenths(report->output.uncertainty_ns / 1e3));
    if (report->output.channels) put(message, "channels", json_integer(report->output.channels));
    if (report->output.device) put(message, "device", json_integer(report->output.device));
    if (report->output.has_microphone) put(message, "microphone", json_true());
    if (!report->output.is_working) put(message, "sounding", json_false());
    if (report->is_unsure) put(message, "unsure", json_true());
    if (report->fetched) put(message, "fetched", json_string(report->fetched->text));
    if (report->has_clock) put(message, "clock", describe_clock(report));
    if (report->has_shift) put(message, "shift", json_integer(report->shift_frames));
    return message;
}

static double read_fader(const json_t *position) {
    return json_is_number(position) ? fmin(fmax(json_number_value(position), 0), FULL_VOLUME) : FULL_VOLUME;
}

static bool read_tuning(const json_t *part, score *music, failure *why) {
    int signal = TUNING_MASKED;
    if (!fields_choice(part, "signal", TUNING_SIGNAL_NAMES, &signal, why)) return false;
    const json_t *delays = json_object_get(part, "delays_ms"), *seeds = json_object_get(part, "seeds");
    music->tuning.hush_until_frame = wire_read_frame(part, "hush_until");
    music->tuning.start_frame = wire_read_frame(part, "start");
    music->tuning.end_frame = wire_read_frame(part, "end");
    music->tuning.signal = (tuning_signal)signal;
    for (int i = 0; i < routing_output_count(&music->routes); i++) {
        const double delay_ms = json_number_value(json_array_get(delays, i));
        music->routes.measured_frames[i] =
            (float)(fmin(fmax(delay_ms, -ROUTING_MAX_MEASURED_MS), ROUTING_MAX_MEASURED_MS) * SONG_RATE / 1000);
        music->tuning.seeds[i] = (uint32_t)fmin(fmax(json_number_value(json_array_get(seeds, i)), 0), INT_MAX);
    }
    return true;
}

static bool read_sound(const json_t *shared, const json_t *own, state_sound *sound, failure *why) {
    const json_t *levels = json_object_get(shared, "levels");
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++)
        sound->levels[layer] = read_fader(json_array_get(levels, layer));
    if (!json_is_true(json_object_get(shared, "muted")))
        sound->master_volume = read_fader(json_object_get(shared, "volume"));
    sound->ceiling = read_fader(json_object_get(shared, "ceiling"));
    sound->settings = DEFAULT_SETTINGS;
    sound->music.chirp_frame = wire_read_frame(own, "identify");
    sound->music.sweep_frame = wire_read_frame(own, "sweep");
    hash_parse(fields_text(shared, "coming"), &sound->coming_id);
    return wire_read_entries(json_object_get(shared, "timeline"), &sound->music.timeline, sound->song_ids, why) &&
           wire_read_seating(json_object_get(own, "seating"), &sound->music.seats, why) &&
           wire_read_settings(own, &sound->settings, why) && wire_read_routing(own, &sound->music.routes, why) &&
           read_tuning(json_object_get(own, "tuning"), &sound->music, why) &&
           wire_read_overlays(shared, own, sound, why);
}

static bool read_state(const json_t *message, state_message *state, failure *why) {
    const json_t *shared = json_object_get(message, "session"), *own = json_object_get(message, "speaker"),
                 *manifest = json_object_get(message, "manifest");
    const double report_ms = fields_number_or_0(own, "report_ms");
    int protocol = 0, epoch = 0;
    memset(state, 0, sizeof *state);
    state->probes = PROBE_RATE_FULL;
    if (!fields_int(message, "protocol", 0, INT_MAX, &protocol, why) ||
        !wire_check_protocol(PROTOCOL_VERSION, protocol, why) ||
        !fields_int(message, "epoch", 1, INT_MAX, &epoch, why) ||
        !fields_number(own, "joining_hz", MIN_PROBE_HZ, MAX_PROBE_HZ, &state->probes.joining_hz, why) ||
        !fields_number(own, "steady_hz", MIN_PROBE_HZ, MAX_PROBE_HZ, &state->probes.steady_hz, why))
        return false;
    if (!epoch) return FAIL(why, "its state has no \"epoch\"");
    state->sound.epoch = (uint32_t)epoch;
    state->report_ms = report_ms > 0 ? fmin(fmax(report_ms, FASTEST_REPORT_MS), SLOWEST_REPORT_MS) : REPORT_INTERVAL_MS;
    state->is_closed = json_is_true(json_object_get(shared, "closed"));
    hash_parse(fields_text(message, "token"), &state->new_token);
    if (hash_parse(fields_text(manifest, "song"), &state->manifest_id)) state->manifest = fields_text(manifest, "text");
    state->has_timeline = json_object_get(shared, "timeline");
    return !state->has_timeline || read_sound(shared, own, &state->sound, why);
}

static refusal_kind read_refusal(const char *code) {
    static const struct {
        const char *code;
        refusal_kind kind;
    } KINDS[] = {{"stranger", REFUSAL_STRANGER},       {"locked", REFUSAL_NO_SEAT}, {"full", REFUSAL_NO_SEAT},
                 {"removed", REFUSAL_FINAL},           {"replaced", REFUSAL_FINAL}, {"unknown", REFUSAL_FINAL},
                 {"too_many_guesses", REFUSAL_NO_SEAT}};
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
        if (strcmp(code, KINDS[i].code) == 0) return KINDS[i].kind;
    return REFUSAL_BAD;
}

static bool take_state(follower *self, const json_t *message, double now_ns, failure *why) {
    state_message state;
    if (read_state(message, &state, why) &&
        (follower_take_state(self, &state, now_ns) || FAIL(why, "%s", FOLLOWER_MISFIT)))
        return true;
    follower_take_refusal(self, REFUSAL_BAD);
    return false;
}

bool follower_json_take(follower *self, const json_t *message, double now_ns, json_t **answer, failure *why) {
    const char *type = fields_text(message, "type");
    *answer = strcmp(type, "challenge") == 0 ? new_message("here") : NULL;
    if (strcmp(type, "state") == 0) return take_state(self, message, now_ns, why);
    if (strcmp(type, "error") != 0) return true;
    follower_take_refusal(self, read_refusal(fields_text(message, "code")));
    return FAIL(why, "it said: %s", fields_text(message, "error"));
}
