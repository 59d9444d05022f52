/* Whole sessions in simulated time: random commands, joins, losses, outages, sleeps, late libraries, config edits,
 * races and restarts, checked against what the host was told. TUTTI_SEED=N runs one seed and prints what happens. */
#include <stdio.h>
#include <string.h>

#include "os/text.h"
#include "server/exhibit/wall_time.h"
#include "server/race/race.h"
#include "server/session/guests.h"
#include "server/session/transport.h"
#include "tests/session/device.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum { SEEDS = 30, DAYS_EACH = 5, UNKNOWN = -1, OPENS_S = 10 * 3600, CLOSES_S = 18 * 3600 };
static const frame_time TICK = SECONDS(0.25), TO_DISK = SECONDS(1);

/* A value that the server has confirmed. */
typedef struct {
    double value; /* or UNKNOWN */
    frame_time at;
} promise;

typedef enum {
    MASTER,
    MUTED,
    LOCKED,
    STOPPED,
    MODE,
    SONG,
    ARRANGEMENT,
    LEVEL,
    OWN_VOLUME,
    PROMISES = OWN_VOLUME + DEVICE_COUNT
} setting;

static struct {
    unsigned seed;
    random_source dice;
    const char *name;
    promise promised[PROMISES];
    bool has_playlist, has_hours, is_exhibit, was_open, may_play_closed;
    double ceiling;
    /* Until these times, the music or the seats may change for a reason that is known. */
    frame_time music_asked, arrangement_asked, seats_asked, any_asked, left_at;
    int restarts, outages, unbroken;
} run;

#define require(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            fail_msg("seed %u at %.2f s: %s", run.seed, (double)machine.true_time / SONG_RATE, #condition);            \
    } while (0)

static int roll(int sides) { return random_below(&run.dice, sides); }

static void tell(const char *what) {
    if (machine.logs) printf("%10.2f  %s\n", (double)machine.true_time / SONG_RATE, what);
}

static void allow(frame_time *until, double seconds) {
    if (*until < machine.true_time + SECONDS(seconds)) *until = machine.true_time + SECONDS(seconds);
}

static void promise_that(int which, double value) { run.promised[which] = (promise){value, machine.true_time}; }

static bool is_within(int which, double value) {
    return run.promised[which].value == UNKNOWN || value <= run.promised[which].value;
}

static bool is_as_promised(int which, double value) {
    return run.promised[which].value == UNKNOWN || value == run.promised[which].value;
}

static bool sound_alike(const device_score *a, const device_score *b, double in_seconds, bool exactly) {
    const device_sound first = device_sound_at(a, machine.true_time + SECONDS(in_seconds)),
                       second = device_sound_at(b, machine.true_time + SECONDS(in_seconds));
    return first.song_id == second.song_id && first.first_beat == second.first_beat &&
           (!exactly || (first.arrangement == second.arrangement && first.into_pass == second.into_pass));
}

static void check_new_score(const device *self, const device_score *next) {
    const device_score *old = &self->playing;
    /* Nothing gets louder unasked. */
    require(is_within(MASTER, next->master) && next->master <= run.ceiling &&
            (run.promised[MUTED].value != 1 || next->master == 0));
    require(is_within(OWN_VOLUME + (int)(self - devices), next->own));
    require(is_within(LEVEL, next->levels[0]) || !device_sound_at(next, machine.true_time).song_id);
    if (!old->epoch || !old->music.timeline.count) return;
    /* The music never jumps unasked, and what is asked comes with notice. */
    const bool was_in_touch =
        old->epoch == next->epoch && old->told_at > self->lost_at && old->told_at >= self->connected_at;
    const frame_time since = was_in_touch ? machine.true_time - TICK : old->told_at;
    const bool is_asked = run.music_asked >= since, exactly = run.arrangement_asked < since;
    if (was_in_touch) require(sound_alike(old, next, 0, true));
    if (!is_asked)
        require(sound_alike(old, next, 0, exactly) && sound_alike(old, next, 3, exactly) &&
                sound_alike(old, next, 4000, exactly));
    run.unbroken += !is_asked && !was_in_touch && device_sound_at(next, machine.true_time).song_id;
    if (run.seats_asked < since) require(device_seat(old) == device_seat(next));
}

static bool is_open(void) {
    const frame_time second = machine.true_time / SONG_RATE % DAY_S;
    return !run.has_hours || (second >= OPENS_S && second < CLOSES_S);
}

static bool has_carrier(bool connected) {
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++)
        if (each->playing.epoch && (!connected || (each->is_connected && !each->is_cut_off))) return true;
    return false;
}

