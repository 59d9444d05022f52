/* A silent speaker leaves no hole: rooms of up to 100, judged by the layers that their speakers have been told to play.
 * One speaker needs the longest look-ahead, and a bar is 2 s, so the times are the worst that are promised. */
#include <stdio.h>
#include <string.h>

#include "server/exhibit/wall_time.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/session/transport.h"
#include "server/speakers/admission.h"
#include "server/speakers/state_message.h"
#include "tests/session/machine.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum { MOST_GUESTS = 100, LAYERS = 4, ALL_LAYERS = (1 << LAYERS) - 1 };
static const frame_time STEP = SECONDS(0.05), TICK = SECONDS(0.25), REPORT = SECONDS(1);

typedef enum { SOUNDING, STOPPED, AT_ZERO, MUTED, HUNG_UP, VANISHED, CONDITIONS } condition;
static const double BOUND_S[CONDITIONS] = {[STOPPED] = 5, [AT_ZERO] = 5, [MUTED] = 5, [HUNG_UP] = 8, [VANISHED] = 8};
static const int ROOM_SIZES[] = {2, 3, 4, 5, 9, MOST_GUESTS};

typedef struct {
    frame_time report_at;
    layer_set layers;
    seating seats; /* as it was last told */
    speaker_hello hello;
    condition is;
    int taken; /* likewise */
    int moves; /* changes of layer while it sounded */
} guest;

static guest guests[MOST_GUESTS];
static int guest_count;
static bool is_spread;
static random_source dice;

static speaker *speaker_of(const guest *self) { return guests_find(&self->hello.identity); }

static bool is_in_touch(const guest *self) { return self->is != HUNG_UP && self->is != VANISHED; }

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sends calls here
void __wrap_fan_out_tell(speaker *seated) {
    for (guest *each = guests; each < guests + guest_count; each++) {
        if (!hash_equal(&each->hello.identity, &seated->identity) || !is_in_touch(each)) continue;
        each->seats = seated->seats;
        each->taken = -1;
    }
}
void __wrap_speaker_socket_drop(speaker *seated) { (void)seated; }
void __wrap_speaker_socket_dismiss(speaker *seated) { (void)seated; }
// NOLINTEND(bugprone-reserved-identifier)

static void report(guest *self) {
    const speaker_report said = {.ready = self->is != STOPPED, .is_stopped = self->is == STOPPED, .lead_ms = 1500};
    roster_take_report(speaker_of(self), &said, machine_now());
    roster_heard(speaker_of(self), machine_now());
    self->report_at = machine.true_time + REPORT;
}

static void listen_to(guest *self) {
    const struct session *session = session_find(DEFAULT_SESSION, machine_now());
    const int index = seating_index_at(&self->seats, machine_now());
    const layer_set layers = index < 0 ? 0 : seats_layers(self->seats.places[index], LAYERS);
    if (self->is == SOUNDING && self->layers && layers != self->layers) {
        const frame_time start = self->seats.places[index].start_frame;
        assert_int_equal(timeline_next_bar(transport_timeline(session), start), start);
        self->moves++;
    }
    self->layers = layers;
    if (self->taken >= 0) return;
    const repertoire known = repertoire_of(session, machine_now());
    json_t *state = state_message_shared(session, &known, machine_now());
    self->taken = (int)fields_number_or_0(json_object_get(state, "session"), "taken");
    json_decref(state);
}

static void pass(double seconds) {
    for (const frame_time end = machine.true_time + SECONDS(seconds); machine.true_time + STEP <= end;) {
        machine.true_time += STEP;
        for (guest *each = guests; each < guests + guest_count; each++)
            if (is_in_touch(each) && machine.true_time >= each->report_at) report(each);
        if (machine.true_time % TICK == 0) machine_tick();
        for (guest *each = guests; each < guests + guest_count; each++) listen_to(each);
    }
}

static void command(const char *verb, const guest *about, const char *rest) {
    json_t *answer = machine_command(DEFAULT_SESSION, "%s %.12s%s", verb, about->hello.identity.text, rest);
    assert_non_null(answer);
    json_decref(answer);
}

static void connect_guest(guest *self) {
    self->is = SOUNDING;
    assert_non_null(admission_join(DEFAULT_SESSION, &self->hello, MOST_GUESTS, NULL, machine_now(), &(failure){0}));
    self->report_at = machine.true_time + STEP * random_below(&dice, 20);
}

/* From SOUNDING, or back to it. */
static void become(guest *self, condition next) {
    const condition was = self->is;
    if (next == VANISHED) report(self); /* the worst moment */
    self->is = next;
    if (was == HUNG_UP || was == VANISHED) connect_guest(self);
    if (was == STOPPED || next == STOPPED) report(self);
    if (was == AT_ZERO || next == AT_ZERO) command("volume", self, next == AT_ZERO ? " 0" : " 80");
    if (was == MUTED || next == MUTED) command(next == MUTED ? "mute" : "unmute", self, "");
    if (next == HUNG_UP) roster_hung_up(speaker_of(self), machine_now());
}

