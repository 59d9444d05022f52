#include "server/exhibit/repertoire.h"

#include <strings.h>

#include "net/wire_overlays.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/triggered.h"
#include "server/library/built_in_cues.h"
#include "server/library/library.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"

repertoire repertoire_of(const struct session *session, frame_time now) {
    repertoire self = {0};
    const config_session *setup = exhibit_of(session)->setup;
    const triggered *over = triggered_find(session, now);
    self.line = transport_forecast(session, &self.rest);
    if (self.line.count) song_set_add(&self.songs, transport_song(session, now));
    for (int i = 0; i < self.line.count; i++) song_set_add(&self.songs, song_of_entry(&self.line.entries[i]));
    song_set_add(&self.songs, song_supply_coming(session));
    for (int i = 0; i < self.rest.count; i++) song_set_add(&self.songs, song_of_shape(self.rest.items[i].song));
    for (int i = 0; over && i < over->scene_count; i++)
        song_set_add(&self.songs, song_of_entry(&over->scenes[i].called.entry));
    for (int i = 0; setup && i < setup->scene_count; i++)
        if (setup->scenes[i].song) song_set_add(&self.songs, library_find_latest(setup->scenes[i].song, &(failure){0}));
    return self;
}

static bool has_text(const json_t *list, const char *text) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcasecmp(json_string_value(json_array_get(list, i)), text) == 0) return true;
    return false;
}

static void add_once(json_t *list, const char *text) {
    if (*text && !has_text(list, text)) json_array_append_new(list, json_string(text));
}

json_t *repertoire_cue_names(const repertoire *self) {
    json_t *names = json_array();
    for (const song *const *packed = self->songs.songs; packed < self->songs.songs + self->songs.count; packed++)
        for (int i = 0; i < (*packed)->cue_count; i++) add_once(names, (*packed)->cue_names[i]);
    return names;
}

const song *repertoire_find_cue(const repertoire *self, const char *name, int *index, failure *why) {
    for (const song *const *packed = self->songs.songs; packed < self->songs.songs + self->songs.count; packed++) {
        *index = fields_find_name((*packed)->cue_names, (*packed)->cue_count, name);
        const imported_song *bank = *index < 0 ? NULL : library_find_cues(&(*packed)->cue_bank);
        if (bank) return bank->packed;
    }
    const song *built_in = built_in_cues();
    if ((*index = fields_find_name(built_in->arrangement_names, built_in->shape.arrangement_count, name)) >= 0)
        return built_in;
    json_t *names = repertoire_cue_names(self);
    for (int i = 0; i < built_in->shape.arrangement_count; i++) add_once(names, built_in->arrangement_names[i]);
    failure_set(why, "no cue is called \"%.64s\"; there are", name);
    for (size_t i = 0; i < json_array_size(names); i++)
        failure_set(why, "%s%s %s", why->text, i ? "," : "", json_string_value(json_array_get(names, i)));
    json_decref(names);
    return NULL;
}

static bool is_in_timeline(const timeline *line, const song *packed) {
    for (int i = 0; i < line->count; i++)
        if (line->entries[i].song == &packed->shape) return true;
    return false;
}

/* Takes over the list, and leaves an empty one out. Returns its size. */
static size_t set_list(json_t *object, const char *key, json_t *list, size_t most) {
    while (json_array_size(list) > most) json_array_remove(list, most);
    const size_t size = json_array_size(list);
    if (size) json_object_set(object, key, list);
    json_decref(list);
    return size;
}

void repertoire_describe(const repertoire *self, const struct session *session, json_t *shared, frame_time now) {
    const exhibit *show = exhibit_of(session);
    const triggered *over = triggered_find(session, now);
    json_t *banks = json_array(), *standby = json_array();
    for (const song *const *packed = self->songs.songs; packed < self->songs.songs + self->songs.count; packed++) {
        add_once(banks, (*packed)->cue_bank.text);
        if (!is_in_timeline(&self->line, *packed) && *packed != song_supply_coming(session))
            add_once(standby, (*packed)->id.text);
    }
    if (repertoire_has_built_in_cues(show)) add_once(banks, built_in_cues()->id.text);
    for (int i = 0; over && i < over->cue_count; i++) add_once(banks, over->cues[i].bank_id.text);
    set_list(shared, "standby", standby, SCORE_MAX_STANDBY - set_list(shared, "cue_banks", banks, SCORE_MAX_STANDBY));
    json_object_set_new(shared, "playlist", wire_playlist(&self->rest));
}

bool repertoire_has_built_in_cues(const exhibit *show) {
    return show->uses_built_in_cues || (show->setup && config_file_current()->osc.port);
}

void repertoire_follow_library(struct session *session, frame_time now) {
    const repertoire self = repertoire_of(session, now);
    uint64_t digest = 0;
    for (const song *const *packed = self.songs.songs; packed < self.songs.songs + self.songs.count; packed++)
        digest += (*packed)->shape.cue_bank_id + (is_in_timeline(&self.line, *packed) ? 0 : (*packed)->shape.id);
    if (digest != exhibit_of(session)->standby_digest) session_report(session, SESSION_ADVANCED, NULL, now);
    exhibit_of(session)->standby_digest = digest;
}
