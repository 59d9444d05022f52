#include "exhibit/config_score.h"

#include <math.h>

#include "net/wire_overlays.h"

static const double WALKING_MPS = 1;

/* Of the song and the pauses after it. Pauses at the top stand alone. */
static int count_group(const config_session *setup, int first) {
    int end = first + 1;
    while (end < setup->item_count && !setup->items[end].song) end++;
    return end - first;
}

int config_count_round(const config_session *setup) {
    int count = 0;
    for (int i = 0; i < setup->item_count; i += count_group(setup, i))
        count += setup->items[i].weight * count_group(setup, i);
    return count;
}

static playlist_item resolve(const config_item *item, const config_songs *songs) {
    failure unused;
    if (!item->song)
        return (playlist_item){.pause_frames = llround(item->pause_s[0] * SONG_RATE),
                               .pause_spread_frames = llround((item->pause_s[1] - item->pause_s[0]) * SONG_RATE)};
    const song *packed = songs->find(item->song, &unused);
    const int arrangement =
        packed && item->arrangement ? song_find_arrangement(packed, item->arrangement, &unused) : -1;
    if (!packed || (item->arrangement && arrangement < 0)) return (playlist_item){0};
    return (playlist_item){.song = &packed->shape, .arrangement = arrangement, .repeat = item->repeat};
}

playlist config_playlist(const config_session *setup, const config_songs *songs,
                         playlist_item items[PLAYLIST_MAX_ITEMS]) {
    playlist list = {.items = items};
    if (!setup) return list;
    list.is_shuffled = setup->is_shuffled;
    list.overlap_frames = (int)lround(setup->cross_fade_s * SONG_RATE);
    for (int first = 0; first < setup->item_count; first += count_group(setup, first))
        for (int i = 0; i < setup->items[first].weight * count_group(setup, first); i++)
            items[list.count++] = resolve(&setup->items[first + i % count_group(setup, first)], songs);
    return list;
}

void song_set_add(song_set *self, const song *packed) {
    for (int i = 0; i < self->count; i++)
        if (self->songs[i] == packed) return;
    if (packed && self->count < ROUTING_MAX_SONGS) self->songs[self->count++] = packed;
}

sound_path config_path(const config_place *place, bool loops) {
    double seconds = place->seconds;
    for (int i = 1; place->seconds == 0 && i < place->count + loops; i++) {
        const floor_point from = place->points[i - 1], to = place->points[i % place->count];
        seconds += hypotf(to.x_m - from.x_m, to.y_m - from.y_m) / WALKING_MPS;
    }
    if (!place->count) return (sound_path){.style = place->style};
    return sound_path_through(place->points, place->count, (int)fmin(round(seconds * SONG_RATE), PATH_MAX_FRAMES),
                              loops, place->style);
}

json_t *config_describe_outputs(const config_speaker *entry, const float *gains, const song_set *songs) {
    json_t *outputs = json_array(), *pins = json_object();
    for (int i = 0; i < entry->output_count; i++) {
        output_route route = entry->outputs[i].route;
        if (gains) route.gain *= gains[i];
        json_array_append_new(outputs, wire_output(route));
        if (entry->outputs[i].keeps_awake) json_object_set_new(json_array_get(outputs, i), "keep_awake", json_true());
    }
    for (const song *const *packed = songs->songs; packed < songs->songs + songs->count; packed++) {
        json_t *by_output = json_array();
        for (int i = 0; i < entry->output_count; i++)
            json_array_append_new(by_output, wire_layers(config_layers(entry->outputs[i].layers, *packed)));
        json_object_set_new(pins, (*packed)->id.text, by_output);
    }
    return json_pack("{so so}", "outputs", outputs, "pins", pins);
}

bool config_has_position(const config_speaker *entry) {
    for (int i = 0; entry && i < entry->output_count; i++)
        if (entry->outputs[i].has_position) return true;
    return false;
}

panning_layout config_layout(const config_session *setup, const bool is_there[]) {
    panning_layout layout = {0};
    for (const config_speaker *entry = setup->speakers; entry < setup->speakers + setup->speaker_count; entry++)
        for (const config_output *output = entry->outputs; output < entry->outputs + entry->output_count; output++) {
            if (!output->has_position || (is_there && !is_there[entry - setup->speakers])) continue;
            layout.x_m[layout.count] = output->position.x_m;
            layout.y_m[layout.count++] = output->position.y_m;
        }
    return layout;
}

json_t *config_describe_points(const config_session *setup, const bool is_there[], const config_speaker *entry) {
    if (!config_has_position(entry)) return NULL;
    int count = 0;
    for (const config_speaker *earlier = setup->speakers; earlier < entry; earlier++)
        for (int i = 0; i < earlier->output_count; i++)
            count += earlier->outputs[i].has_position && (!is_there || is_there[earlier - setup->speakers]);
    json_t *numbers = json_array();
    for (int i = 0; i < entry->output_count; i++)
        json_array_append_new(numbers, json_integer(entry->outputs[i].has_position ? ++count : 0));
    return numbers;
}

/* Gives the path to the layer of that name in each song that has one which is still without. */
static void place_layers(named_path sound, const song_set *songs, json_t *paths, json_t *layers) {
    const size_t number = json_array_size(paths) + 1;
    for (int i = 0; sound.path->count && number <= FLOOR_MAX_PATHS && i < songs->count; i++) {
        const song *packed = songs->songs[i];
        const int layer = song_find_layer(packed, sound.name);
        if (layer < 0) continue;
        if (!json_object_get(layers, packed->id.text)) json_object_set_new(layers, packed->id.text, json_array());
        json_t *numbers = json_object_get(layers, packed->id.text);
        while (json_array_size(numbers) <= (size_t)layer) json_array_append_new(numbers, json_integer(0));
        if (json_integer_value(json_array_get(numbers, layer))) continue;
        json_array_set_new(numbers, layer, json_integer((json_int_t)number));
        if (json_array_size(paths) < number) json_array_append_new(paths, wire_path(sound.path));
    }
}

json_t *config_describe_floor(const config_session *setup, const bool is_there[], const named_path *moved,
                              int moved_count, const song_set *songs) {
    if (!setup || !config_layout(setup, NULL).count) return NULL;
    json_t *points = json_array(), *paths = json_array(), *layers = json_object();
    const panning_layout layout = config_layout(setup, is_there);
    for (int i = 0; i < layout.count; i++)
        json_array_append_new(points, wire_point((floor_point){layout.x_m[i], layout.y_m[i]}));
    for (int i = 0; i < moved_count; i++) place_layers(moved[i], songs, paths, layers);
    for (const config_sound *sound = setup->sounds; sound < setup->sounds + setup->sound_count; sound++)
        place_layers((named_path){sound->name, (sound_path[]){config_path(&sound->place, true)}}, songs, paths, layers);
    json_t *floor = json_pack("{so sf}", "points", points, "rolloff_db", (double)setup->style.rolloff_db);
    if (json_array_size(paths)) json_object_update_new(floor, json_pack("{sO sO}", "paths", paths, "layers", layers));
    json_decref(paths);
    json_decref(layers);
    return floor;
}
