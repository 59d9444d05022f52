/* Which layers seats play, and which segments that keeps on the shelf. */
#include "core/music/prefetch_order.h"
#include "core/music/requests.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"

static void build_up_adds_layers_in_order_and_doubles_evenly(void **state) {
    (void)state;
    for (int layers = 1; layers <= SONG_MAX_LAYERS; layers++)
        for (int seat = 1, layer = 0; seat <= 200; seat++, layer = layer + 1 == layers ? 0 : layer + 1)
            assert_int_equal(seats_layers((seat_place){.mode = SEATS_BUILD_UP, .seat = seat}, layers),
                             (layer_set)1 << layer);
    assert_int_equal(seats_layers((seat_place){.seat = 0}, 6), 0);
}

static void spread_sounds_every_layer_with_fair_shares(void **state) {
    (void)state;
    for (int layers = 1; layers <= SONG_MAX_LAYERS; layers++)
        for (int seats = 1; seats <= 70; seats++) {
            layer_set all = 0;
            int total = 0;
            for (int seat = 1; seat <= seats; seat++) {
                const layer_set own = seats_layers((seat_place){0, SEATS_SPREAD, seat, seats, 0}, layers);
                assert_in_range(__builtin_popcountll(own), seats < layers ? layers / seats : 1,
                                (layers + seats - 1) / seats);
                total += __builtin_popcountll(own);
                all |= own;
            }
            assert_int_equal(__builtin_popcountll(all), layers);
            assert_int_equal(total, seats > layers ? seats : layers);
        }
}

static void moves_keep_the_place_in_force_and_stay_bounded(void **state) {
    (void)state;
    seating seats = {0};
    seating_move(&seats, (seat_place){.start_frame = 0, .seat = 5}, 0);
    seating_move(&seats, (seat_place){.start_frame = 200, .seat = 4}, 50);
    seating_move(&seats, (seat_place){.start_frame = 200, .seat = 3}, 60);
    assert_int_equal(seats.places[seating_index_at(&seats, 199)].seat, 5);
    assert_int_equal(seats.places[seating_index_at(&seats, 200)].seat, 3);
    for (int i = 0; i < 50; i++) seating_move(&seats, (seat_place){.start_frame = 300 + i, .seat = i}, 60);
    assert_int_equal(seats.count, SEATING_MAX_PLACES);
    assert_int_equal(seats.places[seating_index_at(&seats, 1000)].seat, 49);
}

/* Returns how many segments were loaded in ten minutes. */
static int count_loads(const song_shape *song) {
    static shelf held;
    static shelf_needs needs;
    score music = made_song_score(1);
    request_song(&music.timeline, song, -1);
    request_play(&music.timeline, 0);
    int loads = held.count = 0;
    for (int64_t frame = 0; frame < 600 * SONG_RATE; frame += SONG_RATE) {
        shelf_find_needs(&music, frame, SHELF_AHEAD_FRAMES, &needs);
        for (segment_audio surplus; shelf_take_surplus(&held, &needs, &surplus);) {
        }
        for (int i = 0; i < needs.count; i++)
            if (!shelf_has(&held, needs.keys[i])) loads += shelf_add(&held, (segment_audio){.key = needs.keys[i]});
        assert_in_range(held.count, 1, SHELF_SEGMENTS_PER_LAYER);
    }
    return loads;
}

static void a_loop_is_loaded_once_and_a_long_piece_passes_through(void **state) {
    (void)state;
    const song_shape loop = made_song_shape(100, 4, 8, 1, 2), piece = made_song_shape(0, 0, 840 * SONG_RATE, 1, 1);
    assert_int_equal(count_loads(&loop), 5);
    assert_int_equal(count_loads(&piece), 151);
}

static void prefetching_lists_each_segment_of_the_seat_once(void **state) {
    (void)state;
    const song_shape song = made_song_shape(120, 4, 8, 3, 5);
    static shelf_needs needs;
    score music = made_song_score(2);
    request_song(&music.timeline, &song, -1);
    request_play(&music.timeline, 0);
    shelf_find_needs(&music, 9 * SONG_RATE, SHELF_AHEAD_FRAMES, &needs);
    segment_key keys[21];
    prefetch_order order = {0};
    int count = 0;
    for (; count < 21 && prefetch_order_next(&order, &music, &needs, &keys[count]); count++) {
        assert_int_equal(keys[count].layer, 1);
        assert_false(segment_key_is_among(keys[count], keys, count));
    }
    assert_int_equal(count, 5 * 4);
    assert_int_equal(keys[0].index, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(build_up_adds_layers_in_order_and_doubles_evenly),
        cmocka_unit_test(spread_sounds_every_layer_with_fair_shares),
        cmocka_unit_test(moves_keep_the_place_in_force_and_stay_bounded),
        cmocka_unit_test(a_loop_is_loaded_once_and_a_long_piece_passes_through),
        cmocka_unit_test(prefetching_lists_each_segment_of_the_seat_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
