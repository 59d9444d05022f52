#include "server/speakers/join.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "net/advert.h"
#include "os/log.h"
#include "os/text.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/twins.h"
#include "server/http/connection_limits.h"
#include "server/rooms/rooms.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/speakers/admission.h"
#include "server/speakers/fan_out.h"
#include "server/speakers/pace.h"
#include "server/speakers/passes.h"
#include "server/speakers/race_input.h"
#include "server/tuning/tuning.h"

/* Wider than any honest figure, and narrow enough to show and to add. */
static const double MAX_LEAD_MS = 1e9, MAX_CLOCK_FIGURE = 1e17, MAX_SHIFT_FRAMES = 1e15;

/* Seats the socket as the speaker that its identity names. That speaker must have no socket. */
static bool attach(speaker_socket *socket, frame_time now, failure *why) {
    failure crowded;
    if (!rooms_check_code(socket->session_name, &socket->hello.identity, connection_address(socket->connection), now,
                          why))
        return false;
    speaker *self = admission_join(socket->session_name, &socket->hello, connection_seat_limit(),
                                   connection_check_seats(socket->connection, &crowded) ? NULL : &crowded, now, why);
    if (!self) return false;
    self->socket = socket;
    socket->owner = self;
    connection_settle(socket->connection, true);
    connection_count_seat(&self->origin, socket->connection);
    fan_out_tell(self);
    return true;
}

/* A phone is one guest, however many tabs it has open. The old tab plays on if the new one is refused. */
static bool take_over(speaker_socket *socket, speaker *known, frame_time now, failure *why) {
    static const failure REPLACED = {"this phone is playing in another tab", "replaced"};
    speaker_socket *old = known->socket;
    if (socket->hello.is_automatic) return FAIL_AS(why, REPLACED.code, "%s", REPLACED.text);
    known->socket = NULL;
    old->owner = NULL;
    if (!attach(socket, now, why)) {
        known->socket = old;
        old->owner = known;
        return false;
    }
    speaker_socket_send_away(old, &REPLACED);
    return true;
}

/* Once the hello's identity is known to be the sender's own. */
static bool enter(speaker_socket *socket, frame_time now, failure *why) {
    const speaker_hello *hello = &socket->hello;
    speaker *known = guests_find(&hello->identity);
    const bool has_rival = known && known->socket && !hash_equal(&known->socket->nonce, &socket->nonce);
    if (has_rival && hello->is_phone && known->is_phone) return take_over(socket, known, now, why);
    if (has_rival) speaker_socket_challenge(known->socket);
    if (known) speaker_socket_drop(known);
    return attach(socket, now, why);
}

static bool take_token(speaker_socket *socket, const hash *token, frame_time now, failure *why) {
    socket->hello.identity = hash_of(token->text, HASH_DIGITS);
    socket->pass_due = true;
    return enter(socket, now, why);
}

static bool take_hello(speaker_socket *socket, const json_t *message, frame_time now, failure *why) {
    int protocol = 0, epoch = 0;
    hash token;
    const char *name = fields_text(message, "name"), *pass = json_string_value(json_object_get(message, "pass"));
    if (socket->greeted_at) return FAIL(why, "a second hello");
    if (*fields_text(message, "server") && strcmp(fields_text(message, "server"), advert_id()) != 0)
        return FAIL_AS(why, "stranger", "it stays with the server %.32s, and this is %s",
                       fields_text(message, "server"), advert_id());
    if (!fields_int(message, "protocol", 0, INT_MAX, &protocol, why) ||
        !wire_check_protocol(protocol, PROTOCOL_VERSION, why)) {
        const bool has_name = wire_check_speaker_name(name, &(failure){0});
        listed_note_protocol(session_find(socket->session_name, now), name, protocol);
        return FAIL_AS(why, "protocol", "%s%s%s", has_name ? name : "", has_name ? ": " : "", why->text);
    }
    if ((!pass && !hash_parse(fields_text(message, "token"), &token)) ||
        !hash_parse(fields_text(message, "nonce"), &socket->nonce))
        return FAIL(why, "\"token\" and \"nonce\" must each be %d lower-case hexadecimal digits", HASH_DIGITS);
    if (!wire_check_speaker_name(name, why) || !fields_int(message, "epoch", 0, INT_MAX, &epoch, why)) return false;

    bool is_asked_for = !epoch, may_create = true;
    if (!fields_flag(message, "takeover", &is_asked_for, why) || !fields_flag(message, "create", &may_create, why))
        return false;

    speaker_hello *hello = &socket->hello;
    socket->greeted_at = now;
    socket->manifest_due = json_is_true(json_object_get(message, "manifest"));
    *hello = (speaker_hello){.is_phone = strcmp(fields_text(message, "kind"), "phone") == 0,
                             .is_automatic = !is_asked_for,
                             .must_exist = !may_create,
                             .playing_epoch = (uint32_t)epoch};
    text_copy_name(hello->name, sizeof hello->name, name);
    if (*fields_text(message, "version"))
        text_copy_name(hello->version, sizeof hello->version, fields_text(message, "version"));
    if (!pass) return take_token(socket, &token, now, why);
    if (passes_open(pass, &hello->identity)) socket->proof_challenge = hash_random();
    socket->is_proving = socket->state_due = true;
    lws_callback_on_writable(socket->connection);
    return true;
}

static bool take_proof(speaker_socket *socket, const json_t *message, frame_time now, failure *why) {
    hash token;
    socket->is_proving = socket->state_due = false;
    if (hash_parse(fields_text(message, "token"), &token)) return take_token(socket, &token, now, why);
    if (!*socket->proof_challenge.text ||
        !passes_check_proof(&socket->hello.identity, &socket->proof_challenge, fields_text(message, "proof")))
        return FAIL(why, "it could not prove that its pass is its own");
    return enter(socket, now, why);
}

