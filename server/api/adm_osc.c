#include "server/api/adm_osc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/exhibit/config_file.h"
#include "server/exhibit/moves.h"
#include "server/session/mix.h"
#include "server/session/transport.h"

#define OBJECT_PREFIX ADM_OSC_PREFIX "obj/"

typedef struct {
    struct session *session;
    const char *name;
    floor_point centre, half; /* of the rectangle that holds the loudspeakers, which -1 to 1 spans */
} adm_object;

static const char *name_in_config(const config_session *setup, int number) {
    for (int i = 0; i < setup->sound_count; i++)
        if (setup->sounds[i].adm_object == number) return setup->sounds[i].name;
    return NULL;
}

/* The sound that the config gives the number; or else the layer with that number in the first session with a plan. */
static bool find_object(int number, frame_time now, adm_object *found, failure *why) {
    const config *whole = config_file_current();
    const config_session *chosen = NULL;
    for (const config_session *setup = whole->sessions; setup < whole->sessions + whole->session_count; setup++)
        if (config_layout(setup, NULL).count &&
            (!chosen || (name_in_config(setup, number) && !name_in_config(chosen, number))))
            chosen = setup;
    found->session = chosen ? session_find(chosen->name, now) : NULL;
    if (!found->session) return FAIL(why, "no speaker has a position on the floor plan");
    const song *packed = transport_song(found->session, now);
    found->name = name_in_config(chosen, number);
    if (!found->name && number <= packed->shape.layer_count) found->name = packed->layer_names[number - 1];
    floor_point corners[2];
    panning_bounds((panning_layout[]){config_layout(chosen, NULL)}, corners);
    found->half = (floor_point){(corners[1].x_m - corners[0].x_m) / 2, (corners[1].y_m - corners[0].y_m) / 2};
    found->centre = (floor_point){corners[0].x_m + found->half.x_m, corners[0].y_m + found->half.y_m};
    return found->name || FAIL(why, "no sound of the config is object %d, and the song has %d layers", number,
                               packed->shape.layer_count);
}

static double within_one(double value) { return fmax(-1, fmin(value, 1)); }

static bool is(const char *kind, const char *name, int count, int needed) {
    return strcmp(kind, name) == 0 && count >= needed;
}

/* ADM's y is to the front, which is the top of the plan, and its azimuth turns to the left. */
static bool change_place(const adm_object *object, const char *kind, const double *numbers, int count,
                         config_place *place) {
    const floor_point at = place->count ? place->points[0] : object->centre;
    double x = object->half.x_m > 0 ? (at.x_m - object->centre.x_m) / object->half.x_m : 0;
    double y = object->half.y_m > 0 ? (object->centre.y_m - at.y_m) / object->half.y_m : 0;
    const bool has_both = is(kind, "xyz", count, 2) || is(kind, "xy", count, 2), has_polar = is(kind, "aed", count, 3);
    if (has_both || is(kind, "x", count, 1) || is(kind, "y", count, 1)) {
        if (*kind == 'x') x = numbers[0];
        if (has_both || *kind == 'y') y = numbers[has_both];
    } else if (has_polar || is(kind, "azim", count, 1) || is(kind, "dist", count, 1)) {
        const double azimuth = *kind == 'a' ? numbers[0] * M_PI / 180 : atan2(-x, y);
        const double distance = has_polar      ? numbers[2] * cos(numbers[1] * M_PI / 180)
                                : *kind == 'd' ? numbers[0]
                                : place->count ? hypot(x, y)
                                               : 1;
        x = -distance * sin(azimuth);
        y = distance * cos(azimuth);
    } else if (is(kind, "w", count, 1)) {
        place->style.width_m = (float)fmin(fmax(within_one(numbers[0]), 0) * fmaxf(object->half.x_m, object->half.y_m),
                                           PANNING_MAX_WIDTH_M);
    } else {
        return false;
    }
    place->count = 1;
    place->points[0] = (floor_point){object->centre.x_m + (float)within_one(x) * object->half.x_m,
                                     object->centre.y_m - (float)within_one(y) * object->half.y_m};
    return true;
}

static bool change_level(const adm_object *object, const char *kind, double number, frame_time now, failure *why) {
    json_t *changes = *kind == 'g' ? json_pack("{ss sf}", "layer", object->name, "level",
                                               FULL_VOLUME * sqrt(fmax(within_one(number), 0)))
                                   : json_pack("{ss sb}", "layer", object->name, "muted", number != 0);
    const bool ok = mix_change_layer(object->session, changes, now, why);
    json_decref(changes);
    return ok;
}

bool adm_osc_take(const char *osc_path, const double *numbers, int count, frame_time now, failure *why) {
    if (strncmp(osc_path, OBJECT_PREFIX, strlen(OBJECT_PREFIX)) != 0) return true;
    char *kind;
    const long number = strtol(osc_path + strlen(OBJECT_PREFIX), &kind, 10);
    adm_object object;
    if (number < 1 || number > CONFIG_MAX_OBJECT || *kind++ != '/')
        return FAIL(why, "an address is " OBJECT_PREFIX "N/xyz, with N from 1 to %d", CONFIG_MAX_OBJECT);
    if (!find_object((int)number, now, &object, why)) return false;
    if (is(kind, "gain", count, 1) || is(kind, "mute", count, 1))
        return change_level(&object, kind, numbers[0], now, why);
    config_place place = moves_find_place(object.session, object.name, now);
    return !change_place(&object, kind, numbers, count, &place) ||
           moves_place(object.session, object.name, &place, now, why);
}
