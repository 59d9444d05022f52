#include "tests/session/events.h"

#include <stdio.h>
#include <string.h>

#include "os/text.h"
#include "tests/session/model.h"
#include "tests/support/random.h"

static const frame_time TO_DISK = SECONDS(1);

static random_source dice;

static int roll(int sides) { return random_below(&dice, sides); }

static void tell(const char *what) {
    if (machine.logs) printf("%10.2f  %s\n", (double)machine.true_time / SONG_RATE, what);
}

/* Takes over the answer. */
static bool is_confirmed(json_t *answer, int which, double value) {
    if (answer && which != UNKNOWN) model_promise(which, value);
    if (answer) model_allow(&run.any_asked, 0);
    json_decref(answer);
    return answer;
}

static void forget_song(void) {
    model_promise(SONG, UNKNOWN);
    model_promise(ARRANGEMENT, UNKNOWN);
    model_promise(LEVEL, UNKNOWN);
}

static bool is_on_loop(void) {
    return !run.has_playlist && run.promised[SONG].value == SONG_LOOP &&
           machine.true_time > run.promised[SONG].at + SECONDS(25);
}

static void command_the_music(void) {
    static const char *const POINTS[] = {"bar", "beat", "phrase"}, *const RACE[] = {"open",  "start", "abort",
                                                                                    "close", "close", "close"};
    const int choice = roll(3), kind = roll(6);
    if (kind == 0 && is_confirmed(machine_command(run.name, "play"), STOPPED, 0))
        run.may_play_closed = !model_is_open();
    if (kind == 1 && choice == 0) is_confirmed(machine_command(run.name, "stop"), STOPPED, 1);
    if (kind == 2 || kind == 3)
        is_confirmed(machine_command(run.name, "switch %c %s", 'a' + choice, POINTS[roll(3)]), ARRANGEMENT,
                     is_on_loop() ? choice : UNKNOWN);
    if (kind == 4 &&
        is_confirmed(machine_command(run.name, "song %s %s", SONG_TITLES[choice], roll(2) ? "bar" : "ready"), UNKNOWN,
                     0)) {
        forget_song();
        if (!run.has_playlist) model_promise(SONG, choice);
    }
    if (kind == 5) is_confirmed(machine_command(run.name, "race %s", RACE[roll(6)]), UNKNOWN, 0);
    model_allow(&run.music_asked, 1);
}

/* These play over the music, and must change nothing of it. */
static void trigger(void) {
    static const char *const COMMANDS[] = {"effect alarm", "effect lap bar", "scene a 40", "scene b", "end-scene"};
    is_confirmed(machine_command(run.name, "%s", COMMANDS[roll(5)]), UNKNOWN, 0);
}

static void command_the_mix(void) {
    const int value = roll(101), flag = roll(4) == 0, index = roll(DEVICE_COUNT), kind = roll(9);
    const char *id = devices[index].hello.identity.text;
    if (kind == 0) is_confirmed(machine_command(run.name, "master %d", value), MASTER, fmin(value, run.ceiling));
    if (kind == 1) is_confirmed(machine_command(run.name, flag ? "mute-all" : "unmute-all"), MUTED, flag);
    if (kind == 2) is_confirmed(machine_command(run.name, flag ? "lock" : "unlock"), LOCKED, flag);
    if (kind == 3) is_confirmed(machine_command(run.name, "mode %s", flag ? "spread" : "build-up"), MODE, flag);
    if (kind == 4)
        is_confirmed(machine_command(run.name, "level 1 %d", value), LEVEL,
                     run.promised[SONG].value != UNKNOWN && machine.true_time > run.promised[SONG].at + SECONDS(25)
                         ? value
                         : UNKNOWN);
    if (kind == 5 || kind == 6)
        is_confirmed(machine_command(run.name, "volume %.12s %d", id, value), OWN_VOLUME + index, value);
    if (kind == 7 && is_confirmed(machine_command(run.name, "move %.12s %d", id, 1 + roll(3)), UNKNOWN, 0))
        model_allow(&run.seats_asked, 1);
    if (kind == 8 && flag && is_confirmed(machine_command(run.name, "remove %.12s", id), UNKNOWN, 0)) {
        model_allow(&run.seats_asked, 1);
        model_allow(&run.music_asked, 1);
        run.left_at = machine.true_time;
    }
    /* Speakers hear of a change only with a timeline, so that ends the wait for a late song. */
    if (!machine.has_drive) model_allow(&run.music_asked, 1);
}

