#include "server/session/session_saved.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "os/text.h"
#include "server/session/guests.h"
#include "server/session/mix.h"
#include "server/session/position_recovery.h"
#include "server/session/queue_private.h"
#include "server/session/roster.h"
#include "server/session/seats_private.h"
#include "server/session/session.h"
#include "server/session/silence_private.h"
#include "server/session/song_supply.h"
#include "server/session/stand_ins_private.h"
#include "server/session/transport_private.h"

static const double LATEST_FRAME = 1e15;
static const char *const STATE_NAMES[] = {"waiting", "stopped", "closed", "playing", NULL};
static const char *const USE_NAMES[] = {"in use", "cut off", "left", NULL};

/* NULL for a song that has been removed, since it will not come back. */
static const char *saved_key(const song *packed) {
    const hash *key = packed && packed != &NO_SONG ? services.key_of(packed) : NULL;
    return key && services.find_latest_version(key) ? key->text : NULL;
}

static json_t *describe_position(const transport *music, frame_time now) {
    const transport_position *at = &music->at;
    const timeline_entry *last = transport_last(music);
    const song *packed = song_of_entry(last);
    if (music->awaited) return json_deep_copy(music->awaited);
    return json_pack(
        "{ss* ss ss sb sb sI sI sI sI so* s{si sI sI sI}}", "song", saved_key(packed), "title", packed->title,
        "arrangement", packed->arrangement_names[at->home < 0 ? last->arrangement : at->home], "diverted",
        at->home >= 0, "chosen", at->song_is_chosen, "epoch", (json_int_t)at->epoch, "earlier_epoch",
        (json_int_t)at->earlier_epoch, "earlier_shift", (json_int_t)at->earlier_shift, "frame",
        (json_int_t)(music->state == TRANSPORT_RECOVERING ? music->recovery.saved_at : now), "timeline",
        packed == &NO_SONG ? NULL : wire_timeline(&at->line), "playlist", "next", at->list.next, "next_frame",
        (json_int_t)at->list.next_frame, "round", (json_int_t)at->list.round, "seed", (json_int_t)at->list.seed);
}

/* Seats that are silent, and the seat of each player. So a restart opens no hole. */
static json_t *describe_stand_ins(const struct session *self) {
    json_t *silent = json_array(), *players = json_array();
    for (int i = 0; self->seated && i < self->seat_count; i++)
        if (self->seated[i]->is_silent) json_array_append_new(silent, json_integer(i + 1));
    for (int i = 0; i < SONG_MAX_LAYERS && self->players[i]; i++)
        json_array_append_new(players, json_integer(self->players[i]->seat));
    return json_pack("{si so so}", "pinned", self->pinned_count, "silent", silent, "players", players);
}

json_t *session_save(const struct session *self, frame_time now) {
    const transport *music = &self->music;
    const char *coming = *music->coming.late_key.text ? music->coming.late_key.text
                         : music->coming.is_asked     ? saved_key(music->coming.packed)
                                                      : NULL;
    json_t *seats = json_array();
    for (speaker *const *seated = self->seated; seated && seated < self->seated + self->seat_count; seated++)
        json_array_append_new(seats,
                              json_pack("[ssb]", (*seated)->identity.text, (*seated)->name, (*seated)->is_phone));
    json_t *saved = describe_position(music, now);
    json_object_update_new(saved, describe_stand_ins(self));
    if (json_object_size(self->removed)) json_object_set_new(saved, "removed", json_copy(self->removed));
    const song_place *paused = transport_paused_at(music);
    json_object_del(saved, "queue"); /* which an awaited position has as it was */
    json_object_set_new(saved, "queue", queue_save(music));
    if (paused)
        json_object_set_new(saved, "paused",
                            json_pack("{sI sI}", "frames", (json_int_t)song_place_frames(*paused), "repeats",
                                      (json_int_t)music->pause.repeats));
    if (paused && paused->order_step < 0) json_object_set_new(json_object_get(saved, "paused"), "is_held", json_true());
    json_object_update_new(
        saved, json_pack("{ss sb ss sf sb so ss? ss so? ss so}", "name", self->name, "permanent", self->permanent,
                         "state", STATE_NAMES[transport_runs(music) ? TRANSPORT_PLAYING : music->state], "volume",
                         self->volume, "muted", self->muted, "faders", json_deep_copy(self->faders), "coming", coming,
                         "mode", SEAT_MODE_NAMES[self->mode], "members", json_copy(self->members), "seats_are",
                         USE_NAMES[self->use], "seats", seats));
    return saved;
}

