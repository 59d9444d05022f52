#include "net/wire_routing.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "json/fields.h"

#define OUTPUT_FORMAT "{s[ii] sF sF sF}"

static const double MAX_FRAME = 1e15;

/* An engine, and then the sprites. */
static const char *const EFFECT_NAMES[] = {"engine", "countdown", "start", "skid", "crash",
                                           "lap",    "finish",    "alarm", NULL};

json_t *wire_output(output_route route) {
    return json_pack("{s[ii] sf sf sf}", "channels", route.left_channel, route.right_channel, "gain", route.gain,
                     "delay_ms", route.delay_frames * 1000 / SONG_RATE, "high_pass_hz", route.high_pass_hz);
}

json_t *wire_layers(layer_set layers) { return json_sprintf("%" PRIx64, layers); }

json_t *wire_point(floor_point point) {
    return json_pack("[ff]", round(point.x_m * 1000.0) / 1000, round(point.y_m * 1000.0) / 1000);
}

json_t *wire_cue(const cue *one) {
    json_t *path = json_array();
    for (int i = 0; i < one->point_count; i++) json_array_append_new(path, wire_point(one->path[i]));
    const int effect = one->name == SOUND_ACCELERATION ? 0 : (int)one->name - SOUND_COUNTDOWN + 1;
    return json_pack("{si ss sI si so}", "id", one->id, "effect", EFFECT_NAMES[effect], "start",
                     (json_int_t)one->start_frame, "frames", one->frames, "path", path);
}

static bool is_channel(int channel) { return channel >= 0 && channel < ROUTING_MAX_OUTPUTS; }

static bool read_output(json_t *value, output_route *route) {
    int left, right;
    double gain, delay_ms, cutoff_hz;
    if (json_unpack(value, OUTPUT_FORMAT, "channels", &left, &right, "gain", &gain, "delay_ms", &delay_ms,
                    "high_pass_hz", &cutoff_hz) != 0 ||
        !is_channel(left) || !is_channel(right) || fabs(gain) > 1 || delay_ms < 0 || delay_ms > ROUTING_MAX_DELAY_MS ||
        (cutoff_hz != 0 && (cutoff_hz < HIGH_PASS_MIN_HZ || cutoff_hz > HIGH_PASS_MAX_HZ)))
        return false;
    *route = (output_route){left,
                            right,
                            (float)gain,
                            (float)cutoff_hz,
                            delay_ms * SONG_RATE / 1000,
                            json_is_true(json_object_get(value, "keep_awake"))};
    return true;
}

bool wire_read_routing(const json_t *own_part, routing *routes, failure *why) {
    json_t *outputs = NULL, *pins = json_object_get(own_part, "pins");
    if (!fields_list(own_part, "outputs", ROUTING_MAX_OUTPUTS, &outputs, why)) return false;
    *routes = (routing){.output_count = (int)json_array_size(outputs)};
    for (int i = 0; i < routes->output_count; i++)
        if (!read_output(json_array_get(outputs, i), &routes->outputs[i]))
            return FAIL(why, "output %d is malformed", i + 1);
    for (void *pair = json_object_iter(pins); pair; pair = json_object_iter_next(pins, pair)) {
        hash id;
        if (routes->song_count == ROUTING_MAX_SONGS || !hash_parse(json_object_iter_key(pair), &id))
            return FAIL(why, "\"pins\" must name at most %d songs by their ids", ROUTING_MAX_SONGS);
        routes->pins[routes->song_count].song_id = hash_prefix(&id);
        for (int i = 0; i < routes->output_count; i++) {
            const char *digits = json_string_value(json_array_get(json_object_iter_value(pair), i));
            routes->pins[routes->song_count].layers[i] = digits ? strtoull(digits, NULL, 16) : 0;
        }
        routes->song_count++;
    }
    return true;
}

bool wire_read_point(const json_t *pair, floor_point *point) {
    double x, y;
    if (json_unpack((json_t *)pair, "[FF!]", &x, &y) != 0 || fmax(fabs(x), fabs(y)) > CUES_MAX_METRES) return false;
    *point = (floor_point){(float)x, (float)y};
    return true;
}

static bool read_points(const json_t *object, const char *key, int most, floor_point *points, int *count,
                        failure *why) {
    json_t *list = NULL;
    if (!fields_list(object, key, most, &list, why)) return false;
    *count = (int)json_array_size(list);
    for (int i = 0; i < *count; i++)
        if (!wire_read_point(json_array_get(list, i), &points[i]))
            return FAIL(why, "a point must be [x, y] in metres, each from -%d to %d", CUES_MAX_METRES, CUES_MAX_METRES);
    return true;
}

bool wire_read_effect(const json_t *object, cue *one, failure *why) {
    int effect = 0;
    if (!fields_choice(object, "effect", EFFECT_NAMES, &effect, why) ||
        !read_points(object, "path", CUE_MAX_POINTS, one->path, &one->point_count, why))
        return false;
    one->name = effect ? (sound_name)(SOUND_COUNTDOWN + effect - 1) : SOUND_ACCELERATION;
    return one->point_count || FAIL(why, "an effect needs a \"position\" or a \"path\"");
}

static bool read_cue(const json_t *value, cue *one, failure *why) {
    double start = 0;
    *one = (cue){.id = 1, .frames = 1};
    if (!wire_read_effect(value, one, why) || !fields_int(value, "id", 1, INT_MAX, &one->id, why) ||
        !fields_int(value, "frames", 1, CUE_MAX_FRAMES, &one->frames, why) ||
        !fields_number(value, "start", -MAX_FRAME, MAX_FRAME, &start, why))
        return false;
    one->start_frame = (int64_t)start;
    return true;
}

bool wire_read_cues(const json_t *room, cue_share *share, failure *why) {
    cue_sheet *sheet = &share->sheet;
    json_t *cues = NULL;
    if (!read_points(room, "listeners", AUDIENCE_MAX_LISTENERS, sheet->listeners, &sheet->listener_count, why) ||
        !fields_list(room, "cues", CUES_MAX, &cues, why))
        return false;
    for (int i = 0; i < ROUTING_MAX_OUTPUTS; i++) {
        const json_t *own = json_array_get(json_object_get(room, "own"), i);
        const json_int_t index = json_is_integer(own) ? json_integer_value(own) : -1;
        share->listener_of[i] = index >= 0 && index < sheet->listener_count ? (int)index : -1;
    }
    sheet->cue_count = (int)json_array_size(cues);
    for (int i = 0; i < sheet->cue_count; i++)
        if (!read_cue(json_array_get(cues, i), &sheet->cues[i], why)) return false;
    return true;
}
