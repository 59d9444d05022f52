/* The floor plan: the speakers that the config lists for a session. Each change is an edit of the config. */
#include <string.h>
#include <strings.h>

#include "os/text.h"
#include "server/api/floor_plan_status.h"
#include "server/api/handlers.h"
#include "server/api/status.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_settings.h"
#include "server/exhibit/listed_speakers.h"
#include "server/session/roster.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"

static const char *const SOUND_KEYS[] = {CONFIG_SOUND_KEYS}, *const SETTING_KEYS[] = {"volume", "trim_ms", NULL};

json_t *api_get_floor_plan(api_call *call) { return floor_plan_status(call->session, call->now); }

static json_t *finish_edit(api_call *call, json_t *draft, bool ok) {
    return api_finish_edit(call, draft, ok, api_get_floor_plan);
}

static speaker *find_spare(api_call *call) {
    speaker *found = api_find_speaker(call->session, fields_text(call->body, "speaker"), &call->why);
    if (found && found->listed) failure_set(&call->why, "%s has a place already", found->name);
    return found && !found->listed ? found : NULL;
}

/* Boards often share a host name, and listed speakers may not. */
static json_t *free_name(const speaker *spare) {
    for (int i = 0; i < listed_count(spare->session); i++) {
        if (strcasecmp(exhibit_of(spare->session)->setup->speakers[i].name, spare->name) != 0) continue;
        json_t *longer = json_sprintf("%s-%.4s", spare->name, spare->identity.text);
        if (json_string_length(longer) <= SPEAKER_MAX_NAME_BYTES) return longer;
        json_decref(longer);
        return listed_id_of(spare);
    }
    return json_string(spare->name);
}

json_t *api_list_speaker(api_call *call) {
    json_t *draft = config_file_draft(&call->why);
    if (!draft) return NULL;
    const speaker *spare = find_spare(call);
    if (spare) {
        json_t *object = listed_draft_session(draft, call->session);
        if (!json_object_get(object, "speakers")) json_object_set_new(object, "speakers", json_array());
        json_array_append_new(json_object_get(object, "speakers"),
                              json_pack("{so so sO*}", "name", free_name(spare), "id", listed_id_of(spare), "position",
                                        json_object_get(call->body, "position")));
    }
    return finish_edit(call, draft, spare);
}

/* The speaker that the path names, in a draft of the config. */
typedef struct {
    json_t *draft, *object; /* `object` is NULL on failure */
    int index;
    const config_speaker *entry;
} listed_edit;

static listed_edit begin_edit(api_call *call) {
    listed_edit edit = {.draft = config_file_draft(&call->why)};
    if (!edit.draft) return edit;
    const char *named = call->path.names[1];
    int number = 0;
    if (strlen(named) != HASH_DIGITS) text_to_int(named, 1, listed_count(call->session), &number);
    for (; edit.index < listed_count(call->session); edit.index++) {
        edit.entry = &exhibit_of(call->session)->setup->speakers[edit.index];
        const hash key = floor_plan_key(edit.entry);
        if (number != edit.index + 1 && strcmp(key.text, named) != 0) continue;
        edit.object = listed_draft_speaker(edit.draft, call->session, edit.index + 1);
        return edit;
    }
    failure_set_as(&call->why, "not_found", "the plan of %s has no such speaker; it may have been renamed or unlisted",
                   session_name(call->session));
    return edit;
}

/* The index of the output that has the path's channel as its first, or -1 on failure. */
static int find_output(api_call *call, listed_edit edit) {
    int channel = 0;
    if (!edit.object) return -1;
    text_to_int(call->path.names[2], 1, ROUTING_MAX_OUTPUTS, &channel);
    for (int i = 0; i < edit.entry->output_count; i++)
        if (edit.entry->outputs[i].route.left_channel + 1 == channel) return i;
    failure_set_as(&call->why, "not_found", "%s has no output on channel %s", edit.entry->name, call->path.names[2]);
    return -1;
}

/* A speaker with no "outputs" has its one output's keys itself. */
static json_t *output_at(json_t *object, size_t index) {
    json_t *outputs = json_object_get(object, "outputs");
    return outputs ? json_array_get(outputs, index) : index ? NULL : object;
}

/* Returns its "outputs", after moving such an output there. */
static json_t *spell_out_outputs(json_t *object) {
    if (json_object_get(object, "outputs")) return json_object_get(object, "outputs");
    json_t *pair = json_pack("{s[ii]}", "channel", 1, 2);
    for (const char *const *key = SOUND_KEYS; *key; key++) {
        if (json_object_get(object, *key)) json_object_set(pair, *key, json_object_get(object, *key));
        json_object_del(object, *key);
    }
    json_object_set_new(object, "outputs", json_pack("[o]", pair));
    return json_object_get(object, "outputs");
}

/* A session with no "mode" is pinned if any speaker has layers, so the first to come or the last to go would change
 * what all the other speakers do. */
