#include "server/session/session.h"

#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/memory.h"
#include "server/session/absence_private.h"
#include "server/session/guests.h"
#include "server/session/mix.h"
#include "server/session/position_recovery.h"
#include "server/session/roster.h"
#include "server/session/seats_private.h"
#include "server/session/silence_private.h"
#include "server/session/song_supply.h"
#include "server/session/transport_private.h"

/* For the host to see, and to change, a guests' session whose network is down. */
static const frame_time SHOWN_CUT_OFF = SECONDS(600);

static struct session *sessions[MAX_SESSIONS + MAX_ROOMS]; /* the rooms last */
static int count, room_count;
static void *by_name;

static bool is_guests(const struct session *self) { return !self->permanent && !self->is_room; }

void sessions_start(const session_services *given, uint32_t epoch) {
    services = *given;
    current_epoch = epoch;
}

uint32_t sessions_epoch(void) { return current_epoch; }

void sessions_change_epoch(uint32_t epoch, frame_time now) {
    current_epoch = epoch;
    for (int i = 0; i < count; i++) {
        struct session *self = sessions[i];
        for (int k = 0; k < self->seat_count; k++) {
            self->seated[k]->witness_epoch = 0;
            absence_begin(self->seated[k], false, now);
            silence_excuse(self->seated[k], now);
        }
        const bool was_recovering = self->music.state == TRANSPORT_RECOVERING;
        position_recovery_begin(self, was_recovering ? self->music.recovery.saved_at : now, now);
        session_report(self, SESSION_CHANGED, NULL, now);
    }
}

void sessions_tick(frame_time now) {
    for (int i = count - 1; i >= 0; i--) {
        struct session *self = sessions[i];
        position_recovery_tick(self, now);
        song_supply_tick(self, now);
        mix_tick(self, now);
        absence_tick(self, now);
        silence_tick(self, now);
        seats_deal_shares(self, now);
        if (is_guests(self) && !self->seat_count) session_end(self, now);
    }
}

static bool timeline_uses(const timeline *line, const song_shape *shape) {
    for (int i = 0; i < line->count; i++)
        if (line->entries[i].song == shape) return true;
    return false;
}

bool sessions_use_song(const song *packed) {
    bool used = false;
    for (int i = 0; i < count; i++) {
        const transport *music = &sessions[i]->music;
        used |= timeline_uses(&music->at.line, &packed->shape) || music->coming.packed == packed ||
                (music->recovery.given_up_until && timeline_uses(&music->recovery.given_up.line, &packed->shape));
        for (int k = 0; k < music->at.list.count; k++)
            used |= music->at.list.items[k].song == &packed->shape || music->latest_items[k].song == &packed->shape;
    }
    return used;
}

int sessions_count_seats(void) { return seats_in_use; }

bool sessions_make_room(int limit, frame_time now) {
    int total = 0;
    for (int i = 0; i < count; i++) total += sessions[i]->seat_count;
    for (int i = 0; i < count && total >= limit; i++) {
        if (sessions[i]->use == SEATS_IN_USE) continue;
        total -= sessions[i]->seat_count;
        seats_clear(sessions[i], now);
    }
    return total < limit;
}

void sessions_free_all(frame_time now) {
    while (count) session_end(sessions[count - 1], now);
    guests_free_all();
}

int session_count(void) { return count - room_count; }

int session_count_all(void) { return count; }

struct session *session_at(int index) {
    return sessions[index];
}

bool session_is_hidden(const struct session *self, frame_time now) {
    return is_guests(self) && !roster_count(self) &&
           (self->use != PARKED_CUT_OFF || now >= self->parked_at + SHOWN_CUT_OFF);
}

/* A session starts with its name, so either will do as a key. */
static int compare(const void *a, const void *b) { return strcasecmp(a, b); }

static struct session *find_any(const char *name) {
    struct session **found = tfind(name, &by_name, compare);
    return found ? *found : NULL;
}

struct session *session_find(const char *name, frame_time now) {
    struct session *found = find_any(name);
    return found && !session_is_hidden(found, now) ? found : NULL;
}

struct session *session_find_to_join(const char *name, const speaker_hello *hello, frame_time now) {
    struct session *found = find_any(name);
    const speaker *known = guests_find(&hello->identity);
    return found && (!session_is_hidden(found, now) || (known && known->session == found)) ? found : NULL;
}

