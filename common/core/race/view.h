/* A client's side of a race: it takes the server's messages and says where the cars are at any server time.
 * Plain data with no pointers, so a copy can go to an audio thread. Frames are server time. Zero is no race. */
#pragma once

#include "core/race/messages.h"

enum { VIEW_MAX_PRESSES = 32 };

typedef struct {
    float x, y, heading;          /* in track units, as it is drawn: in its lane, sliding, or tumbling off */
    float velocity_x, velocity_y; /* units a second */
    float speed;                  /* 1 is top speed */
    float slip;                   /* at 1 it leaves its slot */
    float lift;                   /* 0 to 1, while it is in the air or being put back */
    int32_t throttle, boosted, off, on_bridge, computer; /* each 0 or 1 */
    int32_t position, laps, crashes;
    int32_t lap_ms, last_lap_ms, best_lap_ms, finish_ms;
} car_view;

typedef struct {
    heat_setup setup;
    heat_role role;
    track road;
    heat_snapshot latest;
    struct {
        int count;
        heat_throttle changes[VIEW_MAX_PRESSES]; /* earliest first */
    } own[RACE_MAX_CARS];
    /* What is left of the differences between old predictions and new, at `corrected_frame`. */
    float error_x[RACE_MAX_CARS], error_y[RACE_MAX_CARS];
    double corrected_frame;
} race_view;

/* False if it is no race message, or a malformed one. A new track takes a few milliseconds. */
bool race_view_take(race_view *self, const uint8_t *message, size_t size, double now_frame);

/* Notes whether the thumb is down, and writes the message to send; returns its size, or 0 if there is none.
 * Call it at every change, and every HEAT_TRAFFIC_MS besides: in silence the computer takes over. */
size_t race_view_drive(race_view *self, int car, bool held, double now_frame, uint8_t message[RACE_MAX_MESSAGE_BYTES]);

/* Fills in `setup.rules.cars` cars. Real-time safe. */
void race_view_cars(const race_view *self, double frame, car_view cars[RACE_MAX_CARS]);