static void edit_config(void) {
    static const char *const PLAYLISTS[] = {"", "{\"song\": \"Piece\"}, {\"pause_s\": 3}",
                                            "{\"song\": \"Suite\", \"repeat\": 2}, {\"song\": \"Piece\"}",
                                            ("{\"song\": \"Loop\", \"arrangement\": \"b\"}, {\"pause_s\": 40}, "
                                             "{\"song\": \"Suite\"}, {\"song\": \"Loop\", \"repeat\": 50}")};
    const char *items = PLAYLISTS[roll(2) ? 0 : roll(4)];
    if (!machine.has_drive || strcmp(run.name, DEFAULT_SESSION) != 0) return;
    if (run.has_playlist || *items) forget_song();
    run.is_exhibit = *items || roll(2);
    run.has_playlist = *items;
    run.has_hours = run.is_exhibit && roll(2);
    run.ceiling = roll(3) ? FULL_VOLUME : 60;
    char *session =
        text_format("{\"playlist\": [%s], %s \"fade_s\": %d, \"speakers\": [{\"name\": \"d0\"}, {\"name\": \"d1\"}]}",
                    items, run.has_hours ? "\"hours\": {\"every_day\": \"10:00-18:00\"}," : "", roll(6));
    char *text = text_format("{\"version\": 1, \"volume_ceiling\": %g, \"sessions\": [%s]}", run.ceiling,
                             run.is_exhibit ? session : "");
    tell(text);
    machine_write_config(text);
    free(text);
    free(session);
    if (run.promised[MASTER].value > run.ceiling) model_promise(MASTER, run.ceiling);
    if (run.promised[STOPPED].value == 1) model_promise(STOPPED, UNKNOWN);
    model_promise(MODE, UNKNOWN);
    model_allow(&run.music_asked, 1);
    model_allow(&run.any_asked, 0);
}

static void change_a_song(void) {
    if (!machine.has_drive) return;
    tell("a new version of a song");
    machine.versions[1 + roll(2)]++;
    machine_scan_songs();
    model_allow(&run.music_asked, 1);
    model_allow(&run.any_asked, 0);
}

static void switch_a_device(void) {
    device *one = &devices[roll(DEVICE_COUNT)];
    const bool on = roll(3);
    tell(on ? "a device starts" : "a device stops");
    tell(one->hello.name);
    if (one->is_on) run.left_at = machine.true_time;
    device_switch(one, on);
    model_allow(&run.seats_asked, 330);
    model_allow(&run.any_asked, 0);
}

static void ring_a_phone(void) {
    device *one = &devices[DEVICE_COUNT - 1 - roll(2)];
    one->is_stopped = !one->is_stopped;
    tell(one->is_stopped ? "a call stops a phone" : "a call ends");
    tell(one->hello.name);
    model_allow(&run.seats_asked, 5);
    model_allow(&run.any_asked, 0);
}

/* Mostly short, and at times for hours. The server gets no ticks while nothing happens. */
static void pass_a_while(double longest_s) {
    const double seconds = exp(random_share(&dice) * log(longest_s));
    model_pass(fmin(seconds, 16));
    const int steps = (int)ceil((seconds - 16) / (CLOSES_S - OPENS_S)); /* so that none passes over a whole opening */
    for (int i = 0; i < steps; i++) model_step(SECONDS((seconds - 16) / steps));
}