/* If need be, the hidden session that has been parked longest makes way. */
static bool make_way(bool permanent, frame_time now, failure *why) {
    struct session *oldest = NULL;
    int by_guests = 0;
    for (int i = 0; i < session_count(); i++) {
        by_guests += !sessions[i]->permanent;
        if (session_is_hidden(sessions[i], now) && (!oldest || sessions[i]->parked_at < oldest->parked_at))
            oldest = sessions[i];
    }
    if (session_count() < MAX_SESSIONS && (permanent || by_guests < MAX_GUEST_SESSIONS)) return true;
    if (oldest) session_end(oldest, now);
    return oldest || (session_count() == MAX_SESSIONS
                          ? FAIL_AS(why, "full", "the server has its limit of %d sessions", MAX_SESSIONS)
                          : FAIL_AS(why, "full", "there is no such session; ask the host to create it"));
}

static bool free_name(const char *name, frame_time now, failure *why) {
    if (find_any(name)) session_end(find_any(name), now);
    return address_check_session(name, why);
}

static struct session *add(const char *name, bool permanent, bool is_room, frame_time now) {
    const int index = is_room ? count : session_count();
    memmove(&sessions[index + 1], &sessions[index], (count++ - index) * sizeof(struct session *));
    struct session *self = sessions[index] = memory_new(1, sizeof *self);
    snprintf(self->name, sizeof self->name, "%s", name);
    memory_checked(tsearch(self, &by_name, compare));
    room_count += self->is_room = is_room;
    self->permanent = permanent;
    self->volume = self->ceiling = FULL_VOLUME;
    self->faders = json_object();
    self->removed = json_object();
    transport_reset(&self->music, services.find_first_song(), -1);
    session_report(self, SESSION_MADE, NULL, now);
    transport_settle(self, now);
    return self;
}

struct session *session_make(const char *name, bool permanent, frame_time now, failure *why) {
    return free_name(name, now, why) && make_way(permanent, now, why) ? add(name, permanent, false, now) : NULL;
}

struct session *session_make_room(const char *name, frame_time now, failure *why) {
    const bool fits =
        room_count < MAX_ROOMS ||
        FAIL_AS(why, "too_many_rooms", "the server has its limit of %d rooms; try again later", MAX_ROOMS);
    return fits && free_name(name, now, why) ? add(name, false, true, now) : NULL;
}

bool session_is_room(const struct session *self) { return self->is_room; }

void session_end(struct session *self, frame_time now) {
    seats_clear(self, now);
    session_report(self, SESSION_ENDED, NULL, now);
    int index = 0;
    while (sessions[index] != self) index++;
    memmove(&sessions[index], &sessions[index + 1], (--count - index) * sizeof(struct session *));
    tdelete(self, &by_name, compare);
    room_count -= self->is_room;
    json_decref(self->members);
    json_decref(self->removed);
    json_decref(self->faders);
    json_decref(self->music.awaited);
    json_decref(self->music.queue.items);
    json_decref(self->music.recovery.witnesses);
    free(self->music.at.list.items);
    free(self->music.latest_items);
    free(self->seated);
    free(self);
}

const char *session_name(const struct session *self) { return self->name; }

uint64_t session_version(const struct session *self) { return self->version; }

bool session_is_permanent(const struct session *self) { return self->permanent; }

void session_set_permanent(struct session *self, bool permanent, frame_time now) {
    self->permanent = permanent && !self->is_room;
    session_report(self, SESSION_SET, NULL, now);
}

void session_set_rules(struct session *self, session_rules rules, frame_time now) {
    self->is_exhibit = rules.is_exhibit;
    self->listed_count = rules.listed_count;
    self->ceiling = rules.ceiling;
    self->volume = fmin(self->volume, rules.ceiling);
    transport_fix_seed(&self->music, rules.seed);
    session_report(self, SESSION_CHANGED, NULL, now);
}

struct exhibit **session_exhibit(const struct session *self) {
    return (struct exhibit **)&self->exhibit;
}

struct race **session_race(const struct session *self) {
    return (struct race **)&self->race;
}

struct room **session_room(const struct session *self) {
    return (struct room **)&self->room;
}
