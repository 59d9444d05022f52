/* The real server's tuning, in simulated time. */
#include "tests/tuning/made_session.h"

static void a_crowd_is_measured_in_turns_and_those_that_cannot_be_are_named(void **unused) {
    (void)unused;
    begin(MOST);
    guests[0].verdict = "unheard";
    guests[1].verdict = "rough";
    guests[2].device = 0;
    ASK("mute %.12s", guests[3].hello.identity.text);
    ASK("volume %.12s 0", guests[4].hello.identity.text);
    pass(1);
    tune();
    assert_int_equal(rounds, 3);
    assert_together(5, MOST);
    for (int i = 0; i < 5; i++) {
        assert_string_equal(fields_text(row_of(i), "state"),
                            ((const char *[]){"unheard", "faint", "too_old", "muted", "muted"})[i]);
        assert_int_equal(guests[i].signals, ((int[]){1, 2, 0, 0, 0})[i]);
        assert_false(is_in_tune(i));
    }
}

static void a_measured_delay_is_kept_apart_until_the_output_changes_or_it_is_undone(void **unused) {
    (void)unused;
    begin(3);
    ASK("trim %.12s 25", guests[1].hello.identity.text);
    assert_refused("POST", "/tuning/undo", "{}", "nothing_to_undo");
    tune();
    assert_together(0, 3);
    assert_true(seat_of(1)->settings.trim_ms == 25);

    const double first_ms = told_number(2, "delays_ms");
    guests[2].hidden_ms += 100;
    tune();
    assert_together(0, 3);
    ASK("tune undo");
    pass(1);
    assert_true(told_number(2, "delays_ms") == first_ms);
    assert_string_equal(fields_text(row_of(2), "state"), "measured");
    for (int i = 0; i < guest_count; i++) assert_true(told_number(i, "delays_ms") != 0);

    machine_stop(false);
    machine_start();
    for (int i = 0; i < guest_count; i++) seat(i);
    pass(1);
    assert_true(is_in_tune(2) && told_number(2, "delays_ms") == first_ms);
    guests[2].device++;
    pass(1);
    assert_true(is_in_tune(1) && !is_in_tune(2) && told_number(2, "delays_ms") == 0);
}

static void a_run_that_fails_changes_nothing_and_ends_its_hush(void **unused) {
    (void)unused;
    begin(2);
    assert_refused("POST", "/tuning", "{}", "no_microphone");
    const char *const causes[] = {"only silence", "keeps having gaps", "stopped answering", "cancelled"};
    for (int i = 0; i < 4; i++) {
        fault = i ? "lost" : "silent";
        microphone_works = i < 2;
        call("POST", "/tuning", "{" CLIENT "}");
        assert_refused("POST", "/tuning", "{\"client\": \"c1\"}", "tuning_under_way");
        pass(1);
        assert_non_null(json_object_get(guests[0].told, "hush_until"));
        if (i == 3) ASK("tune cancel");
        pass(15);
        assert_non_null(strstr(fields_text(status, "problem"), causes[i]));
        assert_null(json_object_get(guests[0].told, "hush_until"));
        assert_false(is_in_tune(0) || told_number(0, "seeds") != 0);
    }
}

static void a_slow_speaker_costs_only_look_ahead_and_can_be_left_out(void **unused) {
    (void)unused;
    begin(4);
    const int usual_ms = look_ahead_ms();
    guests[3].hidden_ms = 300;
    tune();
    assert_at_most(arrival_ms(0), 60);
    assert_true(json_is_true(json_object_get(row_of(3), "slow")) && look_ahead_ms() > usual_ms + 100);
    ASK("tune leave-out %.12s on", guests[3].hello.identity.text);
    pass(1);
    assert_int_equal(look_ahead_ms(), usual_ms);
    assert_together(0, 4);
}

static void travel_is_subtracted_where_positions_are_known(void **unused) {
    (void)unused;
    begin(2);
    for (int i = 0; i < 2; i++) {
        char body[100];
        snprintf(body, sizeof body, "{\"speaker\": \"%.12s\", \"position\": [%g, 0]}", guests[i].hello.identity.text,
                 3.43 * i);
        call("POST", "/plan", body);
    }
    ASK("mode build-up");
    call("POST", "/tuning", "{" CLIENT ", \"position\": [-1, 0]}");
    pass(5);
    assert_at_most(fabs(arrival_ms(1) - arrival_ms(0) - 10), 0.02);
    assert_true(json_is_true(json_object_get(status, "travel_known")));
}

