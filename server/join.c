#include "server/join.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "os/log.h"
#include "server/advert.h"
#include "server/carry.h"
#include "server/exhibit/listing.h"
#include "server/pace.h"
#include "server/race/race_socket.h"
#include "server/roster.h"
#include "server/server_clock.h"
#include "json/fields.h"

/* Wider than any honest figure, and narrow enough to show and to add. */
static const double MAX_LEAD_MS = 1e9, MAX_CLOCK_FIGURE = 1e17, MAX_SHIFT_FRAMES = 1e15;

static bool is_awaited(const speaker_socket *socket, session *group) {
    speaker candidate = {.identity = socket->identity, .session = group, .is_phone = socket->is_phone};
    memcpy(candidate.own_name, socket->name, sizeof candidate.own_name);
    return group && listing_awaits(&candidate);
}

static session *admit(speaker_socket *socket, failure *why) {
    session *group = session_find(socket->session_name);
    if (group && group->members && !json_object_get(group->members, socket->identity.text) &&
        !listing_has_id(group, &socket->identity)) {
        socket->refusal = "locked";
        failure_set(why, "the host has locked the session");
        return NULL;
    }
    const bool is_listed = is_awaited(socket, group);
    if (is_listed && !roster_check_room(why)) roster_make_way();
    if ((is_listed || door_check_seats(socket->connection, why)) && roster_check_room(why) &&
        (group || (group = session_make(socket->session_name, false, why))))
        return group;
    socket->refusal = "full";
    return NULL;
}

/* Seats the socket as the speaker that its identity names. That speaker must have no socket. */
static bool attach(speaker_socket *socket, failure *why) {
    speaker *self = speaker_find(&socket->identity);
    const bool has_seat = self && self->session && strcasecmp(self->session->name, socket->session_name) == 0;
    session *group = has_seat ? self->session : admit(socket, why);
    if (!group) return false;
    self = speaker_find_or_make(&socket->identity);
    if (!self->renamed) memcpy(self->name, socket->name, sizeof self->name);
    memcpy(self->own_name, socket->name, sizeof self->own_name);
    memcpy(self->version, socket->version, sizeof self->version);
    self->is_phone = socket->is_phone;
    if (has_seat) {
        carry_expect(group, socket->playing_epoch);
    } else {
        if (self->session) roster_unseat(self);
        roster_seat(group, self);
    }
    self->socket = socket;
    socket->owner = self;
    door_settle(socket->connection, true);
    door_count_seat(&self->origin, socket->connection);
    self->report = (speaker_report){0};
    look_ahead_count(&group->notice, self);
    self->frames_moved_s = server_clock_s();
    listing_admit(self);
    /* Only those that were seated, or are listed, may bring the song position back. */
    if (!carry_reopen(self, socket->playing_epoch) && !has_seat) socket->playing_epoch = 0;
    pace_set(self);
    speaker_socket_notify(self);
    race_welcome(self, has_seat);
    return true;
}

static bool take_hello(speaker_socket *socket, const json_t *message, failure *why) {
    int protocol = 0, epoch = 0;
    hash token;
    const char *name = fields_text(message, "name");
    if (socket->greeted) return FAIL(why, "a second hello");
    if (*fields_text(message, "server") && strcmp(fields_text(message, "server"), advert_id()) != 0) {
        socket->refusal = "stranger";
        return FAIL(why, "it stays with the server %.32s, and this is %s", fields_text(message, "server"), advert_id());
    }
    if (!fields_int(message, "protocol", 0, INT_MAX, &protocol, why) ||
        !wire_check_protocol(protocol, PROTOCOL_VERSION, why)) {
        socket->refusal = "protocol";
        if (wire_check_speaker_name(name, &(failure){0})) failure_set(why, "%s: %s", name, why->text);
        listing_note_protocol(session_find(socket->session_name), name, protocol);
        return false;
    }
    if (!hash_parse(fields_text(message, "token"), &token) ||
        !hash_parse(fields_text(message, "nonce"), &socket->nonce))
        return FAIL(why, "\"token\" and \"nonce\" must each be %d lower-case hexadecimal digits", HASH_DIGITS);
    if (!wire_check_speaker_name(name, why) || !fields_int(message, "epoch", 0, INT_MAX, &epoch, why)) return false;

    socket->greeted = true;
    socket->greeted_s = server_clock_s();
    socket->is_phone = strcmp(fields_text(message, "kind"), "phone") == 0;
    socket->identity = hash_of(token.text, HASH_DIGITS);
    socket->playing_epoch = (uint32_t)epoch;
    snprintf(socket->name, sizeof socket->name, "%s", name);
    const char *version = fields_text(message, "version");
    if (strlen(version) < sizeof socket->version) snprintf(socket->version, sizeof socket->version, "%s", version);
    speaker *known = speaker_find(&socket->identity);
    if (known && known->socket && !hash_equal(&known->socket->nonce, &socket->nonce))
        speaker_socket_challenge(known->socket);
    if (known) speaker_socket_drop(known);
    return attach(socket, why);
}