static void keep_mode(json_t *draft, const struct session *session) {
    json_t *object = listed_draft_session(draft, session), *speakers = json_object_get(object, "speakers"), *output;
    bool has_layers = false;
    for (size_t i = 0; i < json_array_size(speakers); i++)
        for (size_t k = 0; (output = output_at(json_array_get(speakers, i), k)); k++) {
            const json_t *layers = json_object_get(output, "layers");
            has_layers |= layers && (!json_is_array(layers) || json_array_size(layers));
        }
    if (!json_object_get(object, "mode") && has_layers != (exhibit_of(session)->setup->mode == SEATS_PINNED))
        json_object_set_new(object, "mode", json_string(SEAT_MODE_NAMES[roster_mode(session)]));
}

/* One that is found by its name would be lost with it. */
static void rename_entry(json_t *object, const config_speaker *entry, const speaker *holder, json_t *name) {
    if (holder)
        json_object_set_new(object, "id", listed_id_of(holder));
    else if (!entry->id)
        json_object_set_new(object, "board", json_string(entry->board));
    json_object_set(object, "name", name);
    if (json_equal(json_object_get(object, "board"), name)) json_object_del(object, "board");
}

/* The index in an output's list of a layer, as the plan names it or as the config does; or -1. */
static int find_layer(const struct session *session, const json_t *layers, const json_t *layer) {
    json_t *written = config_layer_list(layers), *named = floor_plan_layer_names(session, layers);
    int index = (int)json_array_size(written) - 1;
    while (index >= 0 && !json_equal(json_array_get(named, index), layer) &&
           !json_equal(json_array_get(written, index), layer))
        index--;
    json_decref(written);
    json_decref(named);
    return index;
}

/* Only those that are being added, so that the plan can be mended after the music has changed. */
static bool check_new_layers(api_call *call, const json_t *old_layers, const json_t *layers) {
    json_t *asked = config_layer_list(json_is_null(layers) ? NULL : layers);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(asked); i++)
        ok = find_layer(call->session, old_layers, json_array_get(asked, i)) >= 0 ||
             config_check_layer(exhibit_of(call->session)->setup, json_array_get(asked, i), &LIBRARY_SONGS, &call->why);
    json_decref(asked);
    return ok;
}

/* The others stay as they are written, since a number fits every song and a name may not. */
static bool change_one_layer(api_call *call, json_t *draft, json_t *sound) {
    json_t *added = json_object_get(call->body, "add_layer"), *removed = json_object_get(call->body, "remove_layer");
    if (!added && !removed) return true;
    if ((added && !json_is_string(added) && !json_is_number(added)) ||
        (removed && !json_is_string(removed) && !json_is_number(removed)))
        return FAIL(&call->why, "a layer is a name or a number");
    if (!check_new_layers(call, json_object_get(sound, "layers"), added)) return false;
    json_t *layers = config_layer_list(json_object_get(sound, "layers"));
    for (int index; (index = find_layer(call->session, layers, removed)) >= 0;) json_array_remove(layers, index);
    if (added && find_layer(call->session, layers, added) < 0) json_array_append(layers, added);
    json_object_set_new(sound, "layers", layers);
    keep_mode(draft, call->session);
    return true;
}

/* Null takes a key out. */
static void set_keys(json_t *object, const json_t *body, const char *const keys[]) {
    for (const char *const *key = keys; *key; key++) {
        json_t *value = json_object_get(body, *key);
        if (json_is_null(value))
            json_object_del(object, *key);
        else if (value)
            json_object_set(object, *key, value);
    }
}

static bool change_sound(api_call *call, json_t *sound) {
    if (!check_new_layers(call, json_object_get(sound, "layers"), json_object_get(call->body, "layers"))) return false;
    set_keys(sound, call->body, SOUND_KEYS);
    return true;
}

static bool change_entry(api_call *call, listed_edit edit) {
    json_t *name = json_object_get(call->body, "name");
    int output = 1;
    if (!fields_int(call->body, "output", 1, edit.entry->output_count, &output, &call->why)) return false;
    json_t *sound = output_at(edit.object, output - 1);
    if (name && sound != edit.object && json_object_get(call->body, "output"))
        json_object_set(sound, "name", name);
    else if (name)
        rename_entry(edit.object, edit.entry, exhibit_of(call->session)->places[edit.index].holder, name);
    return change_sound(call, sound);
}

json_t *api_change_listed(api_call *call) {
    const listed_edit edit = begin_edit(call);
    const bool is_swap = json_object_get(call->body, "speaker");
    speaker *spare = edit.object && is_swap ? find_spare(call) : NULL;
    if (!edit.object || (is_swap && !spare) || !change_entry(call, edit)) return finish_edit(call, edit.draft, false);
    if (!spare) return finish_edit(call, edit.draft, true);
    json_t *settings = listed_settings_of(call->session, edit.index);
    json_object_set_new(edit.object, "id", listed_id_of(spare));
    const bool ok =
        config_file_edit(edit.draft, &call->why) && roster_change(spare, settings, true, call->now, &call->why);
    json_decref(settings);
    return ok ? api_name_edit(api_get_floor_plan(call)) : NULL;
}

