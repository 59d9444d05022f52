#include "server/exhibit/moves.h"

#include <strings.h>
#include <sys/param.h>

#include "core/dice.h"
#include "os/text.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/session/transport.h"

/* A show controller sends 50 positions a second for each sound, and each state costs a speaker a cross-fade. */
static const frame_time BETWEEN_STATES = SECONDS(0.05);
/* Longer than that, so that a sound is still under way when it gets its next target. */
enum { GLIDE_FRAMES = SONG_RATE / 10 };

static const config_sound *find_in_config(const struct session *session, const char *name) {
    const config_session *setup = exhibit_of(session)->setup;
    for (int i = 0; setup && i < setup->sound_count; i++)
        if (strcasecmp(setup->sounds[i].name, name) == 0) return &setup->sounds[i];
    return NULL;
}

static moved_sound *find_moved(triggered *self, const char *name) {
    for (int i = 0; self && i < self->moved_count; i++)
        if (strcasecmp(self->moved[i].name, name) == 0) return &self->moved[i];
    return NULL;
}

config_place moves_find_place(const struct session *session, const char *name, frame_time now) {
    const moved_sound *moved = find_moved(triggered_find(session, now), name);
    const config_sound *sound = find_in_config(session, name);
    const config_session *setup = exhibit_of(session)->setup;
    if (moved) return (config_place){.count = 1, .points = {moved->target}, .style = moved->path.style};
    return sound ? sound->place : (config_place){.style = setup ? setup->style : PANNING_USUAL};
}

static layer_set layer_named(const song *packed, const char *name) {
    const int layer = song_find_layer(packed, name);
    return layer < 0 ? 0 : (layer_set)1 << layer;
}

layer_set moves_placed_layers(const struct session *session, const song *packed) {
    const exhibit *show = exhibit_of(session);
    layer_set layers = 0;
    for (int i = 0; show->setup && i < show->setup->sound_count; i++)
        if (show->setup->sounds[i].place.count) layers |= layer_named(packed, show->setup->sounds[i].name);
    for (int i = 0; show->triggered && i < show->triggered->moved_count; i++)
        layers |= layer_named(packed, show->triggered->moved[i].name);
    return layers;
}

layer_set moves_heard_layers(const speaker *self, const song *packed) {
    const bool is_on_floor = config_has_position(listed_entry(self));
    return listed_layers(self, packed) | (is_on_floor ? moves_placed_layers(self->session, packed) : 0);
}

static bool has_floor(const struct session *session) {
    for (int i = 0; i < listed_count(session); i++)
        if (config_has_position(&exhibit_of(session)->setup->speakers[i])) return true;
    return false;
}

bool moves_floor_plays(const struct session *session, const song *packed) {
    return has_floor(session) && (packed->cue_count || moves_placed_layers(session, packed));
}

/* The earliest frame that an output may still be about to play. */
static frame_time find_oldest_frame(const struct session *session, frame_time now) {
    double longest_ms = 0;
    for (int i = 0; i < listed_count(session); i++) {
        const config_speaker *entry = &exhibit_of(session)->setup->speakers[i];
        const speaker *holder = exhibit_of(session)->places[i].holder;
        for (int k = 0; holder && k < entry->output_count; k++)
            longest_ms = MAX(longest_ms, entry->outputs[k].delay_ms + holder->settings.trim_ms);
    }
    return now - SECONDS(longest_ms / 1000);
}

static bool follows_moves(const triggered_cue *one, const moved_sound *moved) {
    return one->sound.path.count && !*one->aim.text && strcasecmp(one->name, moved->name) == 0;
}

static void tell(struct session *session, triggered *self, frame_time now) {
    const frame_time frame = triggered_soonest_frame(session, false, now), oldest = find_oldest_frame(session, now);
    const timeline_entry *heard = transport_heard_entry(session, now);
    for (moved_sound *moved = self->moved; moved < self->moved + self->moved_count; moved++) {
        if (!moved->is_pending) continue;
        moved->is_pending = false;
        sound_path_steer(&moved->path, oldest, frame, heard ? timeline_age_at(heard, frame) : 0, moved->target,
                         GLIDE_FRAMES);
        for (triggered_cue *one = self->cues; one < self->cues + self->cue_count; one++) {
            if (!follows_moves(one, moved)) continue;
            one->sound.path.style = moved->path.style;
            sound_path_steer(&one->sound.path, oldest, frame, 0, moved->target, GLIDE_FRAMES);
        }
    }
    self->moves_told_at = now;
    triggered_report(session, false, true, now);
}

static bool check_move(const struct session *session, const char *name, failure *why) {
    return (has_floor(session) ||
            FAIL_AS(why, "no_positions", "no speaker of %s has a position on the floor plan", session_name(session))) &&
           config_check_sound(name, &LIBRARY_SONGS, why);
}

static moved_sound *add_moved(struct session *session, triggered *self, const char *name, failure *why) {
    const config_sound *sound = find_in_config(session, name);
    if (!check_move(session, name, why)) return NULL;
    if (self->moved_count == FLOOR_MAX_PATHS) {
        failure_set_as(why, "too_many_effects", "%d sounds have been moved already, which is the limit",
                       FLOOR_MAX_PATHS);
        return NULL;
    }
    moved_sound *moved = &self->moved[self->moved_count++];
    *moved = (moved_sound){.was = sound ? json_deep_copy(sound->object) : NULL};
    text_copy_name(moved->name, sizeof moved->name, name);
    if (sound) moved->path = config_path(&sound->place, true);
    return moved;
}