static void add_guest(void) {
    guest *self = &guests[guest_count++];
    *self = (guest){.hello = {.identity = hash_of(&guest_count, sizeof guest_count), .is_phone = true}};
    snprintf(self->hello.name, sizeof self->hello.name, "g%d", guest_count);
    connect_guest(self);
}

static void forget_moves(void) {
    for (guest *each = guests; each < guests + guest_count; each++) each->moves = 0;
}

static void begin(int count, bool spread) {
    guest_count = 0;
    is_spread = spread;
    machine_install();
    machine_start();
    json_decref(machine_command(DEFAULT_SESSION, "mode %s", spread ? "spread" : "build-up"));
    while (guest_count < count) add_guest();
    pass(6 + 2 * random_share(&dice));
    forget_moves();
}

static int end(void **unused) {
    (void)unused;
    machine_remove();
    return 0;
}

static int count_moved_besides(const guest *one) {
    int moved = 0;
    for (const guest *each = guests; each < guests + guest_count; each++) moved += each != one && each->moves;
    return moved;
}

/* As many layers are heard as there are speakers for, and the phones say so. */
static void check_whole(void) {
    layer_set heard = 0;
    int sounding = 0;
    for (const guest *each = guests; each < guests + guest_count; each++) {
        if (each->is != SOUNDING) continue;
        assert_true(each->layers);
        heard |= each->layers;
        sounding++;
    }
    const int taken = sounding < LAYERS ? sounding : LAYERS;
    assert_int_equal(heard, is_spread ? ALL_LAYERS : (1 << taken) - 1);
    for (const guest *each = guests; each < guests + guest_count; each++)
        if (is_in_touch(each)) assert_int_equal(each->taken, taken);
}

static void its_layer_goes_to_one_other_in_time_and_comes_back(void **unused) {
    for (int trial = 0; trial < 2 * (CONDITIONS - 1) * (int)(sizeof ROOM_SIZES / sizeof *ROOM_SIZES);
         trial++, end(unused)) {
        const condition how = (condition)(1 + trial / 2 % (CONDITIONS - 1));
        begin(ROOM_SIZES[trial / 2 / (CONDITIONS - 1)], trial % 2);
        guest *one = &guests[random_below(&dice, guest_count < LAYERS ? guest_count : LAYERS)];
        const layer_set own = one->layers;
        command("trim", one, " -190");
        become(one, how);
        pass(BOUND_S[how]);
        check_whole();
        become(one, SOUNDING);
        pass(5);
        check_whole();
        pass(16);
        assert_int_equal(one->layers, own);
        assert_at_most(count_moved_besides(one), 1);
        assert_true(speaker_of(one)->seat == one - guests + 1 && speaker_of(one)->settings.trim_ms == -190);
    }
}

static void one_that_goes_for_good_moves_its_stand_in_only_once(void **unused) {
    for (size_t i = 0; i < sizeof ROOM_SIZES / sizeof *ROOM_SIZES; i++, end(unused)) {
        begin(ROOM_SIZES[i], false);
        become(&guests[0], VANISHED);
        pass(25);
        check_whole();
        assert_true(!count_moved_besides(&guests[guest_count - 1]) && guests[guest_count - 1].moves <= 1);
        assert_int_equal(speaker_of(&guests[guest_count - 1])->seat, 1);
    }
}

static void a_flapping_phone_does_not_churn_the_room(void **unused) {
    /* A gap this short moves nobody. Slower flapping costs one other a few moves in five minutes, and then none. */
    static const struct {
        double silent_s, sounding_s;
        int most_moves;
    } RHYTHMS[] = {{0.7, 1.3, 0}, {2, 2, 1}, {6, 9, 1}, {6, 25, 3}, {6, 50, 5}};
    for (size_t i = 0; i < 2 * sizeof RHYTHMS / sizeof *RHYTHMS; i++, end(unused)) {
        begin(4, i % 2);
        for (int flap = 0; machine.true_time < SECONDS(300); flap++) {
            become(&guests[0], (condition)(STOPPED + flap % 4));
            pass(RHYTHMS[i / 2].silent_s);
            become(&guests[0], SOUNDING);
            pass(RHYTHMS[i / 2].sounding_s);
        }
        assert_int_equal(guests[1].moves + guests[2].moves, 0);
        assert_in_range(guests[3].moves, 0, RHYTHMS[i / 2].most_moves);
    }
}

static void when_most_vanish_together_nothing_moves(void **unused) {
    for (int trial = 0; trial < 12; trial++, end(unused)) {
        const condition how = trial / 2 % 2 ? HUNG_UP : VANISHED;
        begin((int[]){3, 5, MOST_GUESTS}[trial / 4], trial % 2);
        /* With no last word, so that they are missed up to a second apart. */
        for (int i = 0; i <= guest_count / 2; i++) guests[i].is = how;
        for (int i = 0; how == HUNG_UP && i <= guest_count / 2; i++)
            roster_hung_up(speaker_of(&guests[i]), machine_now());
        pass(how == HUNG_UP ? 9 : 60);
        for (int i = guest_count / 2; i >= 0; pass(i-- < 3 ? 0.3 : 0)) become(&guests[i], SOUNDING);
        pass(10);
        assert_int_equal(count_moved_besides(NULL), 0);
    }
}