/* The causes of change that no command marks. */
static void note_causes(frame_time since) {
    const frame_time day = SECONDS(DAY_S);
    const bool is_new_day = run.has_hours && since / day != machine.true_time / day;
    if (is_open() != run.was_open || is_new_day) {
        allow(&run.music_asked, 1);
        if (is_open() != run.was_open) run.may_play_closed = false;
        if (run.promised[STOPPED].value == 1) promise_that(STOPPED, UNKNOWN);
        allow(&run.any_asked, 0);
    }
    run.was_open = is_open();
    const struct session *session = machine.is_up ? session_find(run.name, machine_now()) : NULL;
    if (session && race_if_open(session)) allow(&run.arrangement_asked, 1);
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++) {
        if (each->playing.music.coming) allow(&run.music_asked, 1);
        if (each->is_on && each->is_cut_off && has_carrier(true)) allow(&run.seats_asked, 330);
        if (!machine.is_up || !each->is_on || each->is_cut_off || each->is_connected ||
            machine.true_time < each->retry_at)
            continue;
        /* It is about to join, and is the first. */
        const speaker *known = guests_find(&each->hello.identity);
        if (has_carrier(true) ||
            (each->playing.epoch && known && known->session && each->playing.told_at > run.left_at))
            continue;
        const bool may_be_over = !has_carrier(false) || run.left_at;
        if (may_be_over || (session && !transport_timeline(session))) allow(&run.music_asked, 310);
        allow(&run.seats_asked, 330);
        if (may_be_over) allow(&run.any_asked, 0);
        for (int i = 0; strcmp(run.name, DEFAULT_SESSION) != 0 && (may_be_over || !session) && i < OWN_VOLUME; i++)
            promise_that(i, UNKNOWN);
        if (!session) allow(&run.music_asked, 310);
    }
}

static void step(frame_time length) {
    const frame_time since = machine.true_time;
    machine.true_time += length;
    /* What is due takes effect only at a tick, and with the speakers in touch. */
    bool is_in_touch = false;
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++) is_in_touch |= device_is_settled(each, 0);
    frame_time *const allowances[] = {&run.music_asked, &run.arrangement_asked, &run.seats_asked};
    for (size_t i = 0; i < sizeof allowances / sizeof *allowances; i++) {
        if (!is_in_touch && *allowances[i] >= since) *allowances[i] += length;
        if (length > TICK && *allowances[i] >= since) allow(allowances[i], 21);
    }
    note_causes(since);
    devices_run();
    const device *first = NULL;
    for (const device *each = devices; each < devices + DEVICE_COUNT; each++) {
        if (!device_is_settled(each, 0)) continue;
        if (first)
            require(sound_alike(&first->playing, &each->playing, 0, true) &&
                    device_seat(&first->playing) != device_seat(&each->playing));
        if (!first) first = each;
    }
}

static void pass(double seconds) {
    for (const frame_time end = machine.true_time + SECONDS(seconds); machine.true_time < end;)
        step(end - machine.true_time < TICK ? end - machine.true_time : TICK);
}

static void check_speakers(const json_t *status) {
    const bool lacks_songs = !machine.has_drive, is_calm = machine.true_time > run.any_asked + SECONDS(9);
    for (int i = 0; i < DEVICE_COUNT; i++) {
        const speaker *known = guests_find(&devices[i].hello.identity);
        require(is_as_promised(OWN_VOLUME + i, known ? known->settings.volume : FULL_VOLUME));
        if (!is_calm || !device_is_settled(&devices[i], SECONDS(9))) continue;
        const bool sounds = device_sound_at(&devices[i].playing, machine.true_time).song_id;
        if (run.promised[STOPPED].value == 1 || (!is_open() && !run.may_play_closed)) require(!sounds);
        if (run.promised[STOPPED].value == 0 && is_open() && !lacks_songs)
            require(sounds || strcmp(fields_text(status, "state"), "pause") == 0);
    }
}

/* What was confirmed still holds. */
static void check_promises(void) {
    json_t *status = machine.is_up ? machine_command(run.name, "status") : NULL;
    if (!status) return;
    const bool has_song = json_array_size(json_object_get(status, "layers"));
    const bool is_steady = has_song && !json_is_object(json_object_get(status, "pending")) &&
                           !json_is_object(json_object_get(status, "coming")) &&
                           machine.true_time > run.promised[SONG].at + SECONDS(3);
    const struct session *session = session_find(run.name, machine_now());
    require(is_as_promised(MASTER, fields_number_or_0(status, "volume")));
    require(is_as_promised(MUTED, json_is_true(json_object_get(status, "muted"))));
    require(is_as_promised(LOCKED, json_is_true(json_object_get(status, "locked"))));
    require(is_as_promised(STOPPED, transport_is_stopped(session)));
    require(is_as_promised(MODE, strcmp(fields_text(status, "mode"), "spread") == 0));
    require(has_song || !machine.has_drive);
    if (is_steady && run.promised[SONG].value != UNKNOWN)
        require(strcmp(fields_text(status, "song"), SONG_TITLES[(int)run.promised[SONG].value]) == 0);
    if (is_steady && !race_if_open(session))
        require(is_as_promised(ARRANGEMENT, *fields_text(status, "arrangement") - 'a'));
    if (has_song)
        require(is_as_promised(LEVEL, fields_number_or_0(json_array_get(json_object_get(status, "mix"), 0), "level")));
    check_speakers(status);
    json_decref(status);
}

