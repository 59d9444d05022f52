/* Cues, scenes, moves and shuffled playlists, crossed with restarts, stops and edits, by what speakers are told. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "tests/session/device.h"
#include "tests/support/check.h"

#define ASK(...) machine_confirm(machine_command("main", __VA_ARGS__))
#define REFUSED(...) assert_null(machine_command("main", __VA_ARGS__))

enum { WEST, EAST, STAGE, GUEST, LATE };

static const frame_time TICK = SECONDS(0.05);

static void pass(double seconds) {
    devices_receive();
    for (const frame_time end = machine.true_time + SECONDS(seconds); machine.true_time < end;) {
        machine.true_time += TICK;
        devices_run();
    }
}

/* `more` is keys of the session, each followed by a comma. */
static void configure(const char *more) {
    char *text = text_format("{'version': 1, 'sessions': [{%s 'mode': 'build-up', 'speakers': ["
                             "{'name': 'd0', 'position': [0, 0]}, {'name': 'd1', 'position': [8, 0]},"
                             "{'name': 'd2', 'layers': 'all', 'group': 'stage'}]}]}",
                             more);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    machine_write_config(text);
    free(text);
}

static int begin(void **unused) {
    (void)unused;
    devices_init("main");
    machine_install();
    machine_start();
    configure("'scenes': [{'name': 'storm', 'song': 'Piece', 'seconds': 30, 'fade_s': 3}],");
    ASK("song Loop");
    for (int i = WEST; i <= GUEST; i++) device_switch(&devices[i], true);
    pass(5);
    ASK("effect lap"); /* after which the speakers keep the built-in cues */
    pass(8);
    return 0;
}

static int end(void **unused) {
    (void)unused;
    machine_remove();
    return 0;
}

static const score *score_of(int index) { return &devices[index].playing.music; }

static frame_time now_of(int index) { return machine.true_time + devices[index].playing.offset; }

static int count_cues(int index, double ahead_s) {
    const overlays *over = &score_of(index)->over;
    const frame_time frame = now_of(index) + SECONDS(ahead_s);
    int count = 0;
    for (const cue *one = over->cues; one < over->cues + over->cue_count; one++)
        count += one->start_frame <= frame && frame < one->end_frame;
    return count;
}

/* In true time. */
static frame_time latest_cue_start(int index) {
    const overlays *over = &score_of(index)->over;
    assert_true(over->cue_count);
    return over->cues[over->cue_count - 1].start_frame - devices[index].playing.offset;
}

static frame_time scene_end(int index) {
    const overlays *over = &score_of(index)->over;
    return over->scene_count ? over->scenes[over->scene_count - 1].end_frame - devices[index].playing.offset : 0;
}

/* Of the first layer that has a place; or NAN. */
static float layer_x(int index) {
    const floor_plan *floor = &score_of(index)->floor;
    return floor->path_count ? sound_path_at(floor->paths, now_of(index), 0).x_m : NAN;
}

static void a_cue_goes_to_those_that_it_is_for_on_one_frame(void **unused) {
    (void)unused;
    static const struct {
        const char *words;
        int heard_by; /* a bit for each device */
    } CASES[] = {{"", 15}, {" 3 1", 3}, {" 0 0 8 0 2", 3}, {" group Stage", 4}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++, pass(8)) {
        ASK("effect alarm%s", CASES[i].words);
        pass(0);
        for (int k = WEST; k <= GUEST; k++) {
            assert_int_equal(count_cues(k, 0.6), CASES[i].heard_by >> k & 1);
            if (count_cues(k, 0.6))
                assert_int_equal(latest_cue_start(k), latest_cue_start(__builtin_ctz(CASES[i].heard_by)));
        }
    }
    REFUSED("effect alarm group porch");
    REFUSED("effect alarm 1 1 group stage");
    REFUSED("effect bell");
}

