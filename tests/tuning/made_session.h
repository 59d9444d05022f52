/* For test_tuning.c: a session of the real server in simulated time, with speakers that only report and a microphone
 * that knows the truth. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "server/api/api.h"
#include "server/session/guests.h"
#include "server/session/roster.h"
#include "server/session/transport.h"
#include "server/speakers/admission.h"
#include "server/speakers/state_message.h"
#include "tests/session/machine.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum { MOST = 90 };

typedef struct {
    double hidden_ms, walk_ms; /* the second is added after each time that it is heard */
    double misheard_ms;        /* the next time, as when the microphone loses a cycle */
    const char *verdict;
    json_t *told;
    int device;
    int signals; /* that it has played */
    speaker_hello hello;
    bool is_due, is_unsure;
} guest;

static guest guests[MOST];
static int guest_count, rounds;
static bool microphone_works, is_final;
static const char *fault;
static random_source dice;
static json_t *status;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sends calls here
void __wrap_fan_out_tell(speaker *seated) { guests[atoi(seated->own_name)].is_due = true; }
void __wrap_speaker_socket_drop(speaker *seated) { (void)seated; }
void __wrap_speaker_socket_dismiss(speaker *seated) { (void)seated; }
// NOLINTEND(bugprone-reserved-identifier)

static json_t *try_call(const char *method, const char *path, const char *body, failure *why) {
    char whole[100];
    snprintf(whole, sizeof whole, "sessions/main%s", path);
    json_t *parsed = json_loads(body, 0, NULL), *answer = api_perform(method, whole, parsed, machine_now(), why);
    json_decref(parsed);
    return answer;
}

static void call(const char *method, const char *path, const char *body) {
    failure why;
    json_t *answer = try_call(method, path, body, &why);
    if (!answer) fail_msg("%s %s: %s", method, path, why.text);
    json_decref(answer);
}

static void assert_refused(const char *method, const char *path, const char *body, const char *code) {
    failure why;
    assert_null(try_call(method, path, body, &why));
    assert_string_equal(why.code, code);
}

#define ASK(...) json_decref(machine_command("main", __VA_ARGS__))
#define CLIENT "\"client\": \"c0\""

static speaker *seat_of(int index) { return guests_find(&guests[index].hello.identity); }
static double told_number(int index, const char *key) {
    return json_number_value(json_array_get(json_object_get(guests[index].told, key), 0));
}
static bool is_in_tune(int index) { return json_is_true(json_object_get(guests[index].told, "in_tune")); }
static double arrival_ms(int index) { return guests[index].hidden_ms - told_number(index, "delays_ms"); }

static void run_speakers(void) {
    for (int i = 0; i < guest_count; i++) {
        const speaker_report report = {.ready = true,
                                       .unsure = guests[i].is_unsure,
                                       .device = guests[i].device,
                                       .frames = (double)machine.true_time};
        roster_take_report(seat_of(i), &report, machine_now());
        roster_heard(seat_of(i), machine_now());
    }
    machine_tick();
    for (int i = 0; i < guest_count; i++) {
        if (!guests[i].is_due) continue;
        guests[i].is_due = false;
        const repertoire known = repertoire_of(seat_of(i)->session, machine_now());
        json_t *own = state_message_own(seat_of(i), &known, machine_now());
        json_decref(guests[i].told);
        guests[i].told = json_incref(json_object_get(own, "tuning"));
        json_decref(own);
    }
}

static json_t *hear(const json_t *signal, double latency_ms) {
    for (guest *one = guests; one < guests + guest_count; one++) {
        if (told_number((int)(one - guests), "seeds") != fields_number_or_0(signal, "seed")) continue;
        one->signals++;
        const double ms = latency_ms + one->hidden_ms + one->misheard_ms;
        one->misheard_ms = 0;
        one->hidden_ms += one->walk_ms;
        return json_pack("{ss sf sf}", "verdict", one->verdict, "ms", ms, "clarity", 30.0);
    }
    return json_pack("{ss}", "verdict", "unheard");
}

/* It takes three seconds over a round, and has another latency each time. */
static void run_microphone(void) {
    json_t *answer = try_call("POST", "/tuning/heard", "{" CLIENT "}", &(failure){0});
    const json_t *task = json_object_get(answer, "listen"), *signals = json_object_get(task, "signals");
    if (signals && (double)machine_now() > fields_number_or_0(task, "start") + 3 * SONG_RATE) {
        json_t *findings = json_array();
        const double latency_ms = random_between(&dice, 0, 100);
        for (size_t i = 0; i < json_array_size(signals); i++)
            json_array_append_new(findings, hear(json_array_get(signals, i), latency_ms));
        char *text =
            json_text_dump(json_pack("{ss sO sb ss so}", "client", "c0", "round", json_object_get(task, "round"),
                                     "final", is_final, "fault", fault, "findings", findings));
        call("POST", "/tuning/heard", text);
        free(text);
        rounds++;
    }
    json_decref(answer);
}

static void pass(double seconds) {
    for (const frame_time end = machine.true_time + SECONDS(seconds); machine.true_time < end;) {
        machine.true_time += SECONDS(0.5);
        run_speakers();
        if (microphone_works) run_microphone();
    }
    run_speakers();
    json_decref(status);
    status = machine_command("main", "tune status");
}

static const json_t *row_of(int index) {
    return json_array_get(json_object_get(status, "outputs"), seat_of(index)->seat - 1);
}

static void seat(int index) {
    assert_non_null(admission_join("main", &guests[index].hello, MOST, NULL, machine_now(), &(failure){0}));
}

static void join(double hidden_ms) {
    guest *one = &guests[guest_count];
    *one =
        (guest){hidden_ms, .verdict = "sure", .device = 1, .hello.identity = hash_of(&guest_count, sizeof guest_count)};
    snprintf(one->hello.name, sizeof one->hello.name, "%d", guest_count);
    seat(guest_count++);
}

static void begin(int count) {
    dice = random_from_seed(count);
    microphone_works = is_final = true;
    fault = "none";
    machine_install();
    machine_start();
    while (guest_count < count) join(random_between(&dice, 10, 60));
    pass(2);
}

static int end(void **unused) {
    (void)unused;
    while (guest_count) json_decref(guests[--guest_count].told);
    json_decref(status);
    status = NULL;
    rounds = 0;
    machine_remove();
    return 0;
}

static void tune(void) {
    call("POST", "/tuning", "{" CLIENT "}");
    do pass(0.5);
    while (json_is_object(json_object_get(status, "run")));
}

static void assert_together(int first, int end_index) {
    for (int i = first; i < end_index; i++) {
        assert_true(is_in_tune(i));
        assert_at_most(fabs(arrival_ms(i) - arrival_ms(first)), 0.03);
    }
}

static int look_ahead_ms(void) {
    return (int)((transport_earliest_frame(seat_of(0)->session, machine_now()) - machine_now()) * 1000 / SONG_RATE);
}