/* The challenged connection is alive. Whichever of the two came first keeps the identity and the seat. */
static bool take_answer(speaker_socket *socket, failure *why) {
    if (socket->owner) return true;
    speaker *contested = speaker_find(&socket->identity);
    speaker_socket *holder = contested ? contested->socket : NULL;
    if (!holder) return attach(socket, why);

    speaker_socket *later = holder->greeted_s > socket->greeted_s ? holder : socket;
    later->new_token = hash_random();
    later->identity = hash_of(later->new_token.text, HASH_DIGITS);
    log_line("%s came with the identity of %s, which is still here; they are now two speakers", later->name,
             (later == holder ? socket : holder)->name);
    if (later == holder) {
        contested->socket = NULL;
        holder->owner = NULL;
    }
    const bool ok = attach(socket, why);
    if (later == holder && !attach(holder, &(failure){0})) speaker_socket_close(holder);
    if (socket->owner) socket->owner->twin = true;
    if (holder->owner) holder->owner->twin = true;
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

static bool take_report(speaker_socket *socket, const json_t *message, failure *why) {
    speaker_report report = {0};
    double shift_frames = NAN;
    if (!fields_flag(message, "ready", &report.ready, why) || !fields_flag(message, "unsure", &report.unsure, why) ||
        !fields_number(message, "lead_ms", 0, MAX_LEAD_MS, &report.lead_ms, why) ||
        !fields_int(message, "underruns", 0, INT_MAX, &report.underruns, why) ||
        !fields_number(message, "frames", 0, MAX_CLOCK_FIGURE, &report.frames, why) ||
        !fields_int(message, "channels", 0, INT_MAX, &report.channels, why) ||
        !fields_number(message, "shift", -MAX_SHIFT_FRAMES, MAX_SHIFT_FRAMES, &shift_frames, why))
        return false;
    if (!read_clock(json_object_get(message, "clock"), &report, why)) return false;

    speaker *self = socket->owner;
    if (!self) return true; /* sent before it saw the challenge */
    const bool was_ready = self->report.ready;
    hash fetched;
    if (hash_parse(fields_text(message, "fetched"), &fetched)) report.fetched_id = hash_prefix(&fetched);
    if (report.frames != self->report.frames) self->frames_moved_s = server_clock_s();
    self->report = report;
    look_ahead_count(&self->session->notice, self);
    if (!isnan(shift_frames)) carry_offer(self, socket->playing_epoch, (int64_t)shift_frames);
    if (report.ready && !was_ready) roster_ready(self);
    if (pace_update(self)) speaker_socket_notify(self);
    return true;
}

/* Only the host may mute, and so only the host may undo it. */
static bool take_settings(speaker_socket *socket, json_t *message, failure *why) {
    static const char *const KEYS[] = {"type", "name", "volume", "trim_ms", NULL};
    if (!socket->owner) return true;
    if (!fields_check_keys(message, KEYS, 0, why) || !speaker_change(socket->owner, message, why)) return false;
    listing_admit(socket->owner); /* the config's name outranks the guest's */
    roster_changed(socket->owner);
    return true;
}

bool join_take_message(speaker_socket *socket, json_t *message, failure *why) {
    const char *type = fields_text(message, "type");
    if (strcmp(type, "watch") == 0) return race_socket_take_watch(socket, message, why);
    if (socket->watched) return race_socket_take_wish(socket, message, why);
    if (strcmp(type, "hello") == 0) return take_hello(socket, message, why);
    if (!socket->greeted) return FAIL(why, "the first message must have \"type\": \"hello\"");
    if (strcmp(type, "report") == 0) return take_report(socket, message, why);
    if (strcmp(type, "set") == 0) return take_settings(socket, message, why);
    if (strcmp(type, "race") == 0) return race_socket_take_wish(socket, message, why);
    if (strcmp(type, "here") == 0) return take_answer(socket, why);
    return FAIL(why, "unknown message type \"%.32s\"", type);
}
