#include "server/session/mix.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "server/session/transport_private.h"

typedef struct {
    double level; /* 0 to 100 */
    bool muted, solo;
} fader;

double mix_volume(const struct session *self) { return self->volume; }

bool mix_is_muted(const struct session *self) { return self->muted; }

bool mix_check_master(const json_t *changes, failure *why) {
    return fields_number(changes, "volume", 0, FULL_VOLUME, &(double){0}, why) &&
           fields_flag(changes, "muted", &(bool){false}, why);
}

bool mix_change_master(struct session *self, const json_t *changes, frame_time now, failure *why) {
    if (!mix_check_master(changes, why)) return false;
    fields_number(changes, "volume", 0, FULL_VOLUME, &self->volume, why);
    fields_flag(changes, "muted", &self->muted, why);
    self->volume = fmin(self->volume, self->ceiling);
    session_report(self, SESSION_CHANGED, NULL, now);
    return true;
}

static const char *key_of(const song *packed) { return packed == &NO_SONG ? "" : services.key_of(packed)->text; }

static bool read_fader(const json_t *object, fader *read, failure *why) {
    return fields_number(object, "level", 0, FULL_VOLUME, &read->level, why) &&
           fields_flag(object, "muted", &read->muted, why) && fields_flag(object, "solo", &read->solo, why);
}

static fader find_fader(const json_t *of_song, const char *layer_name) {
    fader found = {.level = FULL_VOLUME};
    failure unused; /* a stored value that is wrong is left at rest */
    if (json_object_get(of_song, layer_name)) read_fader(json_object_get(of_song, layer_name), &found, &unused);
    return found;
}

static bool is_at_rest(fader one) { return one.level == FULL_VOLUME && !one.muted && !one.solo; }

static json_t *describe_fader(fader one) {
    return json_pack("{sf sb sb}", "level", one.level, "muted", one.muted, "solo", one.solo);
}

/* `changes` has been checked. False if the song has no such layer. */
static bool change_fader(struct session *self, const song *packed, const char *layer_name, const json_t *changes) {
    const int layer = song_find_layer(packed, layer_name);
    if (layer < 0) return false;
    const char *key = key_of(packed), *name = packed->layer_names[layer];
    if (!json_object_get(self->faders, key)) json_object_set_new(self->faders, key, json_object());
    json_t *of_song = json_object_get(self->faders, key);
    fader changed = find_fader(of_song, name);
    read_fader(changes, &changed, &(failure){0});
    json_object_set_new(of_song, name, describe_fader(changed));
    if (is_at_rest(changed)) json_object_del(of_song, name);
    if (!json_object_size(of_song)) json_object_del(self->faders, key);
    return true;
}

bool mix_change_layer(struct session *self, const json_t *changes, frame_time now, failure *why) {
    char number[32];
    const json_t *layer = json_object_get(changes, "layer");
    snprintf(number, sizeof number, "%g", json_number_value(layer));
    const char *name = json_is_number(layer) ? number : fields_text(changes, "layer");
    const song *heard = transport_song(self, now), *chosen = transport_chosen_song(self, now);
    if (!read_fader(changes, &(fader){0}, why)) return false;
    const bool in_chosen = chosen != heard && change_fader(self, chosen, name, changes);
    if (!change_fader(self, heard, name, changes) && !in_chosen)
        return FAIL_AS(why, "unknown_layer", "%s has no layer called \"%s\"",
                       *heard->title ? heard->title : "the session", name);
    session_report(self, SESSION_CHANGED, NULL, now);
    return true;
}

json_t *mix_describe_layers(const struct session *self, const song *packed) {
    const json_t *of_song = json_object_get(self->faders, key_of(packed));
    json_t *list = json_array();
    for (int i = 0; i < packed->shape.layer_count; i++) {
        json_t *row = json_pack("{ss}", "layer", packed->layer_names[i]);
        json_object_update_new(row, describe_fader(find_fader(of_song, packed->layer_names[i])));
        json_array_append_new(list, row);
    }
    return list;
}

/* The first entry that is heard from now on. It may be one that is fading out. */
static const timeline_entry *sounding_entry(const struct session *self, frame_time now) {
    const timeline *line = transport_timeline(self);
    for (int i = line ? timeline_index_at(line, now) : -1; line && i < line->count; i++)
        if (i >= 0 && line->entries[i].playing) return &line->entries[i];
    return transport_last(&self->music);
}

json_t *mix_heard_levels(const struct session *self, frame_time now) {
    if (!json_object_size(self->faders)) return NULL;
    const song *packed = song_of_entry(sounding_entry(self, now));
    const json_t *of_song = json_object_get(self->faders, key_of(packed));
    fader faders[SONG_MAX_LAYERS];
    bool any_solo = false;
    for (int i = 0; i < packed->shape.layer_count; i++)
        any_solo |= (faders[i] = find_fader(of_song, packed->layer_names[i])).solo;
    json_t *levels = of_song ? json_array() : NULL;
    for (const fader *one = faders; levels && one < faders + packed->shape.layer_count; one++)
        json_array_append_new(levels, json_real(one->muted || (any_solo && !one->solo) ? 0 : one->level));
    return levels;
}

void mix_tick(struct session *self, frame_time now) {
    if (!json_object_size(self->faders) || self->music.awaited || !transport_timeline(self)) return;
    const timeline_entry *sounding = sounding_entry(self, now);
    const size_t count = json_object_size(self->faders);
    const char *key;
    json_t *of_song;
    void *next;
    json_object_foreach_safe(self->faders, next, key, of_song) {
        const timeline_entry *entry = sounding, *last = transport_last(&self->music);
        while (entry <= last && strcmp(key_of(song_of_entry(entry)), key) != 0) entry++;
        if (entry > last) json_object_del(self->faders, key);
    }
    const bool was_reset = json_object_size(self->faders) != count;
    if (!was_reset && self->faded_song_id == sounding->song->id) return;
    self->faded_song_id = sounding->song->id;
    session_report(self, was_reset ? SESSION_CHANGED : SESSION_ADVANCED, NULL, now);
}