bool moves_place(struct session *session, const char *name, const config_place *place, frame_time now, failure *why) {
    if (!place->count) return FAIL(why, "\"%.64s\" has no place yet; give it a position or a path", name);
    triggered *self = triggered_begin(session, now, why);
    moved_sound *moved = find_moved(self, name);
    if (!self || (!moved && !(moved = add_moved(session, self, name, why)))) return false;
    moved->target = place->points[place->count - 1];
    moved->path.style = place->style;
    moved->is_pending = place->count == 1;
    if (place->count > 1) {
        moved->path = config_path(place, false);
        moved->path.start_frame = triggered_soonest_frame(session, false, now);
        for (triggered_cue *one = self->cues; one < self->cues + self->cue_count; one++)
            if (follows_moves(one, moved)) one->sound.path = moved->path;
    }
    if (place->count > 1 || !moved->path.count || now >= self->moves_told_at + BETWEEN_STATES) tell(session, self, now);
    return true;
}

static void release(struct session *session, triggered *self, moved_sound *moved, frame_time now) {
    json_decref(moved->was);
    *moved = self->moved[--self->moved_count];
    triggered_report(session, false, false, now);
    session_report(session, SESSION_SET, NULL, now);
}

void moves_release(struct session *session, const char *name, frame_time now) {
    triggered *self = exhibit_of(session)->triggered;
    if (find_moved(self, name)) release(session, self, find_moved(self, name), now);
}

void moves_follow_config(struct session *session, frame_time now) {
    triggered *self = exhibit_of(session)->triggered;
    for (int i = self ? self->moved_count - 1 : -1; i >= 0; i--) {
        const config_sound *sound = find_in_config(session, self->moved[i].name);
        if (sound ? !config_equal(sound->object, self->moved[i].was) : self->moved[i].was != NULL)
            release(session, self, &self->moved[i], now);
    }
}

/* Sounds are panned over the outputs that are there, so one that comes or goes is news to the rest. */
static void follow_floor(struct session *session, frame_time now) {
    exhibit *show = exhibit_of(session);
    uint64_t digest = 0;
    for (int i = 0; i < listed_count(session); i++)
        if (show->places[i].holder && config_has_position(&show->setup->speakers[i]))
            digest += dice_mix(1, (uint32_t)i);
    if (digest != show->floor_digest) triggered_report(session, false, false, now);
    show->floor_digest = digest;
}

void moves_tick(struct session *session, frame_time now) {
    follow_floor(session, now);
    triggered *self = triggered_find(session, now);
    for (int i = 0; self && i < self->moved_count; i++)
        if (self->moved[i].is_pending) tell(session, self, now);
}

static const bool *find_held_places(const struct session *session, bool is_held[CONFIG_MAX_OUTPUTS]) {
    for (int i = 0; i < listed_count(session); i++) is_held[i] = exhibit_of(session)->places[i].holder;
    return is_held;
}

json_t *moves_describe_floor(const struct session *session, const song_set *songs, frame_time now) {
    const triggered *over = triggered_find(session, now);
    const int count = over ? over->moved_count : 0;
    bool is_held[CONFIG_MAX_OUTPUTS];
    named_path moved[FLOOR_MAX_PATHS];
    for (int i = 0; i < count; i++) moved[i] = (named_path){over->moved[i].name, &over->moved[i].path};
    return config_describe_floor(exhibit_of(session)->setup, find_held_places(session, is_held), moved, count, songs);
}

json_t *moves_describe_points(const speaker *self) {
    bool is_held[CONFIG_MAX_OUTPUTS];
    if (!self->listed) return NULL;
    return config_describe_points(exhibit_of(self->session)->setup, find_held_places(self->session, is_held),
                                  listed_entry(self));
}

static json_t *describe_place(const char *name, const config_place *place, const moved_sound *moved) {
    json_t *points = json_array();
    for (int i = 0; i < place->count; i++) json_array_append_new(points, wire_point(place->points[i]));
    return json_pack("{ss so so? sf so?}", "name", name, "path", points, "seconds",
                     place->seconds > 0 ? json_real(place->seconds) : NULL, "width_m", (double)place->style.width_m,
                     "moved_to", moved ? wire_point(moved->target) : NULL);
}

json_t *moves_describe(const struct session *session, frame_time now) {
    const config_session *setup = exhibit_of(session)->setup;
    triggered *self = triggered_find(session, now);
    json_t *sounds = json_array();
    for (int i = 0; setup && i < setup->sound_count; i++)
        json_array_append_new(sounds, describe_place(setup->sounds[i].name, &setup->sounds[i].place,
                                                     find_moved(self, setup->sounds[i].name)));
    for (int i = 0; self && i < self->moved_count; i++)
        if (!find_in_config(session, self->moved[i].name))
            json_array_append_new(sounds,
                                  describe_place(self->moved[i].name,
                                                 &(config_place){.style = self->moved[i].path.style}, &self->moved[i]));
    return sounds;
}
