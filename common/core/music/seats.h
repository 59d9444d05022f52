/* Which layers a seat plays, and when a speaker's seat changes. Real-time safe. */
#pragma once

#include <stdint.h>

enum { SEATING_MAX_PLACES = 8 };

typedef enum { SEATS_BUILD_UP, SEATS_SPREAD, SEATS_PINNED, SEAT_MODE_COUNT } seat_mode;

/* Bit n is layer n. */
typedef uint64_t layer_set;

/* Bit n is seat n + 1. */
typedef uint64_t seat_set;

/* In force from its start until the next place's. */
/* Which channel a speaker plays of a stereo song that has one layer. */
typedef enum { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT } speaker_side;

typedef struct {
    int64_t start_frame;
    seat_mode mode;
    int seat;        /* from 1; 0 plays nothing */
    int sharers;     /* in `spread`, how many seats the layers are dealt to; this seat counts even if it is higher */
    seat_set covers; /* further seats, whose speakers are silent, and whose layers it plays as well */
} seat_place;

/* Zero has no seat. */
typedef struct {
    int count;
    seat_place places[SEATING_MAX_PLACES]; /* earliest first */
} seating;

/* None in `pinned`, where the seat has no say. */
layer_set seats_layers(seat_place place, int layer_count);

/* The index of the place in force, or -1 before the first. */
int seating_index_at(const seating *seats, int64_t frame);

/* Adds a place in the stead of any that start no earlier, and drops those that ended before `past_frame`. */
void seating_move(seating *seats, seat_place place, int64_t past_frame);
