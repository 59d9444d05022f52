#include "core/music/sound_path.h"

#include <math.h>

static double distance_m(floor_point a, floor_point b) { return hypotf(a.x_m - b.x_m, a.y_m - b.y_m); }

sound_path sound_path_through(const floor_point *points, int count, int frames, bool loops, panning_style style) {
    sound_path path = {.count = count + (loops && count > 1), .loops = loops && count > 1, .style = style};
    double along_m[PATH_MAX_STOPS] = {0};
    for (int i = 0; i < path.count; i++) {
        path.stops[i].at = points[i % count];
        if (i) along_m[i] = along_m[i - 1] + distance_m(path.stops[i - 1].at, path.stops[i].at);
    }
    const double length_m = along_m[path.count - 1];
    for (int i = 1; i < path.count; i++)
        path.stops[i].frame = length_m > 0 ? (int32_t)lround(frames * along_m[i] / length_m) : frames;
    return path;
}

floor_point sound_path_at(const sound_path *self, int64_t frame, int64_t age_frames) {
    const path_stop *stop = self->stops, *last = stop + self->count - 1;
    int64_t along = frame - self->start_frame;
    if (self->loops && last->frame) along = age_frames % last->frame;
    if (self->loops && along < 0) along += last->frame;
    while (stop < last && stop[1].frame <= along) stop++;
    if (stop == last || along <= stop->frame) return stop->at;
    const float share = (float)(along - stop->frame) / (float)(stop[1].frame - stop->frame);
    return (floor_point){stop->at.x_m + share * (stop[1].at.x_m - stop->at.x_m),
                         stop->at.y_m + share * (stop[1].at.y_m - stop->at.y_m)};
}

void sound_path_steer(sound_path *self, int64_t since_frame, int64_t frame, int64_t age_frames, floor_point target,
                      int glide_frames) {
    const sound_path old = *self;
    const int32_t turn = (int32_t)(frame - since_frame);
    *self = (sound_path){.start_frame = since_frame, .style = old.style};
    if (old.count) {
        int end = old.loops ? 0 : old.count, first = 0;
        while (end && old.start_frame + old.stops[end - 1].frame >= frame) end--;
        while (first < end &&
               (old.start_frame + old.stops[first].frame <= since_frame || end - first > PATH_MAX_STOPS - 3))
            first++;
        self->stops[self->count++] = (path_stop){0, sound_path_at(&old, since_frame, age_frames - turn)};
        for (const path_stop *stop = old.stops + first; stop < old.stops + end; stop++)
            self->stops[self->count++] = (path_stop){(int32_t)(old.start_frame + stop->frame - since_frame), stop->at};
        self->stops[self->count++] = (path_stop){turn, sound_path_at(&old, frame, age_frames)};
    }
    self->stops[self->count++] = (path_stop){turn + glide_frames, target};
}
