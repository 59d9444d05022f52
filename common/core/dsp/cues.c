#include "core/dsp/cues.h"

#include <math.h>
#include <string.h>

/* Loudspeakers stand metres apart, and a sound should not sag between two of them. */
static const double NEAR_M = 3;
enum {
    WARNING_FRAMES = SONG_RATE / 10,
    RINGING_FRAMES = 6 * SONG_RATE, /* the longest sprite, and the music's recovery from it */
};

static float leg_m(const cue *self, int leg) {
    return hypotf(self->path[leg + 1].x_m - self->path[leg].x_m, self->path[leg + 1].y_m - self->path[leg].y_m);
}

static sound_motion motion_at(const cue *self, double frame) {
    float length_m = 0;
    for (int leg = 0; leg + 1 < self->point_count; leg++) length_m += leg_m(self, leg);
    const float speed_mps = length_m * SONG_RATE / (float)self->frames;
    float along_m = speed_mps * (float)((frame - (double)self->start_frame) / SONG_RATE);
    int leg = 0;
    for (; leg + 1 < self->point_count && along_m >= leg_m(self, leg); leg++) along_m -= leg_m(self, leg);
    const floor_point *from = &self->path[leg];
    if (leg + 1 == self->point_count || along_m < 0) return (sound_motion){from->x_m, from->y_m, 0, 0};
    const float x = (from[1].x_m - from->x_m) / leg_m(self, leg), y = (from[1].y_m - from->y_m) / leg_m(self, leg);
    return (sound_motion){from->x_m + x * along_m, from->y_m + y * along_m, x * speed_mps, y * speed_mps};
}

int64_t cue_end_frame(const cue *self) { return self->start_frame + self->frames + RINGING_FRAMES; }

bool cue_player_init(cue_player *self, const sound_bank *bank, double rate_hz) {
    soundscape_settings settings = {spatial_defaults(), CUES_MAX};
    settings.space.field_of_view_deg = 360;
    settings.space.near_m = NEAR_M;
    memset(self->begun, 0, sizeof self->begun);
    self->next_begun = 0;
    self->busy_until_frame = -INFINITY;
    return soundscape_init(&self->scape, bank, rate_hz, 1, settings);
}

static void follow_sprite(cue_player *self, const cue *sprite, sound_motion at) {
    int found = 0;
    while (found < CUES_MAX && self->begun[found] != sprite->id) found++;
    if (found == CUES_MAX) {
        self->begun[self->next_begun] = sprite->id;
        self->next_begun = (self->next_begun + 1) % CUES_MAX;
        soundscape_play(&self->scape,
                        (sound_sprite){.name = sprite->name, .frame = (double)sprite->start_frame, .id = sprite->id});
    }
    soundscape_move_sprite(&self->scape, sprite->id, at);
}

bool cue_player_follow(cue_player *self, const cue_sheet *sheet, int own_listener, double frame) {
    sound_car engines[CUES_MAX];
    int engine_count = 0;
    for (const cue *one = sheet->cues; one < sheet->cues + sheet->cue_count; one++) {
        const double age = frame - (double)one->start_frame;
        if (age < -WARNING_FRAMES || frame > (double)cue_end_frame(one)) continue;
        self->busy_until_frame = frame + RINGING_FRAMES;
        if (one->name != SOUND_ACCELERATION)
            follow_sprite(self, one, motion_at(one, frame));
        else if (age >= 0 && age < one->frames)
            engines[engine_count++] = (sound_car){one->id % CUES_MAX, motion_at(one, frame), 1, true, false};
    }
    if (fabs(self->busy_until_frame - frame) > 2 * RINGING_FRAMES || frame > self->busy_until_frame) return false;
    sound_listener listeners[AUDIENCE_MAX_LISTENERS];
    for (int i = 0; i < sheet->listener_count; i++)
        listeners[i] =
            (sound_listener){.at = {sheet->listeners[i].x_m, sheet->listeners[i].y_m, 0, 0}, .mine = i == own_listener};
    soundscape_set_listeners(&self->scape, listeners, sheet->listener_count);
    soundscape_set_cars(&self->scape, engines, engine_count);
    return true;
}
