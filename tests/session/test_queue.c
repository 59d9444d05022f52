/* The queue, pausing and seeking, by what the simulated speakers play. */
#include <stdlib.h>
#include <string.h>

#include "core/music/song_place.h"
#include "core/music/spans.h"
#include "tests/session/device.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

#define ASK(...) machine_confirm(machine_command("main", __VA_ARGS__))
#define REFUSED(...) assert_null(machine_command("main", __VA_ARGS__))

static const frame_time TICK = SECONDS(0.25);

/* The first letter of each song that the first speaker has begun, or "-" for a silence. */
static char heard[400];
static frame_time began_at;

/* With no song in silence. */
static song_place place_at(frame_time true_time) {
    const timeline line = device_timeline_at(&devices[0].playing, true_time);
    const frame_time frame = true_time + devices[0].playing.offset;
    const int index = timeline_index_at(&line, frame);
    return index >= 0 && timeline_entry_sounds(&line.entries[index]) ? song_place_at(&line.entries[index], frame)
                                                                     : (song_place){0};
}

static char letter_of(song_place place) { return *(place.song ? song_of_shape(place.song)->title : "-"); }

static void pass(double seconds) {
    for (const frame_time end = machine.true_time + SECONDS(seconds); machine.true_time < end;) {
        devices_receive();
        machine.true_time += TICK;
        devices_run();
        const song_place place = place_at(machine.true_time);
        const size_t count = strlen(heard);
        if (count && heard[count - 1] == letter_of(place)) continue;
        heard[count] = letter_of(place);
        began_at = machine.true_time - (place.song ? song_place_frames(place) : 0);
    }
}

static void listen_afresh(void) { memset(heard, 0, sizeof heard); }

static void pass_until(char letter) {
    for (int ticks = 0; ticks < 200 && letter_of(place_at(machine.true_time)) != letter; ticks++) pass(0.25);
    assert_int_equal(letter_of(place_at(machine.true_time)), letter);
}

/* The first letters of the queue, with the current one in lower case. */
static const char *listed(void) {
    static char letters[300];
    json_t *answer = machine_command("main", "queue");
    const json_t *items = json_object_get(answer, "queue");
    memset(letters, 0, sizeof letters);
    for (size_t i = 0; i < json_array_size(items); i++)
        letters[i] = (char)(*fields_text(json_array_get(items, i), "title") +
                            (json_is_true(json_object_get(json_array_get(items, i), "is_current")) ? 'a' - 'A' : 0));
    json_decref(answer);
    return letters;
}

/* Loop lasts 4 s, Piece 3.54 s and Suite 7.22 s. Loop is playing. */
static int begin(void **unused) {
    (void)unused;
    devices_init("main");
    machine_install();
    machine_start();
    ASK("song Loop");
    for (int i = 0; i < 2; i++) device_switch(&devices[i], true);
    pass(5);
    listen_afresh();
    return 0;
}

static int end(void **unused) {
    (void)unused;
    machine_remove();
    return 0;
}

static void a_song_plays_to_its_end_and_the_queue_goes_round_with_no_gap(void **unused) {
    (void)unused;
    const frame_time loop_began_at = began_at;
    ASK("queue add Suite");
    ASK("queue add Piece");
    assert_string_equal(listed(), "SP");
    pass_until('S');
    assert_int_equal((began_at - loop_began_at) % SECONDS(4), 0);
    assert_string_equal(listed(), "sP");
    const frame_time suite_began_at = began_at, suite = song_place_length(place_at(machine.true_time));
    pass_until('P');
    assert_true(llabs(began_at - suite_began_at - suite) <= 1);
    ASK("queue add Loop"); /* while the last plays, which would have been followed by the first */
    pass(12);
    assert_string_equal(heard, "LSPLS");
}

static void play_starts_a_new_queue_at_its_top_and_stop_keeps_its_meaning(void **unused) {
    (void)unused;
    ASK("stop");
    pass(1);
    ASK("queue add Piece");
    ASK("queue add Suite");
    ASK("queue move Suite 1");
    pass(1);
    listen_afresh();
    ASK("play");
    pass_until('P');
    pass(1);
    ASK("stop");
    pass(3);
    const frame_time asked_at = machine.true_time;
    ASK("play");
    pass(1);
    assert_string_equal(heard, "SP-P");
    assert_true(began_at > asked_at);
}