static void keep_in_tune_measures_newcomers_at_once_and_the_rest_ever_more_seldom(void **unused) {
    (void)unused;
    begin(8);
    call("PATCH", "/tuning", "{\"keep\": true, " CLIENT "}");
    pass(6);
    assert_together(0, 8);
    const double room_ms = arrival_ms(0);
    pass(6); /* into a round that only checks */
    join(280);
    pass(1);
    assert_string_equal(fields_text(guests[8].told, "signal"), "rising");
    assert_null(json_object_get(guests[8].told, "hush_until"));
    pass(4);
    guests[5].device++;
    guests[5].hidden_ms += 170;
    pass(5);
    assert_together(0, 9);
    assert_at_most(fabs(arrival_ms(0) - room_ms), 0.03);

    pass(700);
    const size_t written = machine.bytes_written;
    rounds = 0;
    pass(600);
    assert_in_range(rounds, 1, 2);
    assert_int_equal(machine.bytes_written, written);
    ASK("stop");
    rounds = 0;
    join(100);
    pass(20);
    assert_int_equal(rounds, 0);
}

static void wander_is_followed_and_a_phone_that_is_carried_is_not_chased(void **unused) {
    (void)unused;
    begin(5);
    tune();
    call("PATCH", "/tuning", "{\"keep\": true, " CLIENT "}");
    const double set_ms = told_number(4, "delays_ms");
    guests[3].hidden_ms += 1.2;
    guests[4].hidden_ms += 4;
    guests[4].walk_ms = 3;
    pass(60);
    assert_together(0, 4);
    assert_true(told_number(4, "delays_ms") == set_ms);
    assert_string_equal(fields_text(row_of(4), "state"), "carried");
    guests[4].walk_ms = 0;
    pass(60);
    assert_together(0, 5);
}

static void a_run_that_fails_in_its_second_turn_shows_nobody_as_in_tune(void **unused) {
    (void)unused;
    begin(2);
    guests[1].verdict = "rough";
    call("POST", "/tuning", "{" CLIENT "}");
    while (!rounds) pass(0.5);
    ASK("tune cancel");
    pass(1);
    assert_string_equal(fields_text(row_of(0), "state"), "unmeasured");
}

static void keep_until_settled(int count) {
    begin(count);
    call("PATCH", "/tuning", "{\"keep\": true, " CLIENT "}");
    pass(700);
}

static void a_guest_who_was_measured_a_cycle_late_is_soon_put_right(void **unused) {
    (void)unused;
    keep_until_settled(2);
    join(250);
    guests[2].misheard_ms = 21.3;
    while (!is_in_tune(2)) pass(0.5);
    assert_at_most(21, fabs(arrival_ms(2) - arrival_ms(0)));
    pass(12);
    assert_together(0, 3);
}

static void a_jolt_to_a_clock_is_checked_at_once(void **unused) {
    (void)unused;
    keep_until_settled(3);
    guests[1].hidden_ms += 8;
    guests[1].is_unsure = true;
    pass(1);
    guests[1].is_unsure = false;
    pass(6);
    assert_together(0, 3);
}

static int count_signals(void) {
    int count = 0;
    for (int i = 0; i < guest_count; i++) count += told_number(i, "seeds") != 0;
    return count;
}

static void those_to_compare_with_fall_silent_once_two_agree(void **unused) {
    (void)unused;
    keep_until_settled(4);
    is_final = false;
    join(100);
    guests[2].verdict = guests[3].verdict = guests[4].verdict = "rough";
    pass(2);
    assert_int_equal(count_signals(), 5);
    for (rounds = 0; !rounds;) pass(0.5);
    assert_int_equal(count_signals(), 1);
    assert_true(told_number(4, "seeds") != 0);
}