/* Takes over the answer. */
static bool is_confirmed(json_t *answer, int which, double value) {
    if (answer && which != UNKNOWN) promise_that(which, value);
    if (answer) allow(&run.any_asked, 0);
    json_decref(answer);
    return answer;
}

static void forget_song(void) {
    promise_that(SONG, UNKNOWN);
    promise_that(ARRANGEMENT, UNKNOWN);
    promise_that(LEVEL, UNKNOWN);
}

static bool is_on_loop(void) {
    return !run.has_playlist && run.promised[SONG].value == SONG_LOOP &&
           machine.true_time > run.promised[SONG].at + SECONDS(25);
}

static void command_the_music(void) {
    static const char *const POINTS[] = {"bar", "beat", "phrase"}, *const RACE[] = {"open",  "start", "abort",
                                                                                    "close", "close", "close"};
    const int choice = roll(3), kind = roll(6);
    if (kind == 0 && is_confirmed(machine_command(run.name, "play"), STOPPED, 0)) run.may_play_closed = !is_open();
    if (kind == 1 && choice == 0) is_confirmed(machine_command(run.name, "stop"), STOPPED, 1);
    if (kind == 2 || kind == 3)
        is_confirmed(machine_command(run.name, "switch %c %s", 'a' + choice, POINTS[roll(3)]), ARRANGEMENT,
                     is_on_loop() ? choice : UNKNOWN);
    if (kind == 4 &&
        is_confirmed(machine_command(run.name, "song %s %s", SONG_TITLES[choice], roll(2) ? "bar" : "ready"), UNKNOWN,
                     0)) {
        forget_song();
        if (!run.has_playlist) promise_that(SONG, choice);
    }
    if (kind == 5) is_confirmed(machine_command(run.name, "race %s", RACE[roll(6)]), UNKNOWN, 0);
    allow(&run.music_asked, 1);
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
        allow(&run.seats_asked, 1);
    if (kind == 8 && flag && is_confirmed(machine_command(run.name, "remove %.12s", id), UNKNOWN, 0)) {
        allow(&run.seats_asked, 1);
        allow(&run.music_asked, 1);
        run.left_at = machine.true_time;
    }
    /* Speakers hear of a change only with a timeline, so that ends the wait for a late song. */
    if (!machine.has_drive) allow(&run.music_asked, 1);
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
    if (run.promised[MASTER].value > run.ceiling) promise_that(MASTER, run.ceiling);
    if (run.promised[STOPPED].value == 1) promise_that(STOPPED, UNKNOWN);
    promise_that(MODE, UNKNOWN);
    allow(&run.music_asked, 1);
    allow(&run.any_asked, 0);
}

static void change_a_song(void) {
    if (!machine.has_drive) return;
    tell("a new version of a song");
    machine.versions[1 + roll(2)]++;
    machine_scan_songs();
    allow(&run.music_asked, 1);
    allow(&run.any_asked, 0);
}

static void switch_a_device(void) {
    device *one = &devices[roll(DEVICE_COUNT)];
    const bool on = roll(3);
    tell(on ? "a device starts" : "a device stops");
    tell(one->hello.name);
    if (one->is_on) run.left_at = machine.true_time;
    device_switch(one, on);
    allow(&run.seats_asked, 330);
    allow(&run.any_asked, 0);
}

/* Mostly short, and at times for hours. The server gets no ticks while nothing happens. */
static void pass_a_while(double longest_s) {
    const double seconds = exp(random_share(&run.dice) * log(longest_s));
    pass(fmin(seconds, 16));
    const int steps = (int)ceil((seconds - 16) / (CLOSES_S - OPENS_S)); /* so that none passes over a whole opening */
    for (int i = 0; i < steps; i++) step(SECONDS((seconds - 16) / steps));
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
    if (!cleanly && machine.true_time < run.any_asked + TO_DISK) allow(&run.music_asked, 0);
    const bool was_asked = machine.true_time <= run.music_asked + TO_DISK;
    if (!cleanly && run.is_exhibit) allow(&run.seats_asked, 330); /* visitors' seats are saved sparingly */
    machine_stop(cleanly);
    devices_disconnect();
    pass_a_while(roll(4) ? 5 : 20000);
    if (roll(2)) machine.offset = SECONDS(20 + roll(100)) - machine.true_time; /* a reboot */
    const bool had_drive = machine.has_drive;
    machine.has_drive = roll(4);
    tell(machine.has_drive ? "the server starts" : "the server starts with no drive");
    machine_start();
    allow(&run.any_asked, 0);
    run.restarts++;
    /* A playlist goes on with what it has, and an old version is no longer there. */
    if (was_asked || (machine.has_drive != had_drive && run.has_playlist) || machine.versions[1] || machine.versions[2])
        allow(&run.music_asked, 30);
}

