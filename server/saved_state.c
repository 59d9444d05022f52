#include "server/saved_state.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "server/carry.h"
#include "server/exhibit/wall_time.h"
#include "server/library.h"
#include "server/race/race_settings.h"
#include "server/roster.h"
#include "server/server_clock.h"
#include "json/fields.h"

enum { STATE_VERSION = 1 };
static const double LATEST_FRAME = 1e15;

typedef struct {
    hash identity;
    char name[SPEAKER_MAX_NAME_BYTES + 1];
    bool renamed, set_by_host;
    speaker_settings settings;
} saved_speaker;

struct saved_snapshot {
    json_t *state; /* with no speakers or seats yet */
    int speaker_count, seat_counts[MAX_SESSIONS];
    saved_speaker *speakers;
    hash *seats; /* of one session after another */
};

static void copy_speaker(speaker *self, void *snapshot) {
    saved_snapshot *taken = snapshot;
    saved_speaker *copy = &taken->speakers[taken->speaker_count++];
    *copy = (saved_speaker){.identity = self->identity,
                            .renamed = self->renamed,
                            .set_by_host = self->set_by_host,
                            .settings = self->settings};
    memcpy(copy->name, self->name, sizeof copy->name);
}

/* The config's is not saved, or it would outlast the config. */
static bool has_fixed_mode(const session *group) { return group->setup && group->setup->mode >= 0; }

static json_t *describe_session(const session *group) {
    const int64_t frame = session_is_current(group) ? server_clock_frame() : group->saved_frame;
    return json_pack("{ss sb sb ss sI sI so s[] sf sb so so* so* ss so s{si sI}}", "name", group->name, "permanent",
                     group->permanent, "stopped", group->stopped, "mode",
                     SEAT_MODE_NAMES[has_fixed_mode(group) ? SEATS_BUILD_UP : group->mode], "epoch",
                     (json_int_t)group->plan_epoch, "frame", (json_int_t)frame, "timeline", wire_timeline(&group->plan),
                     "seats", "volume", group->faders.volume, "muted", group->faders.muted, "mix",
                     mix_describe_layers(&group->faders, song_of_entry(session_last_entry(group))), "members",
                     json_copy(group->members), "race", race_save(group), "song",
                     library_key_of(song_of_entry(session_last_entry(group)))->text, "day", opening_save(group),
                     "playlist", "next", group->list.next, "next_frame", (json_int_t)group->list.next_frame);
}

saved_snapshot *saved_state_snapshot(void) {
    saved_snapshot *taken = memory_new(1, sizeof *taken);
    taken->speakers = memory_new(speaker_count() + 1, sizeof *taken->speakers);
    speaker_visit_all(copy_speaker, taken);
    hash *seat = taken->seats = memory_new(roster_seat_total() + 1, sizeof *taken->seats);
    json_t *sessions = json_array();
    for (int i = 0; i < session_count(); i++) {
        const session *group = session_at(i);
        json_array_append_new(sessions, describe_session(group));
        taken->seat_counts[i] = group->seat_count;
        for (int j = 0; j < group->seat_count; j++) *seat++ = group->seated[j]->identity;
    }
    taken->state = json_pack("{si so* ss s{} so}", "version", STATE_VERSION, "time", wall_time_save(), "first_song",
                             library_key_of(library_at(0)->packed)->text, "speakers", "sessions", sessions);
    return taken;
}

json_t *saved_state_finish(saved_snapshot *taken) {
    json_t *state = taken->state, *sessions = json_object_get(state, "sessions");
    for (const saved_speaker *one = taken->speakers; one < taken->speakers + taken->speaker_count; one++)
        json_object_set_new(json_object_get(state, "speakers"), one->identity.text,
                            wire_add_settings(json_pack("{ss sb sb}", "name", one->name, "renamed", one->renamed,
                                                        "set_by_host", one->set_by_host),
                                              &one->settings));
    const hash *seat = taken->seats;
    for (size_t i = 0; i < json_array_size(sessions); i++)
        for (int j = 0; j < taken->seat_counts[i]; j++)
            json_array_append_new(json_object_get(json_array_get(sessions, i), "seats"), json_string(seat++->text));
    free(taken->speakers);
    free(taken->seats);
    free(taken);
    return state;
}

static bool restore_speaker(const char *key, const json_t *saved, failure *why) {
    hash identity;
    if (!hash_parse(key, &identity)) return FAIL(why, "\"%.64s\" is not a speaker's identity", key);
    if (!wire_check_speaker_name(fields_text(saved, "name"), why)) return false;
    speaker *self = speaker_find_or_make(&identity);
    return speaker_change(self, saved, why) && fields_flag(saved, "renamed", &self->renamed, why) &&
           fields_flag(saved, "set_by_host", &self->set_by_host, why);
}

