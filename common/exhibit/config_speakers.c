/* The speakers that a session lists, and their outputs. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/music/player.h"
#include "exhibit/config_reader.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/song_fields.h"

/* No gain is above 0 dB, so none can lift the sound over the volume ceiling. */
static const double LOWEST_GAIN_DB = -60;

const char *const POLARITY_NAMES[] = {"normal", "inverted", NULL};

static size_t count_items(const json_t *one_or_list) {
    return json_is_array(one_or_list) ? json_array_size(one_or_list) : one_or_list != NULL;
}

static const json_t *item_at(const json_t *one_or_list, size_t index) {
    return json_is_array(one_or_list) ? json_array_get(one_or_list, index) : one_or_list;
}

/* From 0, or -1 unless it is a whole number from 1 to `most`. */
static int index_of(const json_t *number, int most) {
    const double value = json_number_value(number);
    return value >= 1 && value <= most && value == floor(value) ? (int)value - 1 : -1;
}

layer_set config_layers(const json_t *layers, const song *packed) {
    layer_set found = 0;
    for (size_t i = 0; i < count_items(layers); i++) {
        const char *name = json_string_value(item_at(layers, i));
        const int count = packed->shape.layer_count;
        const int layer = name ? song_find_layer(packed, name) : index_of(item_at(layers, i), count);
        if (layer >= 0)
            found |= (layer_set)1 << layer;
        else if (name && count && strcasecmp(name, CONFIG_ALL_LAYERS) == 0)
            found = ~(layer_set)0 >> (SONG_MAX_LAYERS - count);
    }
    return found;
}

json_t *config_layer_list(const json_t *layers) {
    json_t *list = json_array();
    for (size_t i = 0; i < count_items(layers); i++) json_array_append_new(list, json_deep_copy(item_at(layers, i)));
    return list;
}

bool config_plays(const config_session *setup, const song *packed) {
    for (int i = 0; i < setup->speaker_count; i++)
        for (int k = 0; k < setup->speakers[i].output_count; k++)
            if (config_layers(setup->speakers[i].outputs[k].layers, packed)) return true;
    return false;
}

bool config_is_pinned(const config_speaker *entry) {
    for (int i = 0; i < entry->output_count; i++)
        if (count_items(entry->outputs[i].layers)) return true;
    return false;
}

bool config_check_layer(const config_session *within, const json_t *layer, const config_songs *songs, failure *why) {
    const song *first = NULL;
    for (const config_scene *one = within->scenes; one && one < within->scenes + within->scene_count; one++) {
        const song *packed = one->song ? songs->find(one->song, why) : NULL;
        if (packed && config_layers(layer, packed)) return true;
    }
    for (int i = 0; within->item_count ? i < within->item_count : songs->at(i) != NULL; i++) {
        if (within->item_count && !within->items[i].song) continue;
        const song *packed = within->item_count ? songs->find(within->items[i].song, why) : songs->at(i);
        if (packed && config_layers(layer, packed)) return true;
        if (!first) first = packed;
    }
    if (json_is_string(layer))
        failure_set(why, "\"layers\": no song has a layer called \"%.64s\"", json_string_value(layer));
    else
        failure_set(why, "\"layers\": no song has a layer %g", json_number_value(layer));
    if (first) failure_set(why, "%s; %s has", why->text, first->title);
    for (int i = 0; first && i < first->shape.layer_count; i++)
        failure_set(why, "%s%s \"%s\"", why->text, i ? "," : "", first->layer_names[i]);
    return false;
}

static bool read_layers(config_reader *reader, const json_t *object, config_session *within, config_output *read) {
    const json_t *layers = read->layers = json_object_get(object, config_at(reader, object, "layers"));
    for (size_t i = 0; i < count_items(layers); i++) {
        const json_t *layer = item_at(layers, i);
        if (i == SONG_MAX_LAYERS || (!json_is_string(layer) && index_of(layer, SONG_MAX_LAYERS) < 0))
            return FAIL(reader->why,
                        "\"layers\" must be \"all\", or a list of up to %d names in quotes or numbers from 1",
                        SONG_MAX_LAYERS);
        if (reader->checks.songs && !config_check_layer(within, layer, reader->checks.songs, reader->why)) return false;
        if (within->mode < 0) within->mode = SEATS_PINNED;
    }
    return true;
}