static void a_correction_waits_for_a_faint_speakers_check_only_every_other_time(void **unused) {
    (void)unused;
    begin(4);
    tune();
    guests[2].hidden_ms += 1;
    guests[3].verdict = "unheard";
    is_final = false;
    call("PATCH", "/tuning", "{\"keep\": true, " CLIENT "}");
    for (rounds = 0; !rounds;) pass(0.5);
    assert_together(0, 4);
    guests[2].hidden_ms += 1;
    pass(10);
    assert_true(rounds > 1 && told_number(3, "seeds") != 0);
}

static double pick_extreme(double limit) {
    return random_below(&dice, 2) ? limit * (random_below(&dice, 3) - 1) : random_within(&dice, limit);
}

static json_t *make_wild_report(const json_t *task) {
    static const char *const VERDICTS[] = {"sure", "sure", "sure", "rough", "unsteady", "unheard"};
    static const char *const FAULTS[] = {"none", "none", "none", "clipped", "lost", "silent"};
    if (!json_object_get(task, "round")) return json_pack("{ss}", "client", "c0");
    json_t *findings = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(task, "signals")); i++)
        json_array_append_new(findings, json_pack("{ss sf sf sf sf}", "verdict", VERDICTS[random_below(&dice, 6)], "ms",
                                                  pick_extreme(2000), "clarity", fabs(pick_extreme(400)), "level",
                                                  pick_extreme(400), "phase", pick_extreme(4)));
    return json_pack("{ss sO sb ss so}", "client", "c0", "round", json_object_get(task, "round"), "final",
                     random_below(&dice, 2), "fault", FAULTS[random_below(&dice, 6)], "findings", findings);
}

/* A fuzzer cannot guess the number of the open round, and no report counts without it. */
static void wild_reports_leave_every_delay_within_its_limits(void **unused) {
    (void)unused;
    keep_until_settled(6);
    microphone_works = false;
    int changes = 0;
    for (int step = 0; step < 2000; step++) {
        const double before_ms = told_number(0, "delays_ms");
        if (step % 100 == 50) json_decref(try_call("POST", "/tuning", "{" CLIENT "}", &(failure){0}));
        if (step % 7 == 0) guests[random_below(&dice, guest_count)].device++;
        json_t *answer = try_call("POST", "/tuning/heard", "{" CLIENT "}", &(failure){0});
        char *text = json_text_dump(make_wild_report(json_object_get(answer, "listen")));
        call("POST", "/tuning/heard", text);
        free(text);
        json_decref(answer);
        pass(0.5);
        changes += told_number(0, "delays_ms") != before_ms;
        for (int i = 0; i < guest_count; i++)
            assert_at_most(fabs(told_number(i, "delays_ms")), ROUTING_MAX_MEASURED_MS);
    }
    assert_true(changes > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_crowd_is_measured_in_turns_and_those_that_cannot_be_are_named, end),
        cmocka_unit_test_teardown(a_measured_delay_is_kept_apart_until_the_output_changes_or_it_is_undone, end),
        cmocka_unit_test_teardown(a_run_that_fails_changes_nothing_and_ends_its_hush, end),
        cmocka_unit_test_teardown(a_slow_speaker_costs_only_look_ahead_and_can_be_left_out, end),
        cmocka_unit_test_teardown(travel_is_subtracted_where_positions_are_known, end),
        cmocka_unit_test_teardown(keep_in_tune_measures_newcomers_at_once_and_the_rest_ever_more_seldom, end),
        cmocka_unit_test_teardown(wander_is_followed_and_a_phone_that_is_carried_is_not_chased, end),
        cmocka_unit_test_teardown(a_run_that_fails_in_its_second_turn_shows_nobody_as_in_tune, end),
        cmocka_unit_test_teardown(a_guest_who_was_measured_a_cycle_late_is_soon_put_right, end),
        cmocka_unit_test_teardown(a_jolt_to_a_clock_is_checked_at_once, end),
        cmocka_unit_test_teardown(those_to_compare_with_fall_silent_once_two_agree, end),
        cmocka_unit_test_teardown(a_correction_waits_for_a_faint_speakers_check_only_every_other_time, end),
        cmocka_unit_test_teardown(wild_reports_leave_every_delay_within_its_limits, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
