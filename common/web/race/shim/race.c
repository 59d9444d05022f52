/* Exports a race to game.js and engines.js. Frames are server time, and lengths are track units. */
#include <stdlib.h>
#include <string.h>

#include "core/music/score.h"
#include "core/race/sound.h"
#include "web/export.h"

enum { CHUNK_FRAMES = 256, KEPT_CHUNKS = 32 };

static race_view view;
static uint8_t message[RACE_MAX_MESSAGE_BYTES];
static sound_bank *bank, *next_bank;
static race_sound *sound; /* and after it, the sound as it was before each of the latest chunks */
static float music_gain;

/* Where race_take() finds a message and race_drive() leaves one. */
uint8_t *EXPORT(race_message)(void) { return message; }

int EXPORT(race_message_limit)(void) { return sizeof message; }

bool EXPORT(race_take)(int size, double frame) { return race_view_take(&view, message, size, frame); }

int EXPORT(race_drive)(int car, bool held, double frame) {
    return (int)race_view_drive(&view, car, held, frame, message);
}

int EXPORT(race_traffic_ms)(void) { return HEAT_TRAFFIC_MS; }

const double *EXPORT(race_heat)(void) {
    const heat_setup *setup = &view.setup;
    const double found[] = {
        setup->number,
        race_phase_is_live((race_phase)setup->phase),
        setup->rules.seed,
        setup->rules.cars,
        setup->rules.laps,
        (double)setup->start_frame,
        setup->beat_frames,
        setup->screen_count,
        view.role.screen,
        view.role.cars,
        (double)view.road.length / TRACK_TICKS,
        view.road.screens.width,
        view.road.screens.height,
        track_lane_width(setup->rules.cars),
        view.road.piece_count,
        view.road.bridge_count,
    };
    static double results[sizeof found / sizeof *found];
    return memcpy(results, found, sizeof found);
}

const car_view *EXPORT(race_cars)(double frame) {
    static car_view cars[RACE_MAX_CARS];
    race_view_cars(&view, frame, cars);
    return cars;
}

const table_screen *EXPORT(race_screen)(int index) { return &view.road.screens.screens[index]; }

const float *EXPORT(race_piece)(int index) {
    static float found[3];
    const track_piece *piece = &view.road.pieces[index];
    found[0] = (float)piece->start / TRACK_TICKS;
    found[1] = (float)piece->length / TRACK_TICKS;
    found[2] = (float)piece->radius;
    return found;
}

double EXPORT(race_bridge)(int index) { return (double)view.road.bridges[index] / TRACK_TICKS; }

float EXPORT(race_lane_aside)(int lane) { return track_lane_aside(lane, view.setup.rules.cars); }

const track_pose *EXPORT(race_pose)(double distance, float aside) {
    static track_pose pose;
    pose = track_pose_at(&view.road, (int32_t)(distance * TRACK_TICKS), aside);
    return &pose;
}

/* Room for the bytes that loadEffects() or withSprites() gives. They are used from the first chunk in which no sprite
 * sounds. */
sound_bank *EXPORT(sound_bank_room)(int size) {
    free(next_bank);
    return next_bank = malloc(size);
}

static void take_next_bank(void) {
    free(bank);
    bank = next_bank;
    next_bank = NULL;
}

/* False if the bank is unfit. */
bool EXPORT(sound_open)(double rate_hz) {
    if (!sound) sound = calloc(1 + KEPT_CHUNKS, sizeof *sound);
    if (next_bank) take_next_bank();
    return race_sound_init(sound, bank, rate_hz, 2);
}

int EXPORT(sound_chunk_frames)(void) { return CHUNK_FRAMES; }

int EXPORT(sound_kept_chunks)(void) { return KEPT_CHUNKS; }

/* Interleaved stereo. `index` names the chunk to sound_rewind(). */
const float *EXPORT(sound_render)(int index, double frame, unsigned thumbs, double volume) {
    static float chunk[2 * CHUNK_FRAMES], gain;
    if (next_bank && race_sound_change_bank(sound, next_bank)) {
        take_next_bank();
        for (int i = 1; i <= KEPT_CHUNKS; i++) sound[i] = *sound; /* or a rewind would bring the old bank back */
    }
    sound[1 + index % KEPT_CHUNKS] = *sound;
    race_sound_follow(sound, &view, frame, thumbs);
    music_gain = soundscape_render(&sound->scape, frame, chunk, CHUNK_FRAMES);
    const float step = (score_gain_of_volume(volume) - gain) / (2 * CHUNK_FRAMES);
    for (int i = 0; i < 2 * CHUNK_FRAMES; i++) chunk[i] *= gain + step * (float)i;
    gain = score_gain_of_volume(volume);
    return chunk;
}

/* What the music should be at by the end of the latest chunk. */
float EXPORT(sound_music_gain)(void) { return music_gain; }

/* To before one of the kept chunks, so that it can be rendered anew and still follow on from the one before. */
void EXPORT(sound_rewind)(int index) { *sound = sound[1 + index % KEPT_CHUNKS]; }
