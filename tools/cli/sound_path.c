#include "tools/cli/sound_path.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "os/arguments.h"

static const double MAX_SECONDS = 1e6, MAX_AZIMUTH_DEG = 1e6, MIN_DISTANCE_M = 0.2, MAX_DISTANCE_M = 1e4;
static const double MIN_STEP_S = 0.01;

static double read_azimuth(const char *what, const char *text) {
    return arguments_number(what, text, -MAX_AZIMUTH_DEG, MAX_AZIMUTH_DEG);
}

static double read_distance(const char *what, const char *text) {
    return arguments_number(what, text, MIN_DISTANCE_M, MAX_DISTANCE_M);
}

static sound_path_point read_point(const char *text, int length, double usual_distance_m) {
    char copy[128], *rest = copy;
    const bool whole = snprintf(copy, sizeof copy, "%.*s", length, text) < (int)sizeof copy;
    const char *seconds = strsep(&rest, ":"), *azimuth = strsep(&rest, ":");
    if (!whole || !azimuth) arguments_reject("--path takes SECONDS:DEGREES[:METRES],... not \"%s\"", text);
    return (sound_path_point){arguments_number("--path's SECONDS", seconds, 0, MAX_SECONDS),
                              read_azimuth("--path's DEGREES", azimuth),
                              rest ? read_distance("--path's METRES", rest) : usual_distance_m};
}

void sound_path_read(sound_path *path, const char *points, const char *azimuth, const char *distance) {
    const double distance_m = read_distance("--distance", distance);
    path->count = 0;
    if (azimuth) path->points[path->count++] = (sound_path_point){0, read_azimuth("--azimuth", azimuth), distance_m};
    while (points) {
        if (path->count == SOUND_PATH_MAX_POINTS)
            arguments_reject("--path is over the limit of %d points", SOUND_PATH_MAX_POINTS);
        const int length = (int)strcspn(points, ",");
        const sound_path_point point = read_point(points, length, distance_m);
        if (path->count && point.seconds - path->points[path->count - 1].seconds < 0.999 * MIN_STEP_S)
            arguments_reject("--path: \"%.*s\" must be at least %g s after the point before", length, points,
                             MIN_STEP_S);
        path->points[path->count++] = point;
        points = points[length] ? points + length + 1 : NULL;
    }
}

sound_motion sound_path_motion(const sound_path *path, double seconds) {
    const sound_path_point *from = path->points, *last = from + path->count - 1;
    while (from < last && from[1].seconds <= seconds) from++;
    const sound_path_point *to = from < last && seconds >= from->seconds ? from + 1 : from;
    const double span_s = to == from ? 1 : to->seconds - from->seconds, since_s = seconds - from->seconds;
    const double turn_rad_s = (to->azimuth_deg - from->azimuth_deg) / span_s * M_PI / 180;
    const double outward_mps = (to->distance_m - from->distance_m) / span_s;
    const double azimuth = from->azimuth_deg * M_PI / 180 + turn_rad_s * since_s;
    const double distance_m = from->distance_m + outward_mps * since_s, round_mps = distance_m * turn_rad_s;
    const double x = sin(azimuth), y = -cos(azimuth);
    return (sound_motion){(float)(distance_m * x), (float)(distance_m * y), (float)(outward_mps * x - round_mps * y),
                          (float)(outward_mps * y + round_mps * x)};
}