/* Entries of a song that has gone, as an old version has, are dropped with all before them. */
static void read_timeline(const json_t *saved, timeline *line) {
    if (!wire_read_timeline(json_object_get(saved, "timeline"), services.find_song, line, &(failure){0}))
        line->count = 0;
    int first = line->count;
    while (first && line->entries[first - 1].song) first--;
    memmove(line->entries, line->entries + first, (line->count -= first) * sizeof *line->entries);
}

static frame_time read_whole(const json_t *saved, const char *key) {
    return (frame_time)fmax(-LATEST_FRAME, fmin(fields_number_or_0(saved, key), LATEST_FRAME));
}

static void take_pause(transport *music, const json_t *paused) {
    const timeline_entry *last = transport_last(music);
    const bool in_order = last->song->order_count && !json_is_true(json_object_get(paused, "is_held"));
    const song_place top = {last->song, last->arrangement, in_order ? 0 : -1, 0,
                            last->seed, last->round,       last->age_frames};
    const frame_time frames = read_whole(paused, "frames");
    if (!paused || frames < 0 || frames >= song_place_length(top)) return;
    music->pause.place = song_place_seek(top, frames);
    music->pause.repeats = MAX(read_whole(paused, "repeats"), 0);
}

/* False, changing nothing, if the library has neither the song nor a new version of it. */
static bool take_position(transport *music, const json_t *saved, const hash *key) {
    timeline line;
    read_timeline(saved, &line);
    const song *packed = line.count ? song_of_entry(&line.entries[line.count - 1]) : services.find_latest_version(key);
    if (!packed) return false;
    const int arrangement = song_find_arrangement(packed, fields_text(saved, "arrangement"), &(failure){0});
    transport_position *at = &music->at;
    const json_t *list = json_object_get(saved, "playlist");
    const frame_time next_frame = read_whole(list, "next_frame");
    /* One that was chosen to play once must not repeat for want of the playlist's songs. */
    at->song_is_chosen = at->list.count && json_is_true(json_object_get(saved, "chosen")) &&
                         (!next_frame || playlist_next_song(&at->list));
    if (at->list.count && playlist_next_song(&at->list))
        at->list.next = (int)fmax(0, fmin(fields_number_or_0(list, "next"), PLAYLIST_MAX_ITEMS)) % at->list.count;
    at->list.round = (uint32_t)read_whole(list, "round");
    if (read_whole(list, "seed") && !music->fixed_seed) at->list.seed = (uint32_t)read_whole(list, "seed");
    line.seed = at->list.seed;
    if (!line.count) {
        at->list.next_frame = playlist_next_song(&at->list) ? next_frame : 0;
        transport_reset(music, packed, arrangement);
        return true;
    }
    at->line = line;
    at->home = json_is_true(json_object_get(saved, "diverted")) ? arrangement : -1;
    if (playlist_next_song(&at->list) && next_frame && next_frame > transport_last(music)->start_frame)
        at->list.next_frame = next_frame;
    take_pause(music, json_object_get(saved, "paused"));
    if (music->state != TRANSPORT_RECOVERING || (!at->list.next_frame && !transport_last(music)->playing))
        transport_start_afresh(music);
    return true;
}

/* Takes the position that it awaits, or gives it up for the playlist or because the song will not come. */
static void settle_awaited(transport *music) {
    hash key = {""};
    const bool has_key = hash_parse(fields_text(music->awaited, "song"), &key);
    if (!take_position(music, music->awaited, &key)) {
        if (has_key && !playlist_next_song(&music->at.list) && services.may_come(&key)) return;
        transport_reset(music, services.find_first_song(), -1);
    }
    json_decref(music->awaited);
    music->awaited = NULL;
}

void session_look_for_song(struct session *self, frame_time now) {
    transport *music = &self->music;
    const song *asked = services.find_latest_version(&music->coming.late_key);
    if (asked) song_supply_fetch_and_play(self, asked, now);
    if (transport_last(music)->song != &NO_SONG.shape) return;
    if (music->awaited)
        settle_awaited(music);
    else
        transport_reset(music, services.find_first_song(), -1);
    if (transport_last(music)->song != &NO_SONG.shape) session_report(self, SESSION_CHANGED, NULL, now);
}

static bool restore_seats(struct session *self, const json_t *seats, frame_time now, failure *why) {
    for (size_t i = 0; i < json_array_size(seats); i++) {
        const char *key, *name;
        int is_phone;
        hash identity;
        if (json_unpack(json_array_get(seats, i), "[ssb]", &key, &name, &is_phone) != 0 ||
            !hash_parse(key, &identity) || !wire_check_speaker_name(name, why) ||
            guests_find_or_make(&identity)->session)
            return FAIL(why, "seat %zu of %s is malformed or repeated", i + 1, self->name);
        speaker *seated = guests_find(&identity);
        if (!seated->renamed) text_copy_name(seated->name, sizeof seated->name, name);
        seated->is_phone = is_phone;
        seated->has_been_ready = seated->is_held = true;
        guests_enter(seated, self->name);
        seats_add(self, seated, now);
    }
    return true;
}