static void a_pinned_speaker_keeps_its_place(void **unused) {
    (void)unused;
    begin(3, false);
    json_decref(machine_command(DEFAULT_SESSION, "mode pinned"));
    guests[0].is = guests[1].is = guests[2].is = STOPPED; /* so that having no layer is not a move */
    pass(5);
    guests[2].is = SOUNDING;
    pass(10);
    for (int i = 0; i < 3; i++) assert_int_equal(guests[i].seats.places[guests[i].seats.count - 1].seat, i + 1);
}

static void a_restart_opens_no_hole(void **unused) {
    for (int spread = 0; spread < 2; spread++, end(unused)) {
        begin(3, spread);
        become(&guests[0], STOPPED);
        pass(5);
        machine_stop(false);
        machine_start();
        for (int i = 2; i >= 0; i--) {
            connect_guest(&guests[i]);
            assert_int_equal(seats_layers(guests[i].seats.places[guests[i].seats.count - 1], LAYERS), guests[i].layers);
        }
    }
}

static void random_rooms_are_always_made_whole(void **unused) {
    for (unsigned seed = 1; seed <= (getenv("TUTTI_LONG") ? 300 : 30); seed++, end(unused)) {
        dice = random_from_seed(seed);
        begin(2 + random_below(&dice, 5), seed % 3 == 0);
        for (int event = 0; event < 30; event++) {
            guest *one = &guests[random_below(&dice, guest_count)];
            int sounding = 0, gone = 0;
            for (const guest *each = guests; each < guests + guest_count; each++)
                sounding += each->is == SOUNDING,
                    gone += !is_in_touch(each) && speaker_of(each) && speaker_of(each)->session;
            /* One at a time goes, or it would be an outage. */
            const condition how = (condition)(1 + random_below(&dice, gone ? MUTED : VANISHED));
            if (random_below(&dice, 10) == 0)
                add_guest();
            else if (one->is != SOUNDING)
                become(one, SOUNDING);
            else if (random_below(&dice, 8) == 0)
                command("move", one, " 1");
            else if (sounding > 1)
                become(one, how);
            pass(8 + 12 * random_share(&dice));
            check_whole();
        }
        for (guest *each = guests; each < guests + guest_count; each++)
            if (each->is != SOUNDING) become(each, SOUNDING);
        pass(2);
        machine.true_time += SECONDS(960); /* the longest probation */
        pass(1);
        for (const guest *each = guests; each < guests + guest_count; each++)
            assert_int_equal(each->seats.places[each->seats.count - 1].seat, speaker_of(each)->seat);
    }
}

static void a_mute_holds_only_in_its_own_session(void **unused) {
    (void)unused;
    begin(1, false);
    command("mute", &guests[0], "");
    for (int visit = 0; visit < 4; visit++) {
        const char *name = visit % 2 ? "MAIN" : "garden";
        assert_int_equal(
            admission_join(name, &guests[0].hello, 1 + MOST_GUESTS, NULL, machine_now(), &(failure){0})->settings.muted,
            visit % 2);
        machine_stop(true);
        machine_start();
    }
}

static void one_that_was_removed_unawares_stays_out_until_it_asks(void **unused) {
    (void)unused;
    failure why;
    begin(2, false);
    become(&guests[1], HUNG_UP);
    command("remove", &guests[1], "");
    pass(1);
    machine_stop(false);
    machine_start();
    guests[1].hello.is_automatic = true;
    assert_null(admission_join(DEFAULT_SESSION, &guests[1].hello, MOST_GUESTS, NULL, machine_now(), &why));
    assert_string_equal(why.code, "removed");
    for (int automatic = 0; automatic < 2; automatic++) {
        guests[1].hello.is_automatic = automatic;
        connect_guest(&guests[1]);
    }
}

int main(void) {
    wall_time_init();
    dice = random_from_seed(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(its_layer_goes_to_one_other_in_time_and_comes_back, end),
        cmocka_unit_test_teardown(one_that_goes_for_good_moves_its_stand_in_only_once, end),
        cmocka_unit_test_teardown(a_flapping_phone_does_not_churn_the_room, end),
        cmocka_unit_test_teardown(when_most_vanish_together_nothing_moves, end),
        cmocka_unit_test_teardown(a_pinned_speaker_keeps_its_place, end),
        cmocka_unit_test_teardown(a_restart_opens_no_hole, end),
        cmocka_unit_test_teardown(random_rooms_are_always_made_whole, end),
        cmocka_unit_test_teardown(a_mute_holds_only_in_its_own_session, end),
        cmocka_unit_test_teardown(one_that_was_removed_unawares_stays_out_until_it_asks, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
