/* The floor plan: the speakers that the config lists for a session. Each change is an edit of the config. */
#include <string.h>
#include <strings.h>

#include "os/text.h"
#include "server/api/handlers.h"
#include "server/api/status.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/listed_speakers.h"
#include "server/session/roster.h"
#include "server/session/transport.h"

static json_t *describe_channel(const config_output *output) {
    const int left = output->route.left_channel + 1, right = output->route.right_channel + 1;
    return !output->has_channel ? NULL : left == right ? json_integer(left) : json_pack("[ii]", left, right);
}

static json_t *as_list(const json_t *layers) {
    return !layers                 ? json_array()
           : json_is_array(layers) ? json_deep_copy(layers)
                                   : json_pack("[o]", json_deep_copy(layers));
}

/* As the session's song names them, or else as the config does. */
static json_t *describe_layers(const struct session *session, const json_t *layers) {
    const song *packed = song_of_entry(transport_last_entry(session));
    json_t *list = as_list(layers);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *layer = json_array_get(list, i);
        const layer_set found = config_layers(layer, packed);
        if (found)
            json_array_set_new(list, i, json_string(packed->layer_names[__builtin_ctzll(found)]));
        else if (json_is_number(layer))
            json_array_set_new(list, i, json_sprintf("%g", json_number_value(layer)));
    }
    return list;
}

static json_t *describe_outputs(const struct session *session, const config_speaker *entry) {
    json_t *outputs = json_array();
    for (int i = 0; i < entry->output_count; i++) {
        const config_output *output = &entry->outputs[i];
        json_array_append_new(
            outputs, json_pack("{si ss? so? so so? sf sf ss sf sb}", "output", i + 1, "name", output->name, "channel",
                               describe_channel(output), "layers", describe_layers(session, output->layers), "position",
                               output->has_position ? wire_point(output->position) : NULL, "gain_db", output->gain_db,
                               "delay_ms", output->delay_ms, "polarity", POLARITY_NAMES[output->route.gain < 0],
                               "high_pass_hz", output->route.high_pass_hz, "keep_awake", output->keeps_awake));
    }
    return outputs;
}

json_t *api_get_floor_plan(api_call *call) {
    enum { MAX_SPARES = 500 };
    const struct session *session = call->session;
    json_t *listed = json_array(), *spares = json_array();
    for (int i = 0; i < listed_count(session); i++) {
        const speaker *holder = exhibit_of(session)->places[i].holder;
        json_t *entry =
            json_pack("{si ss so? so}", "number", i + 1, "name", exhibit_of(session)->setup->speakers[i].name,
                      "speaker", holder ? status_of_speaker(holder, call->now) : NULL, "outputs",
                      describe_outputs(session, &exhibit_of(session)->setup->speakers[i]));
        const health_problem problem = health_of_listed(session, i, call->now);
        json_object_update_new(entry, json_pack("{ss? ss?}", "problem", problem.text, "problem_code", problem.code));
        json_array_append_new(listed, entry);
    }
    for (int phones = 0; phones < 2; phones++)
        for (int i = 0; i < roster_count(session) && json_array_size(spares) < MAX_SPARES; i++)
            if (!roster_at(session, i)->listed && roster_at(session, i)->is_phone == phones)
                json_array_append_new(spares, status_of_speaker(roster_at(session, i), call->now));
    return json_pack("{so so}", "speakers", listed, "spares", spares);
}

/* Takes over `draft`. */
static json_t *finish_edit(api_call *call, json_t *draft, bool ok) {
    if (!ok) json_decref(draft);
    return ok && config_file_edit(draft, &call->why) ? api_get_floor_plan(call) : NULL;
}