static void edits_up_to_the_last_moment_change_what_comes_and_not_what_plays(void **unused) {
    (void)unused;
    ASK("queue add Suite");
    ASK("queue add Piece");
    ASK("queue add Loop");
    pass_until('S');
    listen_afresh();
    pass(6.25); /* Piece is in the timeline by now */
    assert_string_equal(listed(), "sPL");
    ASK("queue move 3 2");
    pass_until('L');
    ASK("queue remove Loop");
    assert_string_equal(listed(), "SP");
    pass(3);
    assert_string_equal(heard, "SL");
    pass_until('P');
    ASK("queue clear");
    pass(20);
    assert_string_equal(heard, "SLP");
    REFUSED("next");
    REFUSED("queue remove 1");
}

static void next_acts_at_once_and_counts_each_press(void **unused) {
    (void)unused;
    for (int i = 0; i < 3; i++) ASK("queue add %s", SONG_TITLES[2 - i]);
    ASK("next");
    pass(0.5);
    assert_string_equal(listed(), "sPL");
    ASK("next");
    ASK("next");
    pass(0.5);
    assert_string_equal(heard + strlen(heard) - 1, "L");
    ASK("stop");
    pass(1);
    ASK("next");
    pass(1);
    assert_string_equal(listed(), "sPL");
    ASK("play");
    pass(1);
    assert_string_equal(heard + strlen(heard) - 3, "L-S");
}

static frame_time stop_frame(void) {
    const timeline *line = &devices[0].playing.music.timeline;
    return line->entries[line->count - 1].start_frame - devices[0].playing.offset;
}

static void play_goes_on_from_a_pause_through_a_restart_and_an_edit(void **unused) {
    (void)unused;
    ASK("queue add Piece");
    ASK("queue add Suite");
    for (int round = 0; round < 4; round++) {
        pass_until('P');
        pass_until('S');
        pass(round == 3 ? 6.5 : 5.75); /* in the second "a" of its order, with the next song on its way */
        const frame_time asked_at = machine.true_time;
        ASK("pause");
        ASK("pause");
        devices_receive();
        assert_true(stop_frame() - asked_at < SECONDS(0.25));
        const frame_time paused = song_place_frames(place_at(stop_frame() - 1)) + 1;
        pass(2);
        if (round == 1) crash_and_start_server();
        if (round == 2) ASK("queue move Suite 1");
        pass(30);
        ASK("play");
        devices_receive();
        const timeline *line = &devices[0].playing.music.timeline;
        const timeline_entry *resumed = &line->entries[timeline_index_at(line, machine_now() + SECONDS(0.22))];
        assert_true(resumed->playing && song_place_frames(song_place_at(resumed, resumed->start_frame)) == paused);
        pass(2.25);
        assert_string_equal(heard + strlen(heard) - (round == 3 ? 1 : 4), round == 3 ? "P" : "S-SP");
    }
}

static void seeking_moves_the_end_of_the_song_too(void **unused) {
    (void)unused;
    ASK("queue add Suite");
    ASK("queue add Piece");
    ASK("next");
    pass(6.5);
    REFUSED("seek 7.3");
    ASK("seek 1");
    pass(1);
    const song_place place = place_at(machine.true_time);
    assert_true(letter_of(place) == 'S' && llabs(song_place_frames(place) - SECONDS(1.8)) < SECONDS(0.02));
    pass(5);
    assert_string_equal(heard + strlen(heard) - 1, "S");
    ASK("stop");
    ASK("seek 6");
    pass(2);
    ASK("play");
    pass(2);
    assert_string_equal(heard + strlen(heard) - 4, "S-SP");
}

static void note_fall(void *frames, const score_span *span) {
    if (span->layers && song_of_entry(span->entry)->title[0] == 'S') *(int *)frames = span->fall.frames;
}

static void a_cross_fade_starts_the_next_song_early(void **unused) {
    (void)unused;
    ASK("queue add Suite");
    ASK("queue add Piece");
    ASK("queue fade 2");
    REFUSED("queue fade 13");
    pass_until('S');
    const frame_time suite_began_at = began_at, suite = song_place_length(place_at(machine.true_time));
    pass_until('P');
    assert_true(llabs(began_at - suite_began_at - suite + SECONDS(2)) <= 1);
    int falling = 0;
    spans_visit(&devices[0].playing.music, SPANS_OF_ALL, (frame_range){machine_now(), machine_now() + 1}, note_fall,
                &falling);
    assert_int_equal(falling, SECONDS(2));
}