static speaker *find_seated(const struct session *self, const json_t *seat) {
    const json_int_t number = json_integer_value(seat);
    return number >= 1 && number <= self->seat_count ? self->seated[number - 1] : NULL;
}

static void restore_stand_ins(struct session *self, const json_t *saved, frame_time now) {
    const json_t *silent = json_object_get(saved, "silent"), *players = json_object_get(saved, "players");
    for (int i = 0; silent && i < self->seat_count; i++) silence_mark(self->seated[i], false, now);
    for (size_t i = 0; i < json_array_size(silent); i++)
        if (find_seated(self, json_array_get(silent, i)))
            silence_mark(find_seated(self, json_array_get(silent, i)), true, now);
    for (int i = self->seat_count - 1; i >= 0 && self->pinned_count < fields_number_or_0(saved, "pinned"); i--)
        roster_set_pinned(self->seated[i], true, now);
    stand_ins_release(self, NULL);
    for (int i = 0; i < SONG_MAX_LAYERS && i < self->seat_count; i++) {
        speaker *player = find_seated(self, json_array_get(players, i));
        if (player && (self->mode == SEATS_SPREAD || !stand_ins_seats_of(player))) self->players[i] = player;
    }
    seats_deal(self, 1, self->seat_count, now);
}

static bool is_of_first_song(const json_t *position) {
    timeline line;
    read_timeline(position, &line);
    return line.count && song_of_entry(&line.entries[line.count - 1]) == services.find_first_song();
}

struct session *session_restore(json_t *saved, restore_as how, frame_time now, failure *why) {
    const char *name = fields_text(saved, "name");
    struct session *self = how.is_room ? session_make_room(name, now, why) : session_make(name, true, now, why);
    if (!self) return NULL;
    transport *music = &self->music;
    json_t *faders = json_object_get(saved, "faders");
    int state = 0, mode = 0, use = 0;
    if (!fields_flag(saved, "permanent", &self->permanent, why) || !mix_change_master(self, saved, now, why) ||
        !fields_choice(saved, "state", STATE_NAMES, &state, why) ||
        !fields_choice(saved, "mode", SEAT_MODE_NAMES, &mode, why) ||
        !fields_choice(saved, "seats_are", USE_NAMES, &use, why))
        return NULL;
    if (!queue_restore(self, json_object_get(saved, "queue"), why)) return NULL;
    if (json_object_get(saved, "mode")) self->mode = (seat_mode)mode;
    if (json_is_object(json_object_get(saved, "members"))) self->members = json_copy(json_object_get(saved, "members"));
    json_object_update(self->removed, json_object_get(saved, "removed"));
    for (void *pair = json_object_iter(faders); pair; pair = json_object_iter_next(faders, pair))
        if (json_is_object(json_object_iter_value(pair)))
            json_object_set_new(self->faders, json_object_iter_key(pair), json_deep_copy(json_object_iter_value(pair)));
    music->state = TRANSPORT_RECOVERING; /* so that seating waits for no bar */
    if (!restore_seats(self, json_object_get(saved, "seats"), now, why)) return NULL;
    restore_stand_ins(self, saved, now);
    self->use = self->seat_count ? (seats_use)use : SEATS_IN_USE;
    self->parked_at = now;
    self->hold_until = INT64_MAX; /* the network may come up long after the server */

    transport_reset(music, NULL, -1);
    music->state = (transport_state)state;
    music->at.epoch = (uint32_t)read_whole(saved, "epoch");
    music->at.earlier_epoch = (uint32_t)read_whole(saved, "earlier_epoch");
    music->at.earlier_shift = read_whole(saved, "earlier_shift");
    position_recovery_begin(self, read_whole(saved, "frame"), now);
    const bool starts_anew = how.starts_anew && !is_of_first_song(saved);
    music->awaited = starts_anew ? json_object() : json_deep_copy(saved);
    music->at.song_is_chosen = starts_anew && music->at.list.count && !playlist_next_song(&music->at.list);
    settle_awaited(music);
    if (!starts_anew) hash_parse(fields_text(saved, "coming"), &music->coming.late_key);
    session_look_for_song(self, now);
    transport_settle(self, now);
    return self;
}