static void a_cue_waits_for_the_beat_or_the_bar_and_a_double_tap_counts_once(void **unused) {
    (void)unused;
    const frame_time first_beat = device_sound_at(&devices[GUEST].playing, machine.true_time).first_beat;
    for (int on_bar = 0; on_bar < 2; on_bar++, pass(8.1)) {
        for (int tap = 0; tap < 2; tap++) ASK("effect alarm %s", on_bar ? "bar" : "beat");
        pass(0);
        assert_int_equal(score_of(GUEST)->over.cue_count, 1);
        assert_int_equal((latest_cue_start(GUEST) - first_beat) % SECONDS(on_bar ? 2 : 0.5), 0);
        assert_in_range(latest_cue_start(GUEST) - machine.true_time, 1, SECONDS(on_bar ? 2.6 : 1.1));
    }
}

static void a_sensor_that_chatters_never_stacks_cues_up(void **unused) {
    (void)unused;
    ASK("effect engine");
    pass(0);
    const frame_time first = latest_cue_start(WEST);
    for (int i = 0; i < 20; i++, pass(0.1)) ASK("effect engine");
    assert_int_equal(latest_cue_start(WEST), first);
    for (int i = 0; i < 200; i++) {
        ASK("effect engine");
        pass(0.05 * (1 + i % 11));
        assert_int_equal(count_cues(WEST, 0.7), 1);
    }
    assert_true(latest_cue_start(WEST) > machine.true_time - SECONDS(1));
}

static void a_scene_a_long_cue_and_a_move_go_on_through_a_crash_and_reach_a_latecomer(void **unused) {
    (void)unused;
    for (int is_reboot = 0; is_reboot < 2; is_reboot++) {
        ASK("scene storm");
        ASK("effect engine 0 0 8 0 25");
        ASK("place layer1 %d 1", 5 + is_reboot);
        pass(3);
        const frame_time ends = scene_end(WEST), cue_start = latest_cue_start(WEST);
        assert_in_range(ends - machine.true_time, SECONDS(27), SECONDS(28));
        machine.offset -= is_reboot * SECONDS(500);
        crash_and_start_server();
        device_switch(&devices[LATE], true);
        for (int i = 0; i < 100; i++, pass(0.1))
            assert_true(scene_end(EAST) == ends && latest_cue_start(EAST) == cue_start &&
                        layer_x(EAST) == (float)(5 + is_reboot));
        assert_true(device_is_settled(&devices[EAST], 0) && scene_end(LATE) == ends);
        pass(25);
        assert_true(!scene_end(GUEST) && !count_cues(WEST, 0));
    }
}

static void a_scene_lasts_longer_when_called_again_and_ends_when_asked(void **unused) {
    (void)unused;
    ASK("scene storm");
    pass(10);
    const frame_time began = score_of(GUEST)->over.scenes[0].entry.start_frame;
    ASK("scene Storm 60");
    pass(40);
    assert_true(score_of(GUEST)->over.scene_count == 1 && score_of(GUEST)->over.scenes[0].entry.start_frame == began);
    for (int tap = 0; tap < 2; tap++, pass(1)) ASK("end-scene");
    assert_in_range(scene_end(GUEST) - machine.true_time, SECONDS(1), SECONDS(2));
    REFUSED("scene calm");
}

static void a_stop_or_a_pause_ends_cues_and_scenes(void **unused) {
    (void)unused;
    for (int pauses = 0; pauses < 2; pauses++) {
        ASK("scene b 60");
        ASK("effect engine 0 0 8 0 60");
        pass(3);
        ASK("%s", pauses ? "pause" : "stop");
        pass(0);
        assert_in_range(scene_end(GUEST) - machine.true_time, 0, SECONDS(2.5));
        assert_int_equal(count_cues(WEST, 2.5), 0);
        REFUSED("scene b");
        pass(3);
        ASK("play");
        pass(3);
    }
}

