/* A race's messages, as they are drawn and heard. Each has before it a byte for its size and one for the steps that
 * pass after it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/race/sound.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/playing.h"

enum { MAX_MESSAGES = 8 };

static race_view view;
static race_sound sound;

static void watch(double frame) {
    car_view cars[RACE_MAX_CARS];
    race_view_cars(&view, frame, cars);
    for (int i = 0; i < view.setup.rules.cars; i++) REQUIRE(isfinite(cars[i].x + cars[i].y + cars[i].heading));
    race_sound_follow(&sound, &view, frame, 1);
    playing_mix(&sound.scape, frame);
}

static void drive(bool held, double frame) {
    uint8_t message[RACE_MAX_MESSAGE_BYTES];
    heat_throttle throttle;
    const size_t size = race_view_drive(&view, 0, held, frame, message);
    REQUIRE(!size || race_read_throttle(message, size, &throttle));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    memset(&view, 0, sizeof view);
    REQUIRE(race_sound_init(&sound, playing_bank(), SONG_RATE, 2));
    double frame = 0;
    for (int i = 0; i < MAX_MESSAGES && input.size; i++) {
        size = fuzz_take_number(&input, 1);
        const int steps = (int)fuzz_take_number(&input, 1);
        uint8_t *message = fuzz_take_bytes(&input, &size);
        heat_throttle throttle;
        REQUIRE(!race_read_throttle(message, size, &throttle) || throttle.car < RACE_MAX_CARS);
        race_view_take(&view, message, size, frame);
        free(message);
        /* An odd count is from the settled step, wherever the message has put that. */
        if (steps % 2) frame = (double)view.setup.start_frame + (double)view.latest.settled.step * RACE_STEP_FRAMES;
        frame += steps * RACE_STEP_FRAMES + 1;
        drive(steps & 2, frame);
        watch(frame);
    }
    return 0;
}
