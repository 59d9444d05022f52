/* Rooms in simulated time: their end, their limit, and what is stored of them. */
#include <stdio.h>

#include "server/exhibit/wall_time.h"
#include "server/rooms/rooms.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "tests/session/device.h"
#include "tests/support/check.h"

static char code[SESSION_MAX_NAME_BYTES + 1];

static void pass(double seconds) {
    for (const frame_time end = machine.true_time + SECONDS(seconds); machine.true_time < end;) {
        machine.true_time += SECONDS(0.5);
        devices_run();
    }
}

static room *start(void) { return rooms_start("192.0.2.1", &(hash){""}, machine_now(), &(failure){0}); }

static int begin(void **unused) {
    (void)unused;
    rooms_open(MAX_ROOMS + 1);
    machine_install();
    machine_start();
    snprintf(code, sizeof code, "%s", session_name(start()->session));
    devices_init(code);
    return 0;
}

static int end(void **unused) {
    (void)unused;
    machine_remove();
    return 0;
}

static void a_room_goes_for_good_when_it_has_been_empty_for_30_minutes(void **unused) {
    (void)unused;
    pass(29 * 60);
    device_switch(&devices[0], true);
    pass(31 * 60);
    device_switch(&devices[0], false);
    pass(29.5 * 60);
    assert_int_equal(rooms_count(), 1);
    pass(60);
    assert_int_equal(rooms_count(), 0);
    crash_and_start_server();
    assert_int_equal(rooms_count(), 0);
}

static void the_music_of_a_room_goes_on_through_a_crash(void **unused) {
    (void)unused;
    for (int i = 0; i < 3; i++) device_switch(&devices[i], true);
    pass(10);
    const frame_time first_beat = device_sound_at(&devices[0].playing, machine.true_time).first_beat;
    crash_and_start_server();
    device_switch(&devices[3], true);
    pass(15);
    assert_true(first_beat && device_sound_at(&devices[3].playing, machine.true_time).first_beat == first_beat);
    assert_int_equal(sessions_count_seats(), 4);
}

static void a_speaker_that_is_stored_in_two_sessions_costs_no_room(void **unused) {
    (void)unused;
    const speaker_hello hello = devices[0].hello;
    bool had_seat;
    roster_join(session_find(code, machine_now()), &hello, &had_seat, machine_now());
    pass(1);
    for (int i = 0; i < 200; i++) start(); /* so that its leaving the room waits for a later write */
    roster_join(session_at(0), &hello, &had_seat, machine_now());
    pass(0.5);
    crash_and_start_server();
    assert_ptr_equal(guests_find(&hello.identity)->session, session_at(0));
    assert_non_null(session_find(code, machine_now()));
}

static void a_full_server_refuses_a_room_and_stores_one_change_in_a_few_blocks(void **unused) {
    (void)unused;
    while (start()) assert_true(rooms_count() <= MAX_ROOMS);
    json_decref(machine_command("", "create gallery"));
    pass(25);
    crash_and_start_server();
    assert_true(rooms_count() == MAX_ROOMS && session_count() == 2);
    pass(25);
    machine.bytes_written = 0;
    json_decref(machine_command(code, "master 20"));
    pass(1);
    assert_in_range(machine.bytes_written, 1, 20000);
}

static void a_rooms_host_cannot_make_the_server_keep_a_guest_for_ever(void **unused) {
    (void)unused;
    device_switch(&devices[0], true);
    pass(3);
    json_decref(machine_command(code, "volume %.12s 50", devices[0].hello.identity.text));
    const speaker *guest = guests_find(&devices[0].hello.identity);
    assert_true(guest->settings.volume == 50 && !guest->set_by_host);
}

static void assert_guest(const char *name, double volume, double trim_ms, speaker_side side, bool muted) {
    const speaker *guest = guests_find(&devices[0].hello.identity);
    assert_string_equal(guest->name, name);
    assert_true(guest->settings.volume == volume && guest->settings.trim_ms == trim_ms);
    assert_true(guest->settings.side == side && guest->settings.muted == muted);
}

static void change_in(const char *session_name, bool by_host, const char *text) {
    bool had_seat;
    speaker *guest =
        roster_join(session_find(session_name, machine_now()), &devices[0].hello, &had_seat, machine_now());
    json_t *changes = json_loads(text, 0, NULL);
    assert_true(roster_change(guest, changes, by_host, machine_now(), &(failure){0}));
    json_decref(changes);
}

static void what_a_rooms_host_sets_on_a_guest_stays_in_that_room(void **unused) {
    (void)unused;
    char other[sizeof code];
    snprintf(other, sizeof other, "%s", session_name(start()->session));
    change_in("main", false, "{\"name\": \"Ada\", \"volume\": 80}");
    change_in("main", true, "{\"muted\": true}");
    change_in(code, true, "{\"name\": \"Rude\", \"volume\": 5, \"trim_ms\": 900, \"side\": \"left\", \"muted\": true}");
    pass(1);
    crash_and_start_server();
    assert_guest("Rude", 5, 900, SIDE_LEFT, true);
    change_in(other, false, "{}");
    assert_guest("Ada", 80, 0, SIDE_BOTH, false);
    change_in("main", false, "{}");
    assert_guest("Ada", 80, 0, SIDE_BOTH, true);

    change_in(code, false, "{\"trim_ms\": 12}"); /* the guest's own choice goes with the phone */
    assert_guest("Rude", 5, 12, SIDE_LEFT, true);
    change_in(code, true, "{\"muted\": false}");
    session_end(session_find(code, machine_now()), machine_now());
    assert_null(guests_save_room(code));
    pass(1);
    crash_and_start_server();
    change_in("main", false, "{}");
    assert_guest("Ada", 80, 12, SIDE_BOTH, true);
}

static void a_guest_that_only_a_rooms_host_has_set_is_not_kept(void **unused) {
    (void)unused;
    change_in(code, true, "{\"name\": \"Rude\"}");
    change_in("main", false, "{}");
    assert_guest(devices[0].hello.name, FULL_VOLUME, 0, SIDE_BOTH, false);
    change_in(code, false, "{}");
    session_end(session_find(code, machine_now()), machine_now());
    assert_null(guests_find(&devices[0].hello.identity));
}

int main(void) {
    wall_time_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_room_goes_for_good_when_it_has_been_empty_for_30_minutes, begin, end),
        cmocka_unit_test_setup_teardown(the_music_of_a_room_goes_on_through_a_crash, begin, end),
        cmocka_unit_test_setup_teardown(a_speaker_that_is_stored_in_two_sessions_costs_no_room, begin, end),
        cmocka_unit_test_setup_teardown(a_full_server_refuses_a_room_and_stores_one_change_in_a_few_blocks, begin, end),
        cmocka_unit_test_setup_teardown(a_rooms_host_cannot_make_the_server_keep_a_guest_for_ever, begin, end),
        cmocka_unit_test_setup_teardown(what_a_rooms_host_sets_on_a_guest_stays_in_that_room, begin, end),
        cmocka_unit_test_setup_teardown(a_guest_that_only_a_rooms_host_has_set_is_not_kept, begin, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