static const speaker *find_spare(api_call *call) {
    const speaker *found = api_find_speaker(call->session, fields_text(call->body, "speaker"), &call->why);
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

/* From 1, or 0 on failure. */
static int find_number(api_call *call) {
    int number = 0;
    if (text_to_int(call->path.names[1], 1, listed_count(call->session), &number)) return number;
    failure_set_as(&call->why, "not_found", "the plan of %s has no speaker %s", session_name(call->session),
                   call->path.names[1]);
    return 0;
}

/* One that was found by its name would be lost with it. */
static void rename_entry(json_t *entry, const speaker *holder, json_t *name) {
    if (holder) json_object_set_new(entry, "id", listed_id_of(holder));
    json_object_set(entry, "name", name);
}

/* Only those that are being added, so that the plan can be mended after the music has changed. */
static bool check_new_layers(api_call *call, const json_t *old_layers) {
    json_t *had = describe_layers(call->session, old_layers), *asked = as_list(json_object_get(call->body, "layers"));
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(asked); i++) {
        const json_t *layer = json_array_get(asked, i);
        size_t found = 0;
        while (found < json_array_size(had) && !json_equal(json_array_get(had, found), layer)) found++;
        ok = found < json_array_size(had) || json_is_null(layer) ||
             config_check_layer(exhibit_of(call->session)->setup, layer, &LIBRARY_SONGS, &call->why);
    }
    json_decref(had);
    json_decref(asked);
    return ok;
}

static bool change_entry(api_call *call, json_t *entry, int number) {
    static const char *const KEYS[] = {CONFIG_SOUND_KEYS};
    json_t *body = call->body, *outputs = json_object_get(entry, "outputs"), *name = json_object_get(body, "name");
    int output = 1;
    if (!fields_int(body, "output", 1, outputs ? (int)json_array_size(outputs) : 1, &output, &call->why)) return false;
    json_t *sound = outputs ? json_array_get(outputs, output - 1) : entry;
    if (!check_new_layers(call, json_object_get(sound, "layers"))) return false;
    for (const char *const *key = KEYS; *key; key++) {
        json_t *value = json_object_get(body, *key);
        if (json_is_null(value))
            json_object_del(sound, *key);
        else if (value)
            json_object_set(sound, *key, value);
    }
    if (name && outputs && json_object_get(body, "output"))
        json_object_set(sound, "name", name);
    else if (name)
        rename_entry(entry, exhibit_of(call->session)->places[number - 1].holder, name);
    if (!json_object_get(body, "speaker")) return true;
    const speaker *spare = find_spare(call);
    if (spare) json_object_set_new(entry, "id", listed_id_of(spare));
    return spare;
}

json_t *api_change_listed(api_call *call) {
    json_t *draft = config_file_draft(&call->why);
    const int number = draft ? find_number(call) : 0;
    return finish_edit(call, draft,
                       number && change_entry(call, listed_draft_speaker(draft, call->session, number), number));
}

json_t *api_unlist_speaker(api_call *call) {
    json_t *draft = config_file_draft(&call->why);
    const int number = draft ? find_number(call) : 0;
    if (number) json_array_remove(json_object_get(listed_draft_session(draft, call->session), "speakers"), number - 1);
    return finish_edit(call, draft, number);
}

/* Each listed speaker that has none keeps the layers that its seat gives it, rather than fall silent. */
static void pin_dealt_layers(json_t *draft, const struct session *session) {
    const song *packed = song_of_entry(transport_last_entry(session));
    for (int i = 0; i < listed_count(session); i++) {
        const speaker *holder = exhibit_of(session)->places[i].holder;
        json_t *entry = listed_draft_speaker(draft, session, i + 1);
        if (holder && !json_object_get(entry, "layers") && !json_object_get(entry, "outputs"))
            json_object_set_new(entry, "layers",
                                status_layer_names(packed->layer_names, listed_layers(holder, packed)));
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

bool api_save_name(api_call *call) {
    json_t *name = json_object_get(call->body, "name");
    if (!name || !call->speaker->listed) return true;
    json_t *draft = config_file_draft(&call->why);
    if (draft) rename_entry(listed_draft_speaker(draft, call->session, call->speaker->listed), call->speaker, name);
    return draft && config_file_edit(draft, &call->why);
}
