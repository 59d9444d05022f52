#include "core/music/seats.h"

#include <string.h>

static layer_set layers_of_seat(seat_place place, int seat, int layer_count) {
    const int sharers = place.sharers > seat ? place.sharers : seat;
    if (place.mode == SEATS_BUILD_UP || sharers >= layer_count) return (layer_set)1 << (seat - 1) % layer_count;
    layer_set layers = 0;
    for (int layer = seat - 1; layer < layer_count; layer += sharers) layers |= (layer_set)1 << layer;
    return layers;
}

layer_set seats_layers(seat_place place, int layer_count) {
    if (place.seat < 1 || place.mode == SEATS_PINNED) return 0;
    layer_set layers = layers_of_seat(place, place.seat, layer_count);
    for (seat_set rest = place.covers; rest; rest &= rest - 1)
        layers |= layers_of_seat(place, __builtin_ctzll(rest) + 1, layer_count);
    return layers;
}

int seating_index_at(const seating *seats, int64_t frame) {
    int index = seats->count - 1;
    while (index >= 0 && seats->places[index].start_frame > frame) index--;
    return index;
}

void seating_move(seating *seats, seat_place place, int64_t past_frame) {
    seats->count = seating_index_at(seats, place.start_frame - 1) + 1;
    int first = seating_index_at(seats, past_frame);
    if (first < 1) first = seats->count == SEATING_MAX_PLACES;
    seats->count -= first;
    memmove(seats->places, seats->places + first, seats->count * sizeof *seats->places);
    seats->places[seats->count++] = place;
}