static void it_outlasts_restarts_and_a_late_library(void **unused) {
    (void)unused;
    for (int i = 0; i < 3; i++) ASK("queue add %s", SONG_TITLES[2 - i]);
    ASK("queue shuffle");
    ASK("queue fade 1");
    pass(21);
    char order[4];
    memcpy(order, listed(), sizeof order);
    const song_place due = place_at(machine.true_time + SECONDS(9));
    crash_and_start_server();
    pass(9);
    assert_true(place_at(machine.true_time).song == due.song && place_at(machine.true_time).into_pass == due.into_pass);
    assert_int_equal(strcasecmp(listed(), order), 0);

    pass_until('S');
    ASK("stop"); /* which is saved, as the playlist's progress is not */
    pass(1);
    for (int i = 0; i < 2; i++) device_switch(&devices[i], false);
    crash_and_start_server();
    device_switch(&devices[0], true);
    pass(3);
    listen_afresh();
    ASK("play");
    pass(1);
    assert_string_equal(heard + strlen(heard) - 1, "S");
}

static void a_configs_playlist_outranks_it_and_can_be_paused(void **unused) {
    (void)unused;
    ASK("queue add Suite");
    machine_write_config("{\"version\": 1, \"sessions\": [{\"name\": \"main\", \"playlist\": "
                         "[{\"song\": \"Piece\", \"repeat\": 3}, {\"song\": \"Loop\"}]}]}");
    REFUSED("queue add Loop");
    pass_until('P');
    pass(1);
    ASK("pause");
    pass(5);
    ASK("play");
    listen_afresh();
    pass(9);
    assert_string_equal(heard + (*heard == '-'), "P");
    pass(1);
    assert_string_equal(heard + (*heard == '-'), "PL");
    machine_write_config("{\"version\": 1}");
    pass_until('S');
}

static void a_pause_in_a_race_does_not_keep_its_arrangement(void **unused) {
    (void)unused;
    ASK("switch b");
    pass(3);
    ASK("race open");
    pass(3);
    assert_int_equal(place_at(machine.true_time).arrangement, 0);
    ASK("pause");
    ASK("race close");
    pass(1);
    ASK("play");
    pass(1);
    assert_true(place_at(machine.true_time).song && place_at(machine.true_time).arrangement == 1);
}

/* Whatever the host does, the speakers agree with each other and with the list, and the music does not stick. */
static void random_hosts_leave_it_playing(void **unused) {
    (void)unused;
    static const char *const COMMANDS[] = {"queue add Loop",
                                           "queue add Piece",
                                           "queue add Suite",
                                           "queue remove 1",
                                           "queue remove 2",
                                           "queue move 1 3",
                                           "queue move 2 1",
                                           "queue shuffle",
                                           "queue fade 3",
                                           "queue fade 0",
                                           "next",
                                           "pause",
                                           "play",
                                           "play",
                                           "stop",
                                           "seek 1.5",
                                           "seek 6",
                                           "switch b",
                                           "song Suite",
                                           "hold on",
                                           "queue clear"};
    random_source chance = random_from_seed(1);
    for (int round = 0; round < 60; round++) {
        for (int i = 0; i < 12; i++) {
            const int pick = random_below(&chance, sizeof COMMANDS / sizeof *COMMANDS + 1);
            listen_afresh();
            if (pick == sizeof COMMANDS / sizeof *COMMANDS)
                crash_and_start_server();
            else
                json_decref(machine_command("main", "%s", COMMANDS[pick]));
            if (random_share(&chance) < 0.6) pass(3 * random_share(&chance));
        }
        pass(5);
        ASK("play");
        pass(9);
        for (int i = 0; i < 8; i++, pass(1)) {
            const char *current = strpbrk(listed(), "lps");
            assert_non_null(place_at(machine.true_time).song);
            assert_true(!*listed() || (current && *current - 'a' + 'A' == letter_of(place_at(machine.true_time))));
            assert_true(device_sound_at(&devices[0].playing, machine.true_time).into_pass ==
                        device_sound_at(&devices[1].playing, machine.true_time).into_pass);
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_song_plays_to_its_end_and_the_queue_goes_round_with_no_gap),
        TEST(play_starts_a_new_queue_at_its_top_and_stop_keeps_its_meaning),
        TEST(edits_up_to_the_last_moment_change_what_comes_and_not_what_plays),
        TEST(next_acts_at_once_and_counts_each_press),
        TEST(play_goes_on_from_a_pause_through_a_restart_and_an_edit),
        TEST(seeking_moves_the_end_of_the_song_too),
        TEST(a_cross_fade_starts_the_next_song_early),
        TEST(it_outlasts_restarts_and_a_late_library),
        TEST(a_configs_playlist_outranks_it_and_can_be_paused),
        TEST(a_pause_in_a_race_does_not_keep_its_arrangement),
        TEST(random_hosts_leave_it_playing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
