/* Particular ways in which features cross, each played out once in simulated time. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "os/text.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/fault_log.h"
#include "server/exhibit/health.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/opening.h"
#include "server/exhibit/wall_time.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/session/transport.h"
#include "tests/session/device.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const char *name;
static json_t *status;

#define ASK(...) machine_confirm(machine_command(name, __VA_ARGS__))

/* Hours pass in a few steps, but the seconds at each end tick by tick. */
static void pass(double seconds) {
    const frame_time start = machine.true_time, end = start + SECONDS(seconds);
    while (machine.true_time < end) {
        const bool is_dense = machine.true_time < start + SECONDS(25) || machine.true_time >= end - SECONDS(25);
        machine.true_time = is_dense ? machine.true_time + SECONDS(0.25) : end - SECONDS(25);
        devices_run();
    }
    json_decref(status);
    status = machine.is_up ? machine_command(name, "status") : NULL;
}

static void begin(const char *session_name, int device_count) {
    name = session_name;
    devices_init(name);
    machine_install();
    machine_start();
    for (int i = 0; i < device_count; i++) device_switch(&devices[i], true);
    pass(3);
}

static int end(void **unused) {
    (void)unused;
    json_decref(status);
    status = NULL;
    machine_remove();
    return 0;
}

static void cut_off(int first, bool is_cut) {
    for (int i = first; i < DEVICE_COUNT; i++) devices[i].is_cut_off = is_cut;
}

static frame_time first_beat(int index) {
    return device_sound_at(&devices[index].playing, machine.true_time).first_beat;
}

static bool has_problem(const char *code) {
    json_t *problems = health_problems(machine_now());
    bool found = false;
    for (size_t i = 0; i < json_array_size(problems); i++)
        found |= strcmp(fields_text(json_array_get(problems, i), "code"), code) == 0;
    json_decref(problems);
    return found;
}

static void an_outage_of_any_length_costs_a_guests_session_nothing(void **unused) {
    static const double SECONDS_CUT[] = {8, 17, 400, 3 * DAY_S};
    for (int wired = 0; wired < 2; wired++, end(unused)) {
        begin("garden", 4);
        ASK("master 20");
        ASK("lock");
        const frame_time began = first_beat(0);
        for (size_t i = 0; i < sizeof SECONDS_CUT / sizeof *SECONDS_CUT; i++) {
            cut_off(wired, true);
            pass(SECONDS_CUT[i]);
            for (int back = 3; back >= 0; pass(7)) devices[back--].is_cut_off = false; /* the last seat first */
            for (int k = 0; k < 4; k++) {
                assert_true(device_is_settled(&devices[k], 0) && devices[k].playing.master == 20);
                assert_int_equal(device_seat(&devices[k].playing), k + 1);
                assert_int_equal(first_beat(k), began);
            }
            assert_true(json_is_true(json_object_get(status, "locked")));
        }
    }
}

static void a_party_that_has_ended_starts_again_from_the_top(void **unused) {
    for (int walks_away = 0; walks_away < 2; walks_away++, end(unused)) {
        begin(DEFAULT_SESSION, 3);
        cut_off(0, walks_away);
        for (int i = 0; i < 3; i++) device_switch(&devices[i], false);
        pass(16);
        assert_string_equal(fields_text(status, "state"), "waiting");
        assert_true(fields_number_or_0(status, "speaker_count") == 0);
        cut_off(0, false);
        const frame_time arrived = machine.true_time;
        device_switch(&devices[4], true);
        pass(walks_away ? 13 : 2); /* those that only went quiet have the usual grace */
        assert_int_equal(device_seat(&devices[4].playing), 1);
        assert_true(walks_away || first_beat(4) > arrived);
    }
}

static void a_locked_room_is_empty_the_next_day(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 2);
    ASK("lock");
    machine_stop(true);
    for (int i = 0; i < 2; i++) device_switch(&devices[i], false);
    pass(DAY_S);
    machine_start();
    pass(11);
    assert_string_equal(fields_text(status, "state"), "waiting");
    assert_true(fields_number_or_0(status, "speaker_count") == 0 && json_is_true(json_object_get(status, "locked")));
}

