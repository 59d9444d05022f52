/* Requests to the timeline: examples, and properties over seeded random songs and hosts. */
#include <string.h>

#include "core/music/requests.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"
#include "tests/support/random.h"

enum { BEAT = 24000, BAR = 4 * BEAT, PHRASE = 8 * BAR, A = 0, B, C };

static timeline playing(const song_shape *song) {
    timeline line = {0};
    request_song(&line, song, -1);
    request_play(&line, 0);
    return line;
}

static timeline_pass pass_at(const timeline *line, int64_t frame) {
    return timeline_pass_at(&line->entries[timeline_index_at(line, frame)], frame);
}

static void a_switch_lands_on_the_next_bar_beat_or_phrase(void **state) {
    (void)state;
    const song_shape song = made_song_shape(120, 4, 8, 1, 3);
    const int64_t expected[] = {
        [SWITCH_ON_BAR] = 3 * BAR, [SWITCH_ON_BEAT] = 2 * BAR + BEAT, [SWITCH_ON_PHRASE] = PHRASE};
    for (switch_point point = 0; point < 3; point++) {
        timeline line = playing(&song);
        assert_int_equal(request_switch(&line, B, point, 2 * BAR + 1), expected[point]);
        assert_int_equal(pass_at(&line, expected[point] - 1).arrangement, A);
        assert_int_equal(pass_at(&line, expected[point]).arrangement, B);
        assert_int_equal(pass_at(&line, expected[point]).start_frame % PHRASE, 0);
    }
}

static void a_pending_switch_is_replaced_and_a_final_one_followed(void **state) {
    (void)state;
    const song_shape song = made_song_shape(120, 4, 8, 1, 3);
    timeline line = playing(&song);
    request_switch(&line, B, SWITCH_ON_BAR, 10);
    assert_int_equal(request_switch(&line, C, SWITCH_ON_BAR, BAR - 1), BAR);
    assert_int_equal(pass_at(&line, BAR).arrangement, C);
    assert_int_equal(request_switch(&line, A, SWITCH_ON_BAR, BAR), 2 * BAR);
    assert_int_equal(pass_at(&line, 2 * BAR - 1).arrangement, C);
    request_switch(&line, C, SWITCH_ON_BAR, BAR + 5); /* what is playing anyway: cancels */
    assert_int_equal(pass_at(&line, 5 * BAR).arrangement, C);
}

static void an_order_advances_and_goes_on_from_a_switch(void **state) {
    (void)state;
    song_shape song = made_song_shape(120, 4, 8, 1, 4);
    song.order_count = 4;
    memcpy(song.order, (uint8_t[]){B, A, C, A}, 4);
    timeline line = playing(&song);
    for (int pass = 0; pass < 9; pass++)
        assert_int_equal(pass_at(&line, (int64_t)pass * PHRASE + 7).arrangement, song.order[pass % 4]);
    request_switch(&line, A, SWITCH_ON_BAR, 2 * PHRASE + 1); /* during C, so it is the second A */
    assert_int_equal(pass_at(&line, 3 * PHRASE).arrangement, B);
    request_switch(&line, 3, SWITCH_ON_BAR, 3 * PHRASE + 1); /* not in the order, so it stays */
    assert_int_equal(pass_at(&line, 9 * PHRASE).arrangement, 3);
}

static void with_no_tempo_a_switch_comes_after_the_look_ahead(void **state) {
    (void)state;
    song_shape song = made_song_shape(0, 0, 100000, 1, 3);
    song.arrangements[C].beats = song.arrangements[C].frames = 70000;
    timeline line = playing(&song);
    assert_int_equal(request_switch(&line, B, SWITCH_ON_BAR, 123457), 123457);
    assert_int_equal(pass_at(&line, 123457).start_frame, 100000);
    request_switch(&line, C, SWITCH_ON_BAR, 150000);
    assert_int_equal(pass_at(&line, 150000).start_frame, 150000);
    assert_int_equal(pass_at(&line, 220000).start_frame, 220000);
}

static void play_resumes_the_arrangement_from_its_top(void **state) {
    (void)state;
    const song_shape song = made_song_shape(120, 4, 8, 1, 3);
    timeline line = playing(&song);
    request_switch(&line, B, SWITCH_ON_BAR, 1);
    request_switch(&line, C, SWITCH_ON_PHRASE, 2 * BAR);
    assert_int_equal(request_stop(&line, 3 * BAR + 5), 3 * BAR + 5);
    assert_int_equal(request_play(&line, 9 * BAR + 9), 9 * BAR + 9);
    assert_int_equal(pass_at(&line, 10 * BAR).arrangement, B);
    assert_int_equal(pass_at(&line, 10 * BAR).start_frame, 9 * BAR + 9);
}

