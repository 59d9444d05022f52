#include "core/race/messages.h"

/* Each message is described once, and the description either writes or reads it. */
typedef struct {
    uint8_t *out; /* NULL when reading */
    const uint8_t *in;
    size_t at, size;
    bool ok;
} coder;

/* Well past anything honest, and small enough that no sum in the physics overflows. */
enum { MAX_COUNT = 1 << 24, MAX_DISTANCE = 2000000000, MAX_SPEED = 4 * RACE_TOP_SPEED };

static coder writer(uint8_t *message, uint8_t kind) {
    message[0] = kind;
    return (coder){.out = message, .at = 1, .ok = true};
}

static coder reader(const uint8_t *message, size_t size, uint8_t kind) {
    return (coder){.in = message, .at = 1, .size = size, .ok = size && message[0] == kind};
}

static bool is_whole(const coder *self) { return self->ok && self->at == self->size; }

/* Two's complement, with the sign moved to the lowest bit; then seven bits to a byte, lowest first. */
static void code_bits(coder *self, uint64_t *value) {
    uint64_t folded = self->out ? *value << 1 ^ -(*value >> 63) : 0;
    if (self->out) {
        for (; folded > 127; folded >>= 7) self->out[self->at++] = (uint8_t)(folded | 128);
        self->out[self->at++] = (uint8_t)folded;
        return;
    }
    for (int shift = 0; (self->ok = self->ok && self->at < self->size && shift < 64); shift += 7) {
        folded |= (uint64_t)(self->in[self->at] & 127) << shift;
        if (self->in[self->at++] < 128) break;
    }
    *value = folded >> 1 ^ -(folded & 1);
}

static void code_long(coder *self, int64_t *value, int64_t low, int64_t high) {
    uint64_t bits = (uint64_t)*value;
    code_bits(self, &bits);
    if (self->out) return;
    self->ok = self->ok && (int64_t)bits >= low && (int64_t)bits <= high;
    *value = self->ok ? (int64_t)bits : low;
}

static void code(coder *self, int32_t *value, int32_t low, int32_t high) {
    int64_t wide = *value;
    code_long(self, &wide, low, high);
    *value = (int32_t)wide;
}

static void code_setup(coder *self, heat_setup *setup, heat_role *role) {
    code(self, &setup->number, 0, INT32_MAX);
    code(self, &setup->phase, RACE_OFF, RACE_PODIUM);
    code(self, &setup->rules.seed, 0, INT32_MAX);
    code(self, &setup->rules.cars, 1, RACE_MAX_CARS);
    code(self, &setup->rules.laps, 1, RACE_MAX_LAPS);
    code(self, &setup->rules.difficulty, RACE_EASY, RACE_HARD);
    code_long(self, &setup->start_frame, 0, INT64_C(1) << 53);
    code(self, &setup->beat_frames, 0, MAX_COUNT);
    code(self, &setup->screen_count, 0, TABLE_MAX_SCREENS);
    for (int i = 0; i < setup->screen_count; i++) {
        code(self, &setup->screens[i].width, TABLE_MIN_PIXELS, TABLE_MAX_PIXELS);
        code(self, &setup->screens[i].height, TABLE_MIN_PIXELS, TABLE_MAX_PIXELS);
    }
    code(self, &setup->placed_count, 0, HEAT_MAX_PLACED);
    for (int i = 0; i < setup->placed_count; i++) {
        code(self, &setup->placed[i].x, -HEAT_PLACE_SCALE, 2 * HEAT_PLACE_SCALE);
        code(self, &setup->placed[i].y, -HEAT_PLACE_SCALE, 2 * HEAT_PLACE_SCALE);
    }
    code(self, &role->screen, -1, setup->screen_count - 1);
    code(self, &role->placed, -1, setup->placed_count - 1);
    code(self, &role->cars, 0, (1 << setup->rules.cars) - 1);
}

static void code_car(coder *self, race_car *car, heat_controls *controls) {
    code(self, &car->distance, 0, MAX_DISTANCE);
    code(self, &car->speed, 0, MAX_SPEED);
    code(self, &car->throttle, 0, 1);
    code(self, &car->swing, -MAX_COUNT, MAX_COUNT);
    code(self, &car->off_steps, 0, RACE_PENALTY_STEPS);
    code(self, &car->helped_lap, 0, 1);
    int32_t *const counts[] = {&car->slip,        &car->worst_slip,   &car->boost_steps, &car->crashes,
                               &car->laps,        &car->lap_start_ms, &car->last_lap_ms, &car->best_lap_ms,
                               &car->own_best_ms, &car->helped_steps, &car->finish_ms};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) code(self, counts[i], 0, MAX_COUNT);
    code_bits(self, &controls->throttle);
    code_bits(self, &controls->computer);
}

static void code_snapshot(coder *self, heat_snapshot *snapshot, int32_t cars) {
    code(self, &snapshot->number, 0, INT32_MAX);
    code(self, &snapshot->settled.step, RACE_FIRST_STEP, RACE_LAST_STEP);
    code(self, &snapshot->settled.end_step, 0, RACE_LAST_STEP);
    code(self, &cars, 1, RACE_MAX_CARS);
    for (int i = 0; i < cars; i++) code_car(self, &snapshot->settled.cars[i], &snapshot->controls[i]);
}

static void code_throttle(coder *self, heat_throttle *throttle) {
    code(self, &throttle->number, 0, INT32_MAX);
    code(self, &throttle->car, 0, RACE_MAX_CARS - 1);
    code(self, &throttle->step, -RACE_LAST_STEP, RACE_LAST_STEP + 1);
    code(self, &throttle->held, 0, 1);
}

size_t race_write_setup(uint8_t message[RACE_MAX_MESSAGE_BYTES], heat_setup setup, heat_role role) {
    coder out = writer(message, RACE_MESSAGE_SETUP);
    code_setup(&out, &setup, &role);
    return out.at;
}

bool race_read_setup(const uint8_t *message, size_t size, heat_setup *setup, heat_role *role) {
    coder in = reader(message, size, RACE_MESSAGE_SETUP);
    *setup = (heat_setup){0};
    *role = (heat_role){0};
    code_setup(&in, setup, role);
    return is_whole(&in);
}

size_t race_write_snapshot(uint8_t message[RACE_MAX_MESSAGE_BYTES], heat_snapshot snapshot, int32_t cars) {
    coder out = writer(message, RACE_MESSAGE_SNAPSHOT);
    code_snapshot(&out, &snapshot, cars);
    return out.at;
}

bool race_read_snapshot(const uint8_t *message, size_t size, heat_snapshot *snapshot) {
    coder in = reader(message, size, RACE_MESSAGE_SNAPSHOT);
    *snapshot = (heat_snapshot){0};
    code_snapshot(&in, snapshot, 0);
    return is_whole(&in);
}

size_t race_write_throttle(uint8_t message[RACE_MAX_MESSAGE_BYTES], heat_throttle throttle) {
    coder out = writer(message, RACE_MESSAGE_THROTTLE);
    code_throttle(&out, &throttle);
    return out.at;
}

bool race_read_throttle(const uint8_t *message, size_t size, heat_throttle *throttle) {
    coder in = reader(message, size, RACE_MESSAGE_THROTTLE);
    *throttle = (heat_throttle){0};
    code_throttle(&in, throttle);
    return is_whole(&in);
}