static void cut_the_network(bool is_cut) {
    tell(is_cut ? "the network is cut" : "the network is back");
    for (device *each = devices; each < devices + DEVICE_COUNT; each++) each->is_cut_off = is_cut;
}

static void restart(void) {
    const bool cleanly = roll(3) == 0;
    tell(cleanly ? "the server is stopped" : "the server is killed");
    for (int i = 0; i < PROMISES; i++)
        if (!cleanly && machine.true_time < run.promised[i].at + TO_DISK) run.promised[i].value = UNKNOWN;
    if (!cleanly && machine.true_time < run.any_asked + TO_DISK) forget_song();
    if (!cleanly && machine.true_time < run.any_asked + TO_DISK) model_allow(&run.music_asked, 0);
    const bool was_asked = machine.true_time <= run.music_asked + TO_DISK;
    if (!cleanly && run.is_exhibit) model_allow(&run.seats_asked, 330); /* visitors' seats are saved sparingly */
    machine_stop(cleanly);
    devices_disconnect();
    pass_a_while(roll(4) ? 5 : 20000);
    if (roll(2)) machine.offset = SECONDS(20 + roll(100)) - machine.true_time; /* a reboot */
    const bool had_drive = machine.has_drive;
    machine.has_drive = roll(4);
    tell(machine.has_drive ? "the server starts" : "the server starts with no drive");
    machine_start();
    model_allow(&run.any_asked, 0);
    run.restarts++;
    /* A playlist goes on with what it has, and an old version is no longer there. */
    if (was_asked || (machine.has_drive != had_drive && run.has_playlist) || machine.versions[1] || machine.versions[2])
        model_allow(&run.music_asked, 30);
}

static void mount_the_drive(void) {
    if (machine.has_drive) return;
    tell("the drive is mounted");
    machine.has_drive = true;
    machine_scan_songs();
    model_allow(&run.any_asked, 0);
    if (run.has_playlist) model_allow(&run.music_asked, 1);
}

static void sleep_a_while(void) {
    const frame_time slept_at = machine.true_time;
    tell("the server sleeps");
    machine.is_up = false;
    pass_a_while(20000);
    devices_disconnect();
    tell("the server wakes");
    machine_wake(slept_at);
    model_allow(&run.any_asked, 0);
}

static void do_something(void) {
    const int kind = roll(34);
    if (kind < 8)
        command_the_music();
    else if (kind < 15)
        command_the_mix();
    else if (kind < 19)
        switch_a_device();
    else if (kind < 21)
        edit_config();
    else if (kind < 25)
        restart();
    else if (kind < 29)
        mount_the_drive();
    else if (kind < 30)
        sleep_a_while();
    else if (kind < 32)
        ring_a_phone();
    else if (kind < 33 && run.seed % 4 == 0)
        change_a_song();
    else
        trigger();
    devices_receive();
}

static void have_an_outage(void) {
    device *alone = roll(4) ? NULL : &devices[roll(DEVICE_COUNT)];
    if (alone) tell("a device is cut off");
    if (alone) alone->is_cut_off = true;
    if (!alone) cut_the_network(true);
    pass_a_while(roll(2) ? 40 : 50000);
    if (roll(2)) do_something();
    pass_a_while(40);
    cut_the_network(false);
    run.outages++;
}

void events_begin(unsigned seed, const char *session_name) {
    dice = random_from_seed(seed);
    model_begin(seed, session_name);
    devices_init(session_name);
    machine_install();
    machine_start();
    for (int i = 0; i < DEVICE_COUNT; i += 1 + roll(2)) device_switch(&devices[i], true);
    model_allow(&run.seats_asked, 5);
}

void events_play_one(void) {
    if (roll(6))
        do_something();
    else
        have_an_outage();
    /* At times the next thing comes at once, between two ticks. */
    if (roll(4))
        pass_a_while(roll(3) ? 16 : 50000);
    else
        model_pass(random_share(&dice));
}
