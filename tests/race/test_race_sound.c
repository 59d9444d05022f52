/* Renders a race with a bank of plain tones: silent but for the sounds that a test listens for. */
#include <math.h>
#include <stdlib.h>

#include "core/race/sound.h"
#include "tests/race/tables.h"
#include "tests/support/check.h"

enum { BLOCK = 240, ENGINE_FRAMES = SOUND_LOOP_END_FRAME, SPRITE_FRAMES = SONG_RATE / 10 };

typedef struct {
    race_view view;
    race_sound sound;
    float out[BLOCK];
} device;

static device devices[3];

static sound_bank *bank_of(unsigned sounding) {
    sound_bank *bank = calloc(1, sizeof *bank + SOUND_BANK_MAX_FRAMES * sizeof(float));
    for (int name = 0; name < SOUND_COUNT; name++) {
        const int frames = name < SOUND_COUNTDOWN ? ENGINE_FRAMES : SPRITE_FRAMES;
        bank->frames += SOUND_GUARD_FRAMES;
        bank->regions[name] = (sound_region){bank->frames, frames};
        for (int i = 0; sounding >> name & 1 && i < frames + (name < SOUND_COUNTDOWN ? SOUND_GUARD_FRAMES : 0); i++)
            bank->samples[bank->frames + i] = 0.3F * (float)cos(2 * M_PI * i / 48);
        bank->frames += frames + SOUND_GUARD_FRAMES;
    }
    return bank;
}

/* One car, which the computer drives. */
static heat_setup seat(const sound_bank *bank, int screens, int placed) {
    heat_setup setup = seeded_heat(screens);
    setup.rules = (race_rules){5, 1, 2, RACE_HARD};
    setup.placed_count = placed;
    setup.placed[0] = (heat_place){HEAT_PLACE_SCALE * 11 / 10, HEAT_PLACE_SCALE / 2};
    for (int i = 0; i < screens; i++) setup.screens[i] = (screen_shape){390, 750};
    for (int i = 0; i < screens + placed; i++) {
        uint8_t message[RACE_MAX_MESSAGE_BYTES];
        const heat_role role = {i < screens ? i : -1, i < screens ? -1 : 0, 0};
        devices[i].view = (race_view){0};
        assert_true(race_view_take(&devices[i].view, message, race_write_setup(message, setup, role), 0));
        devices[i].view.latest.controls[0].computer = UINT64_MAX;
        assert_true(race_sound_init(&devices[i].sound, bank, SONG_RATE, 1));
    }
    return setup;
}

static double render_power(device *own, double frame, unsigned thumbs) {
    race_view *view = &own->view;
    heat_settle(&view->latest, &view->setup.rules, &view->road, heat_step_at(&view->setup, frame));
    race_sound_follow(&own->sound, view, frame, thumbs);
    soundscape_render(&own->sound.scape, frame, own->out, BLOCK);
    double power = 0;
    for (int i = 0; i < BLOCK; i++) power += own->out[i] * own->out[i] / BLOCK;
    return power;
}

static void the_countdown_and_the_start_fall_on_their_frames(void **unused) {
    (void)unused;
    sound_bank *bank = bank_of(1 << SOUND_COUNTDOWN | 1 << SOUND_START);
    const heat_setup setup = seat(bank, 1, 0);
    int heard = 0;
    int64_t last_loud = 0;
    for (int64_t frame = setup.start_frame - 100007; frame < setup.start_frame + SONG_RATE; frame += BLOCK) {
        render_power(&devices[0], (double)frame, 0);
        for (int i = 0; i < BLOCK; i++) {
            if (fabsf(devices[0].out[i]) < 0.01F) continue;
            const int64_t due = setup.start_frame + (heard - HEAT_COUNT_BEATS) * setup.beat_frames;
            if (frame + i - last_loud > SPRITE_FRAMES && ++heard) assert_in_range(frame + i, due - 1, due + 2);
            last_loud = frame + i;
        }
    }
    assert_int_equal(heard, HEAT_COUNT_BEATS + 1);
    free(bank);
}

static void an_engine_is_heard_from_the_screen_or_speaker_that_the_car_is_at(void **unused) {
    (void)unused;
    sound_bank *bank = bank_of(1 << SOUND_ACCELERATION | 1 << SOUND_REV_DOWN | 1 << SOUND_IDLE);
    const heat_setup setup = seat(bank, 2, 1);
    const float width = (float)devices[0].view.road.screens.width;
    int loudest_count[3] = {0};
    for (int64_t frame = setup.start_frame; frame < setup.start_frame + 12 * SONG_RATE; frame += BLOCK) {
        double powers[3];
        int loudest = 0;
        for (int i = 0; i < 3; i++)
            if ((powers[i] = render_power(&devices[i], (double)frame, 0)) > powers[loudest]) loudest = i;
        car_view cars[RACE_MAX_CARS];
        race_view_cars(&devices[0].view, (double)frame, cars);
        if (frame < setup.start_frame + SONG_RATE / 10) continue;
        assert_true(powers[loudest] > 1e-5);
        if (cars[0].x < 0.3 * width) assert_true(powers[1] == 0 && powers[2] == 0);
        if (cars[0].x > 0.65 * width) assert_true(powers[0] == 0);
        loudest_count[loudest]++;
    }
    for (int i = 0; i < 3; i++) assert_true(loudest_count[i] > 50);
    free(bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_countdown_and_the_start_fall_on_their_frames),
        cmocka_unit_test(an_engine_is_heard_from_the_screen_or_speaker_that_the_car_is_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