static void a_move_and_a_song_that_is_being_fetched_outlast_a_crash(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 3);
    machine_write_config("{\"sessions\": [{\"speakers\": [{\"name\": \"d0\"}]}]}");
    for (int visit = 0; visit < 40; visit++, pass(12)) device_switch(&devices[4], visit % 2 == 0);
    ASK("move %.12s 1", devices[2].hello.identity.text);
    pass(1);
    crash_and_start_server();
    pass(5);
    assert_int_equal(device_seat(&devices[2].playing), 1);
    devices[0].is_cut_off = true; /* so that it fetches nothing */
    ASK("song Suite");
    pass(1);
    assert_non_null(json_object_get(json_object_get(status, "coming"), "song"));
    crash_and_start_server();
    devices[0].is_cut_off = false;
    pass(10);
    assert_string_equal(fields_text(status, "song"), "Suite");
}

static void a_race_gives_the_hosts_arrangement_back(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 2);
    ASK("switch b");
    for (int way = 0; way < 2; way++) {
        pass(3);
        ASK("race open");
        pass(3);
        ASK("master 50"); /* so that the race's arrangement is saved */
        pass(1);
        assert_string_equal(fields_text(status, "arrangement"), "a");
        if (way == 0) crash_and_start_server();
        for (const char *const *words = (const char *[]){"stop", "race abort", "race close", "play", NULL};
             way && *words; words++)
            ASK("%s", *words);
        pass(6);
        assert_string_equal(fields_text(status, "arrangement"), "b");
    }
}

static void a_switch_at_any_moment_of_a_playlist_is_made_or_refused(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 2);
    machine_write_config("{\"sessions\": [{\"playlist\": [{\"song\": \"Piece\"}, {\"song\": \"Loop\"}]}]}");
    for (int quarter = 0; quarter < 60; quarter++) {
        pass(0.25 * (quarter % 30 + 1));
        const int layers = strcmp(fields_text(status, "song"), "Loop") == 0 ? 4 : 2;
        assert_int_equal(json_array_size(json_object_get(status, "mix")), layers);
        assert_int_equal(json_array_size(json_object_get(status, "layers")), layers);
        if (quarter % 2) crash_and_start_server();
        json_decref(machine_command(name, "switch c"));
    }
}

static void the_hosts_song_ends_a_pause_and_a_playlist_with_no_songs_left_is_silent(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 1);
    machine_write_config("{\"sessions\": [{\"playlist\": [{\"song\": \"Piece\"}, {\"pause_s\": 600}]}]}");
    pass(10);
    assert_string_equal(fields_text(status, "state"), "pause");
    for (int stops = 0; stops < 2; stops++) {
        if (stops) ASK("stop");
        ASK("song Loop");
        if (stops) ASK("play");
        pass(stops ? 1 : 4);
        assert_true(first_beat(0) && strcmp(fields_text(status, "song"), "Loop") == 0 &&
                    json_is_object(json_object_get(status, "next")));
    }
    machine.has_drive = false;
    crash_and_start_server();
    pass(10);
    assert_true(!first_beat(0) && has_problem("song_missing"));
    assert_string_equal(fields_text(status, "state"), "waiting");
}

static void the_network_may_come_up_long_after_the_server(void **unused) {
    for (int has_local_board = 0; has_local_board < 2; has_local_board++, end(unused)) {
        begin(DEFAULT_SESSION, 3);
        const frame_time began = first_beat(1);
        cut_off(has_local_board, true);
        machine.offset = SECONDS(20) - machine.true_time;
        crash_and_start_server();
        device_switch(&devices[0], has_local_board);
        pass(has_local_board ? 200 : DAY_S);
        cut_off(0, false);
        pass(10);
        for (int i = !has_local_board; i < 3; i++) assert_int_equal(first_beat(i), began);
    }
}

static void a_guests_session_keeps_its_volume_for_its_own_speakers_only(void **unused) {
    (void)unused;
    begin("garden", 1);
    ASK("master 20");
    ASK("lock");
    for (int next = 0; next < 2; next++) {
        device_switch(&devices[0], false);
        pass(12);
        assert_null(status);
        device_switch(&devices[next], true);
        pass(3);
        assert_true(devices[next].playing.master == (next ? FULL_VOLUME : 20));
    }
}

static void a_config_that_has_gone_stays_in_force(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 1);
    machine_write_config("{\"volume_ceiling\": 60, \"sessions\": [{\"hours\": {\"every_day\": \"10:00-18:00\"}}]}");
    assert_int_equal(unlink(config_file_path()), 0);
    for (int start = 0; start < 2; start++, crash_and_start_server()) {
        pass(10);
        assert_string_equal(fields_text(status, "state"), "closed");
        assert_true(fields_number_or_0(status, "volume_ceiling") == 60 && has_problem("config_invalid"));
    }
    machine_write_config("{\"version\": 1}");
    pass(3);
    assert_string_equal(fields_text(status, "state"), "playing");
}

