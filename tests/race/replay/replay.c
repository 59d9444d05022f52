#include "tests/race/replay/replay.h"

#include "core/race/messages.h"
#include "tests/race/tables.h"

#ifdef __wasm__
__attribute__((export_name("replay")))
#endif
uint32_t
replay(uint32_t seed) {
    static track road;
    const heat_setup setup = seeded_heat(seed);
    lay_track(&road, &setup);
    uint32_t digest = 0;
    for (int i = 0; i < road.piece_count; i++)
        digest = dice_mix(dice_mix(digest, road.pieces[i].length), road.pieces[i].radius);
    heat_snapshot heat = {.settled = race_on_grid()};
    while (heat.settled.step < heat.settled.end_step) {
        race_input input = {.computers = 0xaa};
        for (int car = 0; car < RACE_MAX_CARS; car++)
            input.throttles |= (unsigned)restless_thumb(seed, car, heat.settled.step) << car;
        race_step(&heat.settled, &setup.rules, &road, input);
        uint8_t message[RACE_MAX_MESSAGE_BYTES];
        const size_t size = race_write_snapshot(message, heat, setup.rules.cars);
        for (size_t i = 0; i < size; i++) digest = digest * 31 + message[i];
    }
    return digest;
}