static bool read_sound(config_reader *reader, const json_t *object, config_session *within, config_output *read) {
    failure *why = reader->why;
    const json_t *position = json_object_get(object, config_at(reader, object, "position"));
    if ((read->has_position = position) && !song_fields_point(position, &read->position))
        return FAIL(why, "\"position\" must be [x, y] in metres, each from -%d to %d", FLOOR_MAX_METRES,
                    FLOOR_MAX_METRES);
    int inverted = 0;
    double cutoff_hz = 0;
    if (!read_layers(reader, object, within, read) ||
        !fields_flag(object, config_at(reader, object, "keep_awake"), &read->keeps_awake, why) ||
        !fields_number(object, config_at(reader, object, "gain_db"), LOWEST_GAIN_DB, 0, &read->gain_db, why) ||
        !fields_number(object, config_at(reader, object, "delay_ms"), 0, ROUTING_MAX_DELAY_MS, &read->delay_ms, why) ||
        !fields_choice(object, config_at(reader, object, "polarity"), POLARITY_NAMES, &inverted, why))
        return false;
    if (!fields_number(object, config_at(reader, object, "high_pass_hz"), 0, HIGH_PASS_MAX_HZ, &cutoff_hz, why) ||
        (cutoff_hz > 0 && cutoff_hz < HIGH_PASS_MIN_HZ))
        return FAIL(why, "\"high_pass_hz\" must be 0 for none, or from %d to %d", HIGH_PASS_MIN_HZ, HIGH_PASS_MAX_HZ);
    read->route.gain = (float)pow(10, read->gain_db / 20) * (inverted ? -1.0F : 1.0F);
    read->route.delay_frames = read->delay_ms * SONG_RATE / 1000;
    read->route.high_pass_hz = (float)cutoff_hz;
    return true;
}

static bool read_channel(config_reader *reader, const json_t *object, uint64_t *taken, config_output *read) {
    const json_t *channel = json_object_get(object, config_at(reader, object, "channel"));
    const size_t count = count_items(channel);
    const int left = index_of(item_at(channel, 0), ROUTING_MAX_OUTPUTS),
              right = index_of(item_at(channel, count - 1), ROUTING_MAX_OUTPUTS);
    if (count > 2 || left < 0 || right < 0)
        return FAIL(reader->why, "\"channel\" must be a number from 1 to %d, or [left, right]", ROUTING_MAX_OUTPUTS);
    const uint64_t used = UINT64_C(1) << left | UINT64_C(1) << right;
    if (*taken & used)
        return FAIL(reader->why, "\"channel\": an earlier output has channel %d", __builtin_ctzll(*taken & used) + 1);
    *taken |= used;
    read->has_channel = true;
    read->route = (output_route){.left_channel = left, .right_channel = right};
    return true;
}