static double fault_figure(size_t count, size_t index, const char *key) {
    json_t *faults = fault_log_describe();
    assert_int_equal(json_array_size(faults), count);
    const json_t *value = json_object_get(json_array_get(faults, index), key);
    const double figure = json_is_true(value) + json_number_value(value);
    json_decref(faults);
    return figure;
}

static void a_loose_cable_is_one_fault_which_outlasts_a_crash_and_goes_after_30_days(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 1);
    char *text =
        text_format("{\"sessions\": [{\"speakers\": [{\"name\": \"door\", \"id\": \"%.*s\", \"layers\": 1}]}]}",
                    SPEAKER_ID_DIGITS, devices[0].hello.identity.text);
    machine_write_config(text);
    free(text);
    pass(100);
    fault_figure(0, 0, "times");
    for (int i = 0; i < 3; i++) {
        device_switch(&devices[0], false);
        pass(40);
        assert_true(fault_figure(1, 0, "ongoing"));
        device_switch(&devices[0], true);
        pass(40);
    }
    crash_and_start_server();
    pass(29 * DAY_S);
    assert_true(fault_figure(1, 0, "times") == 3 && fault_figure(1, 0, "ongoing") == 0);
    assert_in_range(fault_figure(1, 0, "seconds"), 110, 130);
    pass(2 * DAY_S);
    fault_figure(0, 0, "times");

    json_t *problems = json_pack("[{ss}]", "code", "flood");
    for (int i = 0; i < 2 * FAULT_LOG_MAX_ENTRIES; i++) {
        json_object_set_new(json_array_get(problems, 0), "text", json_sprintf("%d", i));
        fault_log_follow(problems, opening_today(), machine_now() + i);
    }
    assert_true(fault_figure(FAULT_LOG_MAX_ENTRIES, 0, "ongoing"));
    json_decref(problems);
}

static void the_week_runs_as_it_was_shown(void **unused) {
    for (const char *const *wish = (const char *[]){"status", "stop", "play", NULL}; *wish; wish++) {
        for (int hour = 1; hour < 24; hour += 11, end(unused)) {
            begin(DEFAULT_SESSION, 1);
            machine_write_config(
                "{\"sessions\": [{\"hours\": {\"Tue\u2013Thu\": \"10am-1pm, 9pm-3am\", \"sat, sun\": \"all "
                "day\"}}]}");
            pass(hour * 3600);
            ASK("%s", *wish);
            json_t *week = opening_describe_week(session_find(name, machine_now()));
            for (int at = hour + 1; at < 7 * 24; at++) {
                const json_t *periods = json_object_get(json_array_get(week, at / 24), "periods");
                bool is_shown = false;
                for (size_t i = 0; i < json_array_size(periods); i++)
                    is_shown ^= (json_integer_value(json_array_get(json_array_get(periods, i), 0)) <= at % 24 * 60) !=
                                (json_integer_value(json_array_get(json_array_get(periods, i), 1)) <= at % 24 * 60);
                machine.true_time = SECONDS(at * 3600);
                pass(1);
                if (json_is_true(json_object_get(status, "playing")) != is_shown)
                    fail_msg("%s at %d: %d", *wish, hour, at);
            }
            json_decref(week);
        }
    }
}

static void a_pinned_speaker_takes_no_layer_from_those_who_come_and_go(void **unused) {
    for (int spreads = 0; spreads < 2; spreads++, end(unused)) {
        begin(DEFAULT_SESSION, 2);
        char *text =
            text_format("{\"sessions\": [{\"mode\": \"%s\", \"speakers\": [{\"name\": \"pa\", \"id\": \"%.*s\", "
                        "\"layers\": \"all\"}]}]}",
                        SEAT_MODE_NAMES[spreads], SPEAKER_ID_DIGITS, devices[0].hello.identity.text);
        machine_write_config(text);
        free(text);
        random_source dice = random_from_seed(spreads);
        for (int step = 0; step < 60; step++) {
            device *chosen = &devices[random_below(&dice, 5)];
            if (step % 7 == 6)
                crash_and_start_server();
            else
                device_switch(chosen, !chosen->is_on);
            pass(400);
            const struct session *session = session_find(name, machine_now());
            layer_set dealt = 0;
            int crowd = 0, most = 0;
            for (int i = 0; i < roster_count(session); i++) {
                const speaker *seated = roster_at(session, i);
                const layer_set layers = listed_layers(seated, transport_song(session, machine_now()));
                if (seated->away) continue;
                assert_true(seated->listed ? layers == 0xf : layers && !(layers & dealt));
                if (seated->listed) continue;
                dealt |= layers;
                crowd++;
                most = MAX(most, __builtin_popcountll(layers));
            }
            assert_int_equal(dealt, spreads && crowd ? 0xf : (1 << crowd) - 1);
            if (spreads && crowd) assert_int_equal(most, (4 + crowd - 1) / crowd);
        }
    }
}

