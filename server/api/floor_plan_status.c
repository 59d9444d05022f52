#include "server/api/floor_plan_status.h"

#include <string.h>

#include "server/api/status.h"
#include "server/exhibit/listed_speakers.h"
#include "server/session/roster.h"
#include "server/session/song_supply.h"
#include "server/session/transport.h"

enum { MAX_SPARES = 500 };

hash floor_plan_key(const config_speaker *entry) { return hash_of(entry->name, strlen(entry->name)); }

json_t *floor_plan_layer_names(const struct session *session, const json_t *layers) {
    const song *packed = song_of_entry(transport_last_entry(session));
    json_t *list = config_layer_list(layers);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *layer = json_array_get(list, i);
        const layer_set found = config_layers(layer, packed);
        if (json_is_string(layer) && song_find_layer(packed, json_string_value(layer)) < 0) continue;
        json_array_set_new(list, i,
                           found ? json_string(packed->layer_names[__builtin_ctzll(found)])
                                 : json_sprintf("%g", json_number_value(layer)));
    }
    return list;
}

static json_t *describe_channel(const config_output *output) {
    const int left = output->route.left_channel + 1, right = output->route.right_channel + 1;
    return !output->has_channel ? NULL : left == right ? json_integer(left) : json_pack("[ii]", left, right);
}

static json_t *with_problem(json_t *object, health_problem problem) {
    json_object_update_new(object, json_pack("{ss? ss?}", "problem", problem.text, "problem_code", problem.code));
    return object;
}

/* What it is for while this song plays. */
static const char *describe_role(const struct session *session, const config_speaker *entry,
                                 const config_output *output, frame_time now) {
    if (roster_mode(session) != SEATS_PINNED && !config_is_pinned(entry)) return "seat";
    if (!output->layers) return "effects";
    return config_layers(output->layers, transport_song(session, now)) ? "layers" : "rest";
}

static json_t *describe_outputs(const struct session *session, int index, frame_time now) {
    const config_speaker *entry = &exhibit_of(session)->setup->speakers[index];
    json_t *outputs = json_array();
    for (int i = 0; i < entry->output_count; i++) {
        const config_output *output = &entry->outputs[i];
        json_t *described =
            json_pack("{si ss? so? so ss so? sf sf ss sf sb}", "output", i + 1, "name", output->name, "channel",
                      describe_channel(output), "layers", floor_plan_layer_names(session, output->layers), "plays",
                      describe_role(session, entry, output, now), "position",
                      output->has_position ? wire_point(output->position) : NULL, "gain_db", output->gain_db,
                      "delay_ms", output->delay_ms, "polarity", POLARITY_NAMES[output->route.gain < 0], "high_pass_hz",
                      output->route.high_pass_hz, "keep_awake", output->keeps_awake);
        json_object_set_new(described, "group", json_pack("s?", output->group));
        json_array_append_new(outputs, with_problem(described, health_of_output(session, index, i, now)));
    }
    return outputs;
}

json_t *floor_plan_status(const struct session *session, frame_time now) {
    json_t *listed = json_array(), *spares = json_array(), *songs = json_array();
    for (int i = 0; i < listed_count(session); i++) {
        const config_speaker *entry = &exhibit_of(session)->setup->speakers[i];
        const speaker *holder = exhibit_of(session)->places[i].holder;
        const hash key = floor_plan_key(entry);
        json_t *described =
            json_pack("{si ss ss so? so}", "number", i + 1, "key", key.text, "name", entry->name, "speaker",
                      holder ? status_of_speaker(holder, now) : NULL, "outputs", describe_outputs(session, i, now));
        json_array_append_new(listed, with_problem(described, health_of_listed(session, i, now)));
    }
    for (int phones = 0; phones < 2; phones++)
        for (int i = 0; i < roster_count(session) && json_array_size(spares) < MAX_SPARES; i++)
            if (!roster_at(session, i)->listed && roster_at(session, i)->is_phone == phones)
                json_array_append_new(spares, status_of_speaker(roster_at(session, i), now));
    const playlist *list = song_supply_playlist(session);
    for (int i = 0; i < list->count; i++)
        if (list->items[i].song) json_array_append_new(songs, json_string(song_of_shape(list->items[i].song)->title));
    return json_pack("{so so so}", "speakers", listed, "spares", spares, "songs", songs);
}
