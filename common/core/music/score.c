#include "core/music/score.h"

#include <stddef.h>
#include <string.h>

float score_gain_of_volume(double volume) {
    return volume >= 100 ? 1 : volume > 0 ? (float)(volume * volume / 1e4) : 0;
}

void score_set_gains(score *music, double master_volume, double own_volume, const double levels[SONG_MAX_LAYERS]) {
    const float gain = score_gain_of_volume(master_volume) * score_gain_of_volume(own_volume);
    music->effects_gain = gain;
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++)
        music->layer_gains[layer] = gain * score_gain_of_volume(levels[layer]);
}

static layer_set all_layers(const song_shape *song) { return ~(layer_set)0 >> (SONG_MAX_LAYERS - song->layer_count); }

layer_set score_own_layers(const score *music, seat_place place, const song_shape *song) {
    if (place.mode != SEATS_PINNED) return seats_layers(place, song->layer_count);
    return routing_pinned_layers(&music->routes, song->id, ROUTING_ANY_OUTPUT) & all_layers(song);
}

layer_set score_layers(const score *music, seat_place place, const song_shape *song) {
    const int placed = place.seat ? floor_plan_find_song(&music->floor, song->id) : -1;
    return score_own_layers(music, place, song) |
           (placed < 0 ? 0 : music->floor.songs[placed].layers & all_layers(song));
}

const song_shape *score_find_bank(const score *music, uint64_t id) {
    for (const standby_song *each = music->standby; each < music->standby + music->standby_count; each++)
        if (each->is_bank && each->song && each->song->id == id) return each->song;
    return NULL;
}

bool score_may_overload(const score *music) {
    bool may = music->over.cue_count || music->over.scene_count;
    for (const timeline_entry *entry = music->timeline.entries; entry < music->timeline.entries + music->timeline.count;
         entry++)
        may |= entry->song && entry->song->scatter_count;
    return may;
}

void score_copy(score *to, const score *from) {
    _Static_assert(offsetof(score, floor.paths[FLOOR_MAX_PATHS]) == offsetof(score, over) &&
                       offsetof(score, over.cues[OVERLAYS_MAX_CUES]) == sizeof(score),
                   "the two lists end the two parts");
    memcpy(to, from, offsetof(score, floor.paths) + from->floor.path_count * sizeof(sound_path));
    memcpy(&to->over, &from->over, offsetof(overlays, cues) + from->over.cue_count * sizeof(cue));
}