/* The commands here take OSC's way into the server. */
static void a_sensor_rings_nothing_out_of_hours(void **unused) {
    (void)unused;
    configure("'hours': {'every_day': 'closed'},");
    pass(10);
    REFUSED("effect alarm");
    ASK("play");
    ASK("effect alarm");
}

static void a_move_outranks_the_config_until_it_is_released_or_the_config_changes(void **unused) {
    (void)unused;
    configure("'sounds': [{'name': 'layer1', 'position': [1, 1]}],");
    ASK("place layer1 7 1");
    configure("'fade_s': 1, 'sounds': [{'name': 'layer1', 'position': [1.0, 1]}],");
    pass(1);
    assert_true(layer_x(WEST) == 7);
    ASK("place layer1");
    pass(1);
    assert_true(layer_x(WEST) == 1);
    ASK("place layer1 7 1");
    configure("'sounds': [{'name': 'layer1', 'position': [2, 1]}],");
    pass(1);
    assert_true(layer_x(WEST) == 2);
    REFUSED("place violin 1 1");
}

static void the_others_take_over_the_share_of_a_loudspeaker_that_has_gone(void **unused) {
    (void)unused;
    assert_int_equal(score_of(WEST)->floor.layout.count, 2);
    device_switch(&devices[EAST], false);
    pass(20);
    assert_int_equal(score_of(WEST)->floor.layout.count, 1);
    device_switch(&devices[EAST], true);
    pass(3);
    assert_int_equal(score_of(WEST)->floor.layout.count, 2);
}

static void triggers_all_day_do_not_wear_the_disk(void **unused) {
    (void)unused;
    machine.bytes_written = 0;
    for (int i = 0; i < 3600; i++, pass(0.25)) ASK("place layer1 %d 1", i % 8);
    assert_in_range(machine.bytes_written, 1, 50 * 16384);
}

static void a_shuffled_playlist_goes_as_foretold_through_an_outage_and_a_restart(void **unused) {
    (void)unused;
    static device_score foretold;
    configure("'cross_fade_s': 0.5, 'playlist': [{'song': 'Loop', 'weight': 2}, {'song': 'Piece'}, {'pause_s': [1, "
              "4]}, {'song': 'Suite'}],");
    pass(20);
    foretold = devices[STAGE].playing;
    for (int step = 0; step < 600; step++, pass(1)) {
        if (step == 100) machine_stop(false);
        if (step == 400) machine_start();
        if (step == 420) device_switch(&devices[LATE], true);
        const device_sound due = device_sound_at(&foretold, machine.true_time);
        for (int i = STAGE; i <= (step > 425 ? LATE : GUEST); i++) {
            const device_sound heard = device_sound_at(&devices[i].playing, machine.true_time);
            if (heard.song_id != due.song_id || heard.into_pass != due.into_pass)
                fail_msg("device %d after %d s", i, step);
        }
    }
    assert_true(device_is_settled(&devices[STAGE], 0));
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)
    const struct CMUnitTest tests[] = {
        TEST(a_cue_goes_to_those_that_it_is_for_on_one_frame),
        TEST(a_cue_waits_for_the_beat_or_the_bar_and_a_double_tap_counts_once),
        TEST(a_sensor_that_chatters_never_stacks_cues_up),
        TEST(a_scene_a_long_cue_and_a_move_go_on_through_a_crash_and_reach_a_latecomer),
        TEST(a_scene_lasts_longer_when_called_again_and_ends_when_asked),
        TEST(a_stop_or_a_pause_ends_cues_and_scenes),
        TEST(a_sensor_rings_nothing_out_of_hours),
        TEST(a_move_outranks_the_config_until_it_is_released_or_the_config_changes),
        TEST(the_others_take_over_the_share_of_a_loudspeaker_that_has_gone),
        TEST(triggers_all_day_do_not_wear_the_disk),
        TEST(a_shuffled_playlist_goes_as_foretold_through_an_outage_and_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
