#include "net/wire_overlays.h"

#include <math.h>

#include "net/wire_routing.h"

static json_t *millimetres(float metres) { return json_real(round(metres * 1000.0) / 1000); }

json_t *wire_path(const sound_path *path) {
    json_t *stops = json_array();
    for (const path_stop *stop = path->stops; stop < path->stops + path->count; stop++)
        json_array_append_new(stops,
                              json_pack("[ioo]", stop->frame, millimetres(stop->at.x_m), millimetres(stop->at.y_m)));
    return json_pack("{so so* so* so* so*}", "stops", stops, "start",
                     path->start_frame ? json_integer(path->start_frame) : NULL, "loops",
                     path->loops ? json_true() : NULL, "width_m",
                     path->style.width_m > 0 ? millimetres(path->style.width_m) : NULL, "rolloff_db",
                     path->style.rolloff_db != PANNING_USUAL.rolloff_db ? millimetres(path->style.rolloff_db) : NULL);
}

json_t *wire_cue(const cue *one, const hash *bank_id) {
    return json_pack("{ss si sI sI so* so*}", "bank", bank_id->text, "index", one->index, "start",
                     (json_int_t)one->start_frame, "end", (json_int_t)one->end_frame, "outputs",
                     one->outputs == UINT64_MAX ? NULL : wire_layers(one->outputs), "path",
                     one->path.count ? wire_path(&one->path) : NULL);
}

json_t *wire_scene(const called_scene *called, const hash *song_id) {
    json_t *described = wire_entry(&called->entry, song_id);
    json_object_update_new(described,
                           json_pack("{sI si}", "end", (json_int_t)called->end_frame, "fall", called->fall_frames));
    return described;
}

static json_t *describe_item(const playlist_item *item, json_t *songs) {
    if (!item->song)
        return json_pack("[iII]", 0, (json_int_t)item->pause_frames, (json_int_t)item->pause_spread_frames);
    json_t *id = json_string(song_of_shape(item->song)->id.text);
    size_t index = 0;
    while (index < json_array_size(songs) && !json_equal(json_array_get(songs, index), id)) index++;
    if (index == json_array_size(songs)) json_array_append(songs, id);
    json_decref(id);
    return json_pack("[iii]", (int)index + 1, item->arrangement, item->repeat);
}

json_t *wire_playlist(const playlist *list) {
    if (!list->count) return NULL;
    json_t *songs = json_array(), *items = json_array();
    for (int i = 0; i < list->count; i++) json_array_append_new(items, describe_item(&list->items[i], songs));
    return json_pack("{so so si sb sI sI si sI}", "songs", songs, "items", items, "overlap", list->overlap_frames,
                     "shuffled", list->is_shuffled, "seed", (json_int_t)list->seed, "round", (json_int_t)list->round,
                     "next", list->next, "start", (json_int_t)list->next_frame);
}
