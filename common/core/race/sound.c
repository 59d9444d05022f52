#include "core/race/sound.h"

#include <math.h>

#include "core/race/whole.h"

/* A phone's screen is about 40 cm tall to the ear, so a car at its far end is a few decibels down. */
static const float METRES_A_UNIT = 0.0005F, SOUND_SPEED_MPS = 7; /* Doppler of 4% at top speed */
static const float QUARTER_TURN = 1.5707963F, RIDING_BEHIND = 90, SKID_SLIP = 0.15F;
enum { SKID_REST_FRAMES = SONG_RATE / 3 };

bool race_sound_init(race_sound *self, const sound_bank *bank, double rate_hz, int outputs) {
    soundscape_settings settings = soundscape_defaults();
    settings.space.sound_speed_mps = SOUND_SPEED_MPS;
    self->counted_heat = -1;
    return soundscape_init(&self->scape, bank, rate_hz, outputs, settings);
}

bool race_sound_change_bank(race_sound *self, const sound_bank *bank) {
    for (const sound_source *each = self->scape.sources; each < self->scape.sources + SOUNDSCAPE_MAX_SOURCES; each++)
        if (each->state >= SOURCE_PLAYING && !each->is_engine) return false;
    self->scape.bank = bank;
    return true;
}

static sound_motion motion_of(const car_view *car) {
    return (sound_motion){car->x * METRES_A_UNIT, car->y * METRES_A_UNIT, car->velocity_x * METRES_A_UNIT,
                          car->velocity_y * METRES_A_UNIT};
}

/* Facing up the screen from its lower half, so that most of the road is in view and the rest is behind. */
static sound_listener seated_at(const table *screens, int x, bool mine) {
    return (sound_listener){.at = {(float)x * METRES_A_UNIT, (float)screens->height / 4 * METRES_A_UNIT, 0, 0},
                            .mine = mine};
}

/* Facing the middle of the table. */
static sound_listener placed_at(const table *screens, heat_place place, bool mine) {
    const float width = (float)screens->width * METRES_A_UNIT, height = (float)screens->height * METRES_A_UNIT;
    const float x = width * (float)place.x / HEAT_PLACE_SCALE, y = height * ((float)place.y / HEAT_PLACE_SCALE - 0.5F);
    return (sound_listener){.at = {x, y, 0, 0}, .heading_rad = atan2f(width / 2 - x, y), .mine = mine};
}

static sound_listener riding_behind(const car_view *car) {
    sound_listener rider = {.at = motion_of(car), .heading_rad = car->heading + QUARTER_TURN, .mine = true};
    rider.at.x_m -= RIDING_BEHIND * METRES_A_UNIT * cosf(car->heading);
    rider.at.y_m -= RIDING_BEHIND * METRES_A_UNIT * sinf(car->heading);
    return rider;
}

static void set_listeners(race_sound *self, const race_view *view, const car_view *cars) {
    sound_listener listeners[TABLE_MAX_SCREENS + HEAT_MAX_PLACED];
    const table *screens = &view->road.screens;
    const heat_role role = view->role;
    const bool by_table = role.screen >= 0 || role.placed >= 0;
    int count = 0;
    for (int i = 0; by_table && i < view->setup.screen_count; i++)
        listeners[count++] =
            seated_at(screens, screens->screens[i].left + screens->screens[i].width / 2, i == role.screen);
    for (int i = 0; by_table && i < view->setup.placed_count; i++)
        listeners[count++] = placed_at(screens, view->setup.placed[i], i == role.placed);
    for (int i = 0; !by_table && i < view->setup.rules.cars && count < AUDIENCE_MAX_MINE; i++)
        if (role.cars >> i & 1) listeners[count++] = riding_behind(&cars[i]);
    if (!count) listeners[count++] = seated_at(screens, screens->width / 2, true);
    for (int i = 0; i < count; i++) listeners[i].right_output = least(1, self->scape.outputs - 1);
    soundscape_set_listeners(&self->scape, listeners, count);
}

static void set_engines(race_sound *self, const race_view *view, const car_view *cars, unsigned thumbs) {
    sound_car engines[2 * RACE_MAX_CARS];
    int count = 0;
    for (int i = 0; i < view->setup.rules.cars; i++) {
        const sound_car engine = {i, motion_of(&cars[i]), cars[i].speed, cars[i].throttle && !cars[i].off, false};
        engines[count++] = engine;
        if (view->role.cars >> i & 1)
            engines[count++] = (sound_car){i, engine.at, engine.speed_share, thumbs >> i & 1, true};
    }
    soundscape_set_cars(&self->scape, engines, count);
}

static void cue_countdown(race_sound *self, const race_view *view, const car_view *cars) {
    const heat_setup *setup = &view->setup;
    soundscape_cancel_sprites(&self->scape);
    for (int beat = HEAT_COUNT_BEATS; beat >= 0; beat--)
        soundscape_play(&self->scape, (sound_sprite){.name = beat ? SOUND_COUNTDOWN : SOUND_START,
                                                     .frame = (double)(setup->start_frame - beat * setup->beat_frames),
                                                     .everywhere = true});
    for (int i = 0; i < setup->rules.cars; i++) {
        self->heard[i].laps = cars[i].laps;
        self->heard[i].off = self->heard[i].skids = false;
        self->heard[i].noisy_frame = 0;
    }
    self->counted_heat = setup->number;
}

/* By what is seen now and was not before, so a crash that is learnt of late is still heard, once. */
static void cue_events(race_sound *self, int index, const car_view *car, bool is_own, double frame) {
    const sound_motion at = motion_of(car);
    sound_sprite sprite = {.name = SOUND_COUNT, .frame = frame, .x_m = at.x_m, .y_m = at.y_m};
    const bool skids = car->slip > SKID_SLIP;
    if (car->laps > self->heard[index].laps) {
        self->heard[index].laps = car->laps;
        sprite.everywhere = is_own || (car->finish_ms && car->position == 1);
        if (sprite.everywhere) sprite.name = car->finish_ms ? SOUND_FINISH : SOUND_LAP;
    } else if (car->off && !self->heard[index].off) {
        sprite.name = SOUND_CRASH;
    } else if (skids && !self->heard[index].skids && frame > self->heard[index].noisy_frame + SKID_REST_FRAMES) {
        sprite.name = SOUND_SKID;
        self->heard[index].noisy_frame = frame;
    }
    self->heard[index].off = car->off;
    self->heard[index].skids = skids;
    if (sprite.name != SOUND_COUNT) soundscape_play(&self->scape, sprite);
}

void race_sound_follow(race_sound *self, const race_view *view, double frame, unsigned thumbs) {
    if (!race_phase_is_live((race_phase)view->setup.phase)) {
        soundscape_set_cars(&self->scape, NULL, 0);
        soundscape_cancel_sprites(&self->scape);
        self->counted_heat = -1;
        return;
    }
    car_view cars[RACE_MAX_CARS];
    race_view_cars(view, frame, cars);
    set_listeners(self, view, cars);
    set_engines(self, view, cars, thumbs);
    if (self->counted_heat != view->setup.number) cue_countdown(self, view, cars);
    for (int i = 0; i < view->setup.rules.cars; i++) cue_events(self, i, &cars[i], view->role.cars >> i & 1, frame);
}