static bool restore_seats(session *group, const json_t *seats, failure *why) {
    for (size_t i = 0; i < json_array_size(seats); i++) {
        hash identity;
        speaker *self =
            hash_parse(json_string_value(json_array_get(seats, i)), &identity) ? speaker_find(&identity) : NULL;
        if (!self || self->session)
            return FAIL(why, "seat %zu of %s has an unknown or repeated speaker", i + 1, group->name);
        self->has_been_ready = true;
        roster_seat(group, self);
    }
    roster_set_mode(group, group->mode);
    return true;
}

static bool has_every_song(const timeline *plan) {
    for (int i = 0; i < plan->count; i++)
        if (!plan->entries[i].song) return false;
    return plan->count > 0;
}

/* The song has been edited, or exported again, since the timeline was made. */
static void choose_new_version(session *group, const char *key_text) {
    hash key;
    const library_entry *entry = hash_parse(key_text, &key) ? library_find_key(&key) : NULL;
    if (entry) request_song(&group->plan, &entry->imported.packed->shape, 0);
}

static bool restore_playlist(session *group, const json_t *saved, failure *why) {
    const double last_frame = (double)session_last_entry(group)->start_frame, longest_frames = 1e13;
    int next = 0;
    double next_frame = 0;
    if (!fields_int(saved, "next", 0, PLAYLIST_MAX_ITEMS, &next, why) ||
        !fields_number(saved, "next_frame", 0, fmax(0, last_frame) + longest_frames, &next_frame, why))
        return false;
    if (!playlist_next_song(&group->list) || next_frame <= last_frame) return true;
    group->list.next = next % group->list.count;
    group->list.next_frame = (int64_t)next_frame;
    group->list.known_frame = session_last_entry(group)->start_frame;
    return true;
}

static bool restore_session(const json_t *saved, bool same_first_song, failure *why) {
    const char *name = fields_text(saved, "name");
    if (session_find(name)) return FAIL(why, "the session %s is there twice", name);
    session *group = session_make(name, true, why);
    timeline plan;
    int mode = 0, epoch = 0;
    double frame = -LATEST_FRAME;
    if (!group || !fields_flag(saved, "permanent", &group->permanent, why) ||
        !fields_flag(saved, "stopped", &group->stopped, why) ||
        !fields_choice(saved, "mode", SEAT_MODE_NAMES, &mode, why) || !mix_read_master(saved, &group->faders, why) ||
        !opening_restore(group, json_object_get(saved, "day"), why) ||
        !fields_int(saved, "epoch", 0, INT_MAX, &epoch, why) ||
        !fields_number(saved, "frame", -LATEST_FRAME, LATEST_FRAME, &frame, why) ||
        !wire_read_timeline(json_object_get(saved, "timeline"), library_find_song, &plan, why))
        return false;
    if (!has_fixed_mode(group)) group->mode = (seat_mode)mode;
    group->saved_frame = (int64_t)frame;
    if (json_is_object(json_object_get(saved, "members")))
        group->members = json_incref(json_object_get(saved, "members"));
    group->plan_epoch = 0; /* so that seating neither starts the music nor waits for a bar */
    if (!restore_seats(group, json_object_get(saved, "seats"), why)) return false;
    /* Starting the server with another song is a wish to hear that one. */
    if (same_first_song && has_every_song(&plan)) {
        group->plan = plan;
        if (!restore_playlist(group, json_object_get(saved, "playlist"), why)) return false;
        mix_follow_song(&group->faders, session_last_entry(group)->song);
        for (int layer = 0; layer < SONG_MAX_LAYERS; layer++)
            if (!mix_read_layer(json_array_get(json_object_get(saved, "mix"), layer), &group->faders.layers[layer],
                                why))
                return false;
    } else if (same_first_song) {
        choose_new_version(group, fields_text(saved, "song"));
    }
    carry_await(group, (uint32_t)epoch);
    return race_restore(group, json_object_get(saved, "race"), why);
}

bool saved_state_restore(const json_t *state, failure *why) {
    int version = 0;
    if (!fields_int(state, "version", 1, INT_MAX, &version, why)) return false;
    if (version != STATE_VERSION)
        return FAIL(why, "its format version is %d, and this Tutti reads version %d", version, STATE_VERSION);

    json_t *speakers = json_object_get(state, "speakers"), *sessions = json_object_get(state, "sessions");
    if (!json_is_object(speakers) || !json_is_array(sessions))
        return FAIL(why, "\"speakers\" or \"sessions\" is missing");
    for (void *pair = json_object_iter(speakers); pair; pair = json_object_iter_next(speakers, pair))
        if (!restore_speaker(json_object_iter_key(pair), json_object_iter_value(pair), why)) return false;
    wall_time_restore(json_object_get(state, "time"));
    const bool same_first_song =
        strcmp(fields_text(state, "first_song"), library_key_of(library_at(0)->packed)->text) == 0;
    for (size_t i = 0; i < json_array_size(sessions); i++)
        if (!restore_session(json_array_get(sessions, i), same_first_song, why)) return false;
    return true;
}