static json_t *remove_and_finish(api_call *call, listed_edit edit, int output) {
    if (output >= 0 && edit.entry->output_count > 1)
        json_array_remove(json_object_get(edit.object, "outputs"), output);
    else
        json_array_remove(json_object_get(listed_draft_session(edit.draft, call->session), "speakers"), edit.index);
    keep_mode(edit.draft, call->session);
    return finish_edit(call, edit.draft, true);
}

json_t *api_unlist_speaker(api_call *call) {
    const listed_edit edit = begin_edit(call);
    return edit.object ? remove_and_finish(call, edit, -1) : finish_edit(call, edit.draft, false);
}

json_t *api_add_output(api_call *call) {
    const listed_edit edit = begin_edit(call);
    if (edit.object) json_array_append(spell_out_outputs(edit.object), call->body);
    return finish_edit(call, edit.draft, edit.object);
}

/* A speaker's group goes to each of its outputs first, so that one of them can leave it. */
static void change_group(json_t *object, json_t *sound, const json_t *body) {
    json_t *shared = json_pack("{sO*}", "group", json_object_get(object, "group")), *output;
    json_object_del(object, "group");
    for (size_t i = 0; (output = output_at(object, i)); i++) json_object_update_missing(output, shared);
    json_decref(shared);
    set_keys(sound, body, (const char *[]){"group", NULL});
}

json_t *api_change_output(api_call *call) {
    const listed_edit edit = begin_edit(call);
    const int index = find_output(call, edit);
    if (index < 0) return finish_edit(call, edit.draft, false);
    if (json_object_get(call->body, "name") || json_object_get(call->body, "channel"))
        set_keys(json_array_get(spell_out_outputs(edit.object), index), call->body,
                 (const char *[]){"name", "channel", NULL});
    json_t *sound = output_at(edit.object, index);
    if (json_object_get(call->body, "group")) change_group(edit.object, sound, call->body);
    return finish_edit(call, edit.draft, change_sound(call, sound) && change_one_layer(call, edit.draft, sound));
}

json_t *api_remove_output(api_call *call) {
    const listed_edit edit = begin_edit(call);
    const int index = find_output(call, edit);
    return index >= 0 ? remove_and_finish(call, edit, index) : finish_edit(call, edit.draft, false);
}

/* Numbers if the playlist has other songs, whose layers may have other names. */
static json_t *write_layers(const struct session *session, const song *packed, layer_set layers) {
    const playlist *list = song_supply_playlist(session);
    bool has_others = false;
    for (int i = 0; i < list->count; i++) has_others |= list->items[i].song && list->items[i].song != &packed->shape;
    if (!has_others) return status_layer_names(packed->layer_names, layers);
    json_t *numbers = json_array();
    for (; layers; layers &= layers - 1) json_array_append_new(numbers, json_integer(__builtin_ctzll(layers) + 1));
    return numbers;
}

/* Each listed speaker that has none keeps the layers that its seat gives it, rather than fall silent. */
static void pin_dealt_layers(json_t *draft, const struct session *session) {
    const song *packed = song_of_entry(transport_last_entry(session));
    for (int i = 0; i < listed_count(session); i++) {
        const speaker *holder = exhibit_of(session)->places[i].holder;
        if (!holder || config_is_pinned(listed_entry(holder))) continue;
        json_t *object = listed_draft_speaker(draft, session, i + 1), *output;
        for (size_t k = 0; (output = output_at(object, k)); k++)
            json_object_set_new(output, "layers", write_layers(session, packed, listed_layers(holder, packed)));
    }
}

bool api_save_mode(api_call *call) {
    json_t *mode = json_object_get(call->body, "mode");
    if (!mode || !exhibit_of(call->session)->setup) return true;
    json_t *draft = config_file_draft(&call->why);
    if (draft) json_object_set(listed_draft_session(draft, call->session), "mode", mode);
    if (draft && roster_mode(call->session) != SEATS_PINNED &&
        strcmp(json_string_value(mode), SEAT_MODE_NAMES[SEATS_PINNED]) == 0)
        pin_dealt_layers(draft, call->session);
    return draft && config_file_edit(draft, &call->why);
}

bool api_save_listed(api_call *call) {
    const speaker *self = call->speaker;
    json_t *name = json_object_get(call->body, "name");
    bool is_edit = name;
    for (const char *const *key = SETTING_KEYS; self->listed && *key; key++)
        is_edit |= json_object_get(call->body, *key) && json_object_get(listed_entry(self)->object, *key);
    if (!self->listed || !is_edit) return true;
    json_t *draft = config_file_draft(&call->why); /* which may take up a new file */
    if (!draft || !self->listed) {
        json_decref(draft);
        return draft || !name;
    }
    json_t *object = listed_draft_speaker(draft, call->session, self->listed);
    if (name) rename_entry(object, listed_entry(self), self, name);
    /* A fader must not write the file at every step, so its setting goes over to the speaker. */
    for (const char *const *key = SETTING_KEYS; *key; key++)
        if (json_object_get(call->body, *key)) json_object_del(object, *key);
    return config_file_edit(draft, &call->why);
}
