#include <math.h>
#include <stdlib.h>

#include "tests/race/tables.h"
#include "tests/support/check.h"

enum { SEEDS = 390, STRIDE = 12 * TRACK_TICKS, MAX_SAMPLES = 8192 };

static track road;

#define EXPECT(condition)                                                                                              \
    do {                                                                                                               \
        if (!(condition)) fail_msg("seed %u: %s", seed, #condition);                                                   \
    } while (0)

static void each_track(void (*check)(uint32_t seed)) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const heat_setup setup = seeded_heat(seed);
        lay_track(&road, &setup);
        check(seed);
    }
}

static void check_smooth(uint32_t seed) {
    for (int i = 0; i < road.piece_count; i++) {
        const track_pose end = track_pose_at(&road, road.pieces[i].start - 1, 0);
        const track_pose start = track_pose_at(&road, road.pieces[i].start, 0);
        EXPECT(hypotf(end.x - start.x, end.y - start.y) < 0.1);
        EXPECT(cosf(end.heading - start.heading) > 0.9999);
        EXPECT(!road.pieces[i].radius || abs(road.pieces[i].radius) >= TRACK_MAX_WIDTH / 2 + 10);
    }
    EXPECT(!road.pieces[0].radius && !road.pieces[road.piece_count - 1].radius);
}

static void the_road_closes_with_no_gap_or_kink(void **unused) {
    (void)unused;
    each_track(check_smooth);
}

static int screen_at(float x) {
    int screen = 0;
    while (screen + 1 < road.screens.count && x >= (float)road.screens.screens[screen + 1].left) screen++;
    return screen;
}

static void check_fit(uint32_t seed) {
    int joins = 0;
    for (int32_t at = 0; at < road.length; at += 2 * TRACK_TICKS) {
        const track_pose here = track_pose_at(&road, at, 0);
        const track_pose next = track_pose_at(&road, at + 2 * TRACK_TICKS < road.length ? at + 2 * TRACK_TICKS : 0, 0);
        EXPECT(fabsf(here.y) + TRACK_MAX_WIDTH / 2.0 < road.screens.screens[screen_at(here.x)].height / 2.0);
        EXPECT(here.x > TRACK_MAX_WIDTH / 2.0 && here.x < road.screens.width - TRACK_MAX_WIDTH / 2.0);
        if (screen_at(here.x) == screen_at(next.x)) continue;
        joins++;
        EXPECT(fabsf(sinf(here.heading)) < 0.05); /* level, so the width of the bezels does not matter */
    }
    EXPECT(joins == 2 * (road.screens.count - 1));
}

static void it_stays_on_the_screens_and_crosses_each_join_twice_and_level(void **unused) {
    (void)unused;
    each_track(check_fit);
}

static void check_clearance(uint32_t seed) {
    static track_pose poses[MAX_SAMPLES];
    const int count = road.length / STRIDE, apart = 2 * TABLE_CELL * TRACK_TICKS / STRIDE;
    EXPECT(count <= MAX_SAMPLES && road.length < INT32_MAX / (RACE_MAX_LAPS + 1));
    for (int i = 0; i < count; i++) poses[i] = track_pose_at(&road, i * STRIDE, 0);
    for (int i = 0; seed % 3 == 0 && i < count; i++)
        for (int j = i + apart; j < count && j < i + count - apart; j++) {
            const float x = poses[i].x - poses[j].x, y = poses[i].y - poses[j].y;
            if (x * x + y * y > (TRACK_MAX_WIDTH + 8) * (TRACK_MAX_WIDTH + 8)) continue;
            EXPECT(track_is_on_bridge(&road, i * STRIDE) || track_is_on_bridge(&road, j * STRIDE));
            if (x * x + y * y < 30 * 30)
                EXPECT(track_is_on_bridge(&road, i * STRIDE) != track_is_on_bridge(&road, j * STRIDE));
        }
}

static void it_meets_itself_only_under_a_bridge(void **unused) {
    (void)unused;
    each_track(check_clearance);
}

static void seeds_give_different_tracks_with_every_kind_of_feature(void **unused) {
    (void)unused;
    const screen_shape phones[] = {{390, 750}, {390, 750}, {390, 750}};
    int32_t lengths[100];
    int repeats = 0, with_bridge = 0, with_hairpin = 0, with_chicane = 0, with_straight = 0;
    for (int seed = 0; seed < 100; seed++) {
        track_generate(&road, phones, 3, seed);
        lengths[seed] = road.length;
        for (int other = 0; other < seed; other++) repeats += lengths[other] == road.length;
        bool hairpin = false, chicane = false, straight = false;
        for (const track_piece *piece = road.pieces; piece + 2 < road.pieces + road.piece_count; piece++) {
            const track_piece *then = piece[1].radius || piece[1].length > 30 * TRACK_TICKS ? piece + 1 : piece + 2;
            hairpin |= piece->radius * then->radius > 0 && abs(piece->radius + then->radius) < 150;
            chicane |= piece->radius * then->radius < 0;
            straight |= !piece->radius && piece->length > 240 * TRACK_TICKS;
        }
        with_bridge += road.bridge_count > 0;
        with_hairpin += hairpin;
        with_chicane += chicane;
        with_straight += straight;
    }
    assert_in_range(repeats, 0, 10);
    assert_in_range(with_bridge, 30, 95);
    assert_in_range(with_hairpin, 50, 100);
    assert_in_range(with_chicane, 50, 100);
    assert_in_range(with_straight, 50, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_road_closes_with_no_gap_or_kink),
        cmocka_unit_test(it_stays_on_the_screens_and_crosses_each_join_twice_and_level),
        cmocka_unit_test(it_meets_itself_only_under_a_bridge),
        cmocka_unit_test(seeds_give_different_tracks_with_every_kind_of_feature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