static void mount_the_drive(void) {
    if (machine.has_drive) return;
    tell("the drive is mounted");
    machine.has_drive = true;
    machine_scan_songs();
    allow(&run.any_asked, 0);
    if (run.has_playlist) allow(&run.music_asked, 1);
}

static void sleep_a_while(void) {
    const frame_time slept_at = machine.true_time;
    tell("the server sleeps");
    machine.is_up = false;
    pass_a_while(20000);
    devices_disconnect();
    tell("the server wakes");
    machine_wake(slept_at);
    allow(&run.any_asked, 0);
}

static void do_something(void) {
    const int kind = roll(32);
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
    else if (kind < 31 && run.seed % 4 == 0)
        change_a_song();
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

static void begin(unsigned seed, const char *session_name) {
    memset(&run, 0, sizeof run);
    run.seed = seed;
    run.dice = random_from_seed(seed);
    run.name = session_name;
    run.ceiling = FULL_VOLUME;
    run.was_open = true;
    for (int i = 0; i < PROMISES; i++) promise_that(i, UNKNOWN);
    device_on_score = check_new_score;
    devices_init(run.name);
    machine_install();
    machine_start();
    for (int i = 0; i < DEVICE_COUNT; i += 1 + roll(2)) device_switch(&devices[i], true);
    allow(&run.seats_asked, 5);
}

static int remove_machine(void **unused) {
    (void)unused;
    machine_remove();
    return 0;
}

static void random_days_lose_nothing(void **unused) {
    const char *chosen = getenv("TUTTI_SEED");
    const unsigned only = chosen ? (unsigned)strtoul(chosen, NULL, 10) : 0;
    const unsigned last = only ? only : getenv("TUTTI_LONG") ? 10 * SEEDS : SEEDS;
    int events = 0, restarts = 0, outages = 0, unbroken = 0;
    double days = 0;
    for (unsigned seed = only ? only : 1; seed <= last; seed++) {
        begin(seed, seed % 3 ? DEFAULT_SESSION : "garden");
        for (; machine.true_time < SECONDS(DAYS_EACH * DAY_S); events++) {
            if (roll(6))
                do_something();
            else
                have_an_outage();
            /* At times the next thing comes at once, between two ticks. */
            if (roll(4))
                pass_a_while(roll(3) ? 16 : 50000);
            else
                pass(random_share(&run.dice));
            check_promises();
            if (machine.true_time > run.left_at + SECONDS(400) && has_carrier(true)) run.left_at = 0;
        }
        days += (double)machine.true_time / SECONDS(DAY_S);
        restarts += run.restarts, outages += run.outages, unbroken += run.unbroken;
        remove_machine(unused);
    }
    printf("%.0f days, %d events, %d restarts, %d outages, %d returns checked for a jump\n", days, events, restarts,
           outages, unbroken);
    assert_true(only || (days >= 100 && unbroken > 500));
}

static void a_playing_exhibit_writes_little_however_short_its_items(void **unused) {
    (void)unused;
    begin(1, DEFAULT_SESSION);
    run.music_asked = run.seats_asked = SECONDS(DAY_S);
    machine_write_config("{\"sessions\": [{\"attract\": true, \"playlist\": [{\"song\": \"Suite\", \"arrangement\": "
                         "\"a\"}, {\"pause_s\": 1}, {\"song\": \"Loop\"}]}]}");
    while (machine.true_time < SECONDS(DAY_S) / 4) {
        if (roll(12) == 0) device_switch(&devices[DEVICE_COUNT - 1], roll(2)); /* a visitor a minute or two */
        step(SECONDS(3.9));
    }
    assert_at_most((double)machine.bytes_written * 4, 5e6);
}

int main(void) {
    wall_time_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(random_days_lose_nothing, remove_machine),
        cmocka_unit_test_teardown(a_playing_exhibit_writes_little_however_short_its_items, remove_machine),
    };
    if (getenv("TUTTI_SEED")) cmocka_set_test_filter("random_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