static void a_flood_is_refused_and_changes_nothing(void **state) {
    (void)state;
    const song_shape song = made_song_shape(0, 0, 100000, 1, 2);
    timeline line = playing(&song);
    int asked = 0;
    while (request_switch(&line, !(asked % 2), SWITCH_ON_BAR, 100 + asked) != REQUEST_REFUSED) asked++;
    assert_int_equal(line.count, TIMELINE_MAX_ENTRIES);
    assert_int_equal(pass_at(&line, 5000).arrangement, asked % 2);
    request_forget_past(&line, 5000 + LOOK_BACK_FRAMES);
    assert_int_equal(line.count, 1);
}

static void the_past_is_kept_while_its_tail_rings(void **state) {
    (void)state;
    song_shape song = made_song_shape(120, 4, 8, 1, 2);
    song.tail_frames[A] = 2 * BAR;
    timeline line = playing(&song);
    request_switch(&line, B, SWITCH_ON_PHRASE, 1);
    request_forget_past(&line, PHRASE + 2 * BAR + LOOK_BACK_FRAMES - 1);
    assert_int_equal(line.entries[0].arrangement, A);
    request_forget_past(&line, PHRASE + 2 * BAR + LOOK_BACK_FRAMES);
    assert_int_equal(line.count, 1);
}

/* Up to the look-ahead nothing that a speaker may have rendered changes, and bars stay on the true grid. */
static void try_random_host(unsigned seed) {
    random_source random = random_from_seed(seed);
    const double bpm = 40 + 200 * random_share(&random);
    const int beats_per_bar = 2 + random_below(&random, 6), bars = 1 + random_below(&random, 8);
    song_shape song = made_song_shape(bpm, beats_per_bar, bars, 1, 4);
    for (song.order_count = 0; song.order_count < (int)(seed % 4);)
        song.order[song.order_count++] = (uint8_t)random_below(&random, 4);
    const double bar_frames = beats_per_bar * 60 * SONG_RATE / bpm;
    timeline line = playing(&song);
    for (int64_t step = 0, now = (int64_t)seed << 26, earliest = 0; step < 200; step++) {
        now += random_below(&random, 3 * SONG_RATE);
        earliest =
            (int64_t)fmax((double)earliest + 1, (double)now + LOOK_AHEAD_MIN_FRAMES + random_below(&random, SONG_RATE));
        const int arrangement = random_below(&random, 4);
        const switch_point point = (switch_point)random_below(&random, 3);
        const timeline before = line;
        request_forget_past(&line, now);
        const int64_t frame = request_switch(&line, arrangement, point, earliest);
        const double every = bar_frames * (point == SWITCH_ON_PHRASE ? bars
                                           : point == SWITCH_ON_BAR  ? 1
                                                                     : 1.0 / beats_per_bar);
        const timeline_pass entered = pass_at(&line, frame);
        bool ok = frame >= earliest && (double)(frame - earliest) <= every + 1 &&
                  fabs(remainder((double)frame, every)) <= 0.501 && entered.arrangement == arrangement &&
                  fabs(remainder((double)entered.start_frame, bars * bar_frames)) <= 0.501 &&
                  timeline_entry_is_valid(&line.entries[line.count - 1]);
        for (int64_t heard = earliest - 1; heard >= 0 && heard > now - SONG_RATE; heard -= 997)
            ok = ok && pass_at(&line, heard).arrangement == pass_at(&before, heard).arrangement;
        if (!ok) fail_msg("seed %u, step %d", seed, (int)step);
    }
}

static void random_hosts_never_change_the_past_or_leave_the_grid(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 100; seed++) try_random_host(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_switch_lands_on_the_next_bar_beat_or_phrase),
        cmocka_unit_test(a_pending_switch_is_replaced_and_a_final_one_followed),
        cmocka_unit_test(an_order_advances_and_goes_on_from_a_switch),
        cmocka_unit_test(with_no_tempo_a_switch_comes_after_the_look_ahead),
        cmocka_unit_test(play_resumes_the_arrangement_from_its_top),
        cmocka_unit_test(a_flood_is_refused_and_changes_nothing),
        cmocka_unit_test(the_past_is_kept_while_its_tail_rings),
        cmocka_unit_test(random_hosts_never_change_the_past_or_leave_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