static bool read_outputs(config_reader *reader, json_t *object, config_session *within, config_speaker *read) {
    static const char *const KEYS[] = {"channel", "name", "group", CONFIG_SOUND_KEYS}, *const OWN_KEYS[] = {
                                                                                           CONFIG_SOUND_KEYS};
    json_t *outputs = NULL;
    if (!fields_list(object, config_at(reader, object, "outputs"), ROUTING_MAX_OUTPUTS, &outputs, reader->why))
        return false;
    read->output_count = outputs ? (int)json_array_size(outputs) : 1;
    read->outputs = memory_new(read->output_count, sizeof *read->outputs);
    read->outputs->route.right_channel = 1;
    for (int i = 0; i < read->output_count; i++)
        if (!config_read_text(reader, object, "group", &read->outputs[i].group)) return false;
    if (!outputs) return read_sound(reader, object, within, read->outputs);
    for (const char *const *key = OWN_KEYS; *key; key++)
        if (json_object_get(object, config_at(reader, object, *key)))
            return FAIL(reader->why, "\"%s\" belongs in each of the speaker's \"outputs\"", *key);
    uint64_t taken = 0;
    for (int i = 0; i < read->output_count; i++) {
        json_t *output = json_array_get(outputs, i);
        config_at(reader, object, "outputs");
        if (!config_check_keys(reader, output, KEYS, 1) || !read_channel(reader, output, &taken, &read->outputs[i]) ||
            !config_read_text(reader, output, "name", &read->outputs[i].name) ||
            !config_read_text(reader, output, "group", &read->outputs[i].group) ||
            !read_sound(reader, output, within, &read->outputs[i]))
            return false;
    }
    return true;
}

static bool read_board(config_reader *reader, json_t *object, const config_session *within, config_speaker *read) {
    read->board = read->name;
    if (!config_read_text(reader, object, "board", &read->board)) return false;
    for (const config_speaker *earlier = within->speakers; !read->id && earlier < read; earlier++)
        if (!earlier->id && strcasecmp(earlier->board, read->board) == 0)
            return FAIL(reader->why, "\"board\": \"%s\" is on the board %s too", earlier->name, read->board);
    read->object = object;
    return fields_number(object, config_at(reader, object, "volume"), 0, FULL_VOLUME, &(double){0}, reader->why) &&
           fields_number(object, config_at(reader, object, "trim_ms"), -PLAYER_MAX_TRIM_MS, PLAYER_MAX_TRIM_MS,
                         &(double){0}, reader->why);
}

static bool read_speaker(config_reader *reader, json_t *object, config_session *within, config_speaker *read) {
    static const char *const KEYS[] = {"name",    "id",    "board",   "volume",
                                       "trim_ms", "group", "outputs", CONFIG_SOUND_KEYS};
    if (!config_check_keys(reader, object, KEYS, 1) || !config_read_text(reader, object, "name", &read->name) ||
        !wire_check_speaker_name(read->name, reader->why))
        return false;
    for (const config_speaker *earlier = within->speakers; earlier < read; earlier++)
        if (strcasecmp(earlier->name, read->name) == 0)
            return FAIL(reader->why, "\"name\": two speakers are called \"%s\"", read->name);
    if (!config_read_text(reader, object, "id", &read->id)) return false;
    if (read->id && (strlen(read->id) != SPEAKER_ID_DIGITS || read->id[strspn(read->id, "0123456789abcdefABCDEF")]))
        return FAIL(reader->why, "\"id\" must be the %d hexadecimal digits that the console shows", SPEAKER_ID_DIGITS);
    for (const config_speaker *earlier = within->speakers; read->id && earlier < read; earlier++)
        if (earlier->id && strcasecmp(earlier->id, read->id) == 0)
            return FAIL(reader->why, "\"id\": \"%s\" has it too", earlier->name);
    return read_board(reader, object, within, read) && read_outputs(reader, object, within, read);
}

bool config_read_speakers(config_reader *reader, json_t *object, config_session *read) {
    if (!config_read_count(reader, object, "speakers", CONFIG_MAX_OUTPUTS, &read->speaker_count)) return false;
    read->speakers = memory_new(read->speaker_count + 1, sizeof *read->speakers);
    int outputs = 0;
    for (int i = 0; i < read->speaker_count; i++) {
        json_t *listed = json_array_get(json_object_get(object, config_at(reader, object, "speakers")), i);
        if (!read_speaker(reader, listed, read, &read->speakers[i])) return false;
        config_at(reader, listed, NULL);
        if ((outputs += read->speakers[i].output_count) > CONFIG_MAX_OUTPUTS)
            return FAIL(reader->why, "\"speakers\": a session has at most %d outputs", CONFIG_MAX_OUTPUTS);
    }
    return true;
}