/* The challenged connection is alive. Whichever of the two came first keeps the identity and the seat. */
static bool take_answer(speaker_socket *socket, frame_time now, failure *why) {
    if (socket->owner) return true;
    speaker *contested = guests_find(&socket->hello.identity);
    speaker_socket *holder = contested ? contested->socket : NULL;
    if (!holder) return attach(socket, now, why);

    speaker_socket *later = holder->greeted_at > socket->greeted_at ? holder : socket;
    later->new_token = hash_random();
    later->pass_due = true;
    later->hello.identity = hash_of(later->new_token.text, HASH_DIGITS);
    log_line("%s came with the identity of %s, which is still here; they are now two speakers", later->hello.name,
             (later == holder ? socket : holder)->hello.name);
    if (later == holder) {
        contested->socket = NULL;
        holder->owner = NULL;
    }
    const bool ok = attach(socket, now, why);
    if (later == holder && !attach(holder, now, &(failure){0})) speaker_socket_close(holder);
    if (socket->owner && holder->owner) twins_note(socket->owner, holder->owner);
    return ok;
}

static bool read_clock(const json_t *clock, speaker_report *report, failure *why) {
    double *const figures[] = {&report->best_offset_us, &report->best_round_trip_us, &report->offset_us,
                               &report->drift_ppm, &report->uncertainty_us};
    const size_t count = sizeof figures / sizeof *figures;
    bool ok = json_array_size(clock) == count;
    for (size_t i = 0; ok && i < count; i++) {
        *figures[i] = json_number_value(json_array_get(clock, i));
        ok = json_is_number(json_array_get(clock, i)) && fabs(*figures[i]) < MAX_CLOCK_FIGURE;
    }
    report->has_clock = ok;
    return ok || !clock || FAIL(why, "\"clock\" must be a list of five numbers below %g", MAX_CLOCK_FIGURE);
}

static bool take_report(speaker_socket *socket, const json_t *message, frame_time now, failure *why) {
    speaker_report report = {0};
    double shift_frames = NAN;
    bool is_sounding = true;
    if (!fields_flag(message, "sounding", &is_sounding, why) || !fields_flag(message, "ready", &report.ready, why) ||
        !fields_flag(message, "unsure", &report.unsure, why) ||
        !fields_number(message, "lead_ms", 0, MAX_LEAD_MS, &report.lead_ms, why) ||
        !fields_number(message, "output_us", 0, MAX_CLOCK_FIGURE, &report.output_us, why) ||
        !fields_int(message, "underruns", 0, INT_MAX, &report.underruns, why) ||
        !fields_number(message, "frames", 0, MAX_CLOCK_FIGURE, &report.frames, why) ||
        !fields_int(message, "device", 0, INT_MAX, &report.device, why) ||
        !fields_flag(message, "microphone", &report.has_microphone, why) ||
        !fields_int(message, "channels", 0, INT_MAX, &report.channels, why) ||
        !fields_number(message, "shift", -MAX_SHIFT_FRAMES, MAX_SHIFT_FRAMES, &shift_frames, why))
        return false;
    if (!read_clock(json_object_get(message, "clock"), &report, why)) return false;

    speaker *self = socket->owner;
    if (!self) return true; /* sent before it saw the challenge */
    report.is_stopped = !is_sounding;
    hash fetched;
    if (hash_parse(fields_text(message, "fetched"), &fetched)) report.fetched_id = hash_prefix(&fetched);
    if (*fields_text(message, "path")) text_copy_name(report.path, sizeof report.path, fields_text(message, "path"));
    if ((report.has_shift = !isnan(shift_frames))) report.shift = (frame_time)shift_frames;
    roster_take_report(self, &report, now);
    if (pace_update(self, now)) fan_out_tell(self);
    return true;
}

/* Only the host may mute, and so only the host may undo it. */
static bool take_settings(speaker_socket *socket, json_t *message, frame_time now, failure *why) {
    static const char *const KEYS[] = {"type", "name", "volume", "trim_ms", NULL};
    return !socket->owner ||
           (fields_check_keys(message, KEYS, 0, why) && roster_change(socket->owner, message, false, now, why));
}

static bool take_findings(const speaker *self, const json_t *message, frame_time now, failure *why) {
    return !self ||
           tuning_take_report(self->session, &(tuning_microphone){MICROPHONE_SPEAKER, .identity = self->identity},
                              message, now, why);
}

bool join_take_message(speaker_socket *socket, json_t *message, frame_time now, failure *why) {
    const char *type = fields_text(message, "type");
    if (strcmp(type, "watch") == 0) return race_input_take_watch(socket, message, now, why);
    if (socket->watched) return race_input_take_wish(socket, message, now, why);
    if (strcmp(type, "hello") == 0) return take_hello(socket, message, now, why);
    if (!socket->greeted_at) return FAIL(why, "the first message must have \"type\": \"hello\"");
    if (socket->is_proving) return strcmp(type, "proof") != 0 || take_proof(socket, message, now, why);
    if (strcmp(type, "report") == 0) return take_report(socket, message, now, why);
    if (strcmp(type, "set") == 0) return take_settings(socket, message, now, why);
    if (strcmp(type, "race") == 0) return race_input_take_wish(socket, message, now, why);
    if (strcmp(type, "heard") == 0) return take_findings(socket->owner, message, now, why);
    if (strcmp(type, "here") == 0) return take_answer(socket, now, why);
    return FAIL(why, "unknown message type \"%.32s\"", type);
}
