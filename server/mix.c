#include "server/mix.h"

#include <math.h>

#include "server/exhibit/config_file.h"
#include "json/fields.h"

bool mix_follow_song(mix *faders, const song_shape *playing) {
    if (faders->song_id == playing->id) return false;
    faders->song_id = playing->id;
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) faders->layers[layer] = (layer_fader){.level = FULL_VOLUME};
    return true;
}

bool mix_read_master(const json_t *object, mix *faders, failure *why) {
    double volume = faders->volume;
    if (!fields_number(object, "volume", 0, FULL_VOLUME, &volume, why) ||
        !fields_flag(object, "muted", &faders->muted, why))
        return false;
    faders->volume = fmin(volume, config_file_current()->volume_ceiling);
    return true;
}

bool mix_read_layer(const json_t *object, layer_fader *fader, failure *why) {
    layer_fader read = *fader;
    if (!fields_number(object, "level", 0, FULL_VOLUME, &read.level, why) ||
        !fields_flag(object, "muted", &read.muted, why) || !fields_flag(object, "solo", &read.solo, why))
        return false;
    *fader = read;
    return true;
}

json_t *mix_describe_layers(const mix *faders, const song *packed) {
    json_t *list = json_array();
    for (int i = 0; i < packed->shape.layer_count; i++) {
        const layer_fader *fader = &faders->layers[i];
        json_array_append_new(list, json_pack("{ss sf sb sb}", "layer", packed->layer_names[i], "level", fader->level,
                                              "muted", fader->muted, "solo", fader->solo));
    }
    return list;
}

json_t *mix_heard_levels(const mix *faders, int layer_count) {
    bool any_solo = false, all_full = true;
    for (const layer_fader *fader = faders->layers; fader < faders->layers + layer_count; fader++) {
        any_solo |= fader->solo;
        all_full &= fader->level == FULL_VOLUME && !fader->muted && !fader->solo;
    }
    if (all_full) return NULL;
    json_t *levels = json_array();
    for (const layer_fader *fader = faders->layers; fader < faders->layers + layer_count; fader++)
        json_array_append_new(levels, json_real(fader->muted || (any_solo && !fader->solo) ? 0 : fader->level));
    return levels;
}