static void a_configs_session_is_made_once_there_is_room(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 0);
    for (int i = 1; i < MAX_SESSIONS; i++) ASK("create s%d", i);
    machine_write_config("{\"sessions\": [{\"name\": \"gallery\"}]}");
    assert_true(has_problem("session_left_out"));
    ASK("end s1");
    pass(1);
    assert_true(session_find("gallery", machine_now()) && !has_problem("session_left_out"));
}

static void guests_are_forgotten_after_90_days_unless_the_host_or_the_config_knows_them(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 4);
    machine_write_config("{\"sessions\": [{\"speakers\": [{\"name\": \"d2\"}]}]}");
    json_t *trim = json_pack("{si}", "trim_ms", 9);
    for (int i = 0; i < 4; i++)
        assert_true(roster_change(guests_find(&devices[i].hello.identity), trim, false, machine_now(), &(failure){0}));
    json_decref(trim);
    ASK("volume %.12s 50", devices[1].hello.identity.text);
    for (int i = 0; i < 3; i++) device_switch(&devices[i], false);
    pass(89 * DAY_S);
    crash_and_start_server();
    assert_non_null(guests_find(&devices[0].hello.identity));
    pass(3 * DAY_S);
    for (int start = 0; start < 2; start++, crash_and_start_server())
        for (int i = 0; i < 4; i++) assert_true(!guests_find(&devices[i].hello.identity) == (i == 0));
}

static void a_playlist_goes_on_for_days_without_the_server(void **unused) {
    (void)unused;
    begin(DEFAULT_SESSION, 1);
    machine_write_config(
        "{\"sessions\": [{\"playlist\": [{\"song\": \"Piece\"}, {\"pause_s\": 1}, {\"song\": \"Suite\"}]}]}");
    pass(20);
    cut_off(0, true);
    devices[1].is_cut_off = false;
    device_switch(&devices[1], true);
    pass(3 * DAY_S);
    for (int i = 0; i < 40; i++, pass(0.5)) assert_int_equal(first_beat(0), first_beat(1));
}

int main(void) {
    wall_time_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(an_outage_of_any_length_costs_a_guests_session_nothing, end),
        cmocka_unit_test_teardown(a_party_that_has_ended_starts_again_from_the_top, end),
        cmocka_unit_test_teardown(a_locked_room_is_empty_the_next_day, end),
        cmocka_unit_test_teardown(a_move_and_a_song_that_is_being_fetched_outlast_a_crash, end),
        cmocka_unit_test_teardown(a_race_gives_the_hosts_arrangement_back, end),
        cmocka_unit_test_teardown(a_switch_at_any_moment_of_a_playlist_is_made_or_refused, end),
        cmocka_unit_test_teardown(the_hosts_song_ends_a_pause_and_a_playlist_with_no_songs_left_is_silent, end),
        cmocka_unit_test_teardown(the_network_may_come_up_long_after_the_server, end),
        cmocka_unit_test_teardown(a_guests_session_keeps_its_volume_for_its_own_speakers_only, end),
        cmocka_unit_test_teardown(a_config_that_has_gone_stays_in_force, end),
        cmocka_unit_test_teardown(a_loose_cable_is_one_fault_which_outlasts_a_crash_and_goes_after_30_days, end),
        cmocka_unit_test_teardown(the_week_runs_as_it_was_shown, end),
        cmocka_unit_test_teardown(a_pinned_speaker_takes_no_layer_from_those_who_come_and_go, end),
        cmocka_unit_test_teardown(a_configs_session_is_made_once_there_is_room, end),
        cmocka_unit_test_teardown(guests_are_forgotten_after_90_days_unless_the_host_or_the_config_knows_them, end),
        cmocka_unit_test_teardown(a_playlist_goes_on_for_days_without_the_server, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
