/* Addresses as users type them, and timelines as a server may send them. */
#include "core/music/requests.h"
#include "net/address.h"
#include "net/wire.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"

static void addresses_are_read_as_typed(void **state) {
    (void)state;
    static const struct {
        const char *url, *host, *root, *session;
        int port;
    } CASES[] = {
        {"http://10.0.0.2:4440", "10.0.0.2", "/", "main", 4440},
        {"pi.local", "pi.local", "/", "main", 4440},
        {"pi:81/s/Hall_2", "pi", "/", "Hall_2", 81},
        {"HTTP://pi/s/hall/?x=1#y", "pi", "/", "hall", 80},
        {"https://example.org/music/s/hall/", "example.org", "/music/", "hall", 443},
        {"http://[::1]:99/music", "::1", "/music/", "main", 99},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        address parsed;
        failure why;
        assert_true(address_parse(CASES[i].url, &parsed, &why));
        assert_string_equal(parsed.host, CASES[i].host);
        assert_string_equal(parsed.root, CASES[i].root);
        assert_string_equal(parsed.session, CASES[i].session);
        assert_int_equal(parsed.port, CASES[i].port);
    }
}

static void bad_addresses_are_refused(void **state) {
    (void)state;
    static const char *const URLS[] = {"",    "ftp://pi",    "http://", "pi:0",     "pi:99999", "pi:x",
                                       "::1", "http://[::1", "a b",     "pi/s/a.b", "pi/a\r\nb"};
    for (size_t i = 0; i < sizeof URLS / sizeof *URLS; i++)
        if (address_parse(URLS[i], &(address){0}, &(failure){0})) fail_msg("took %s", URLS[i]);
}

static song known = {.id = {"0123456789abcdef0123456789abcdef"}};

static const song *find_song(const hash *id) { return hash_equal(id, &known.id) ? &known : NULL; }

static void a_timeline_survives_the_wire_and_a_damaged_one_is_refused(void **state) {
    (void)state;
    static const struct {
        const char *key;
        json_int_t value;
    } DAMAGE[] = {
        {"start", -5},       {"start", INT64_MAX}, {"grid", INT64_MIN}, {"grid", INT64_C(1) << 45}, {"arrangement", 2},
        {"arrangement", -1}, {"order_step", 0},    {"origin_beat", -1}, {"origin_beat", INT64_MAX}, {"song", 1}};
    known.shape = made_song_shape(97.3, 3, 8, 1, 2);
    timeline line = {0}, read;
    failure why;
    request_song(&line, &known.shape, 0);
    request_play(&line, INT64_C(1) << 40);
    const int64_t frame = request_switch(&line, 1, SWITCH_ON_BAR, (INT64_C(1) << 40) + 5000000);
    json_t *sent = wire_timeline(&line);
    assert_true(wire_read_timeline(sent, find_song, &read, &why));
    assert_int_equal(read.entries[2].start_frame, frame);
    assert_int_equal(timeline_pass_at(&read.entries[2], frame).end_frame,
                     timeline_pass_at(&line.entries[2], frame).end_frame);
    for (size_t i = 0; i < sizeof DAMAGE / sizeof *DAMAGE; i++) {
        json_t *damaged = json_deep_copy(sent);
        json_object_set_new(json_array_get(damaged, 2), DAMAGE[i].key, json_integer(DAMAGE[i].value));
        if (wire_read_timeline(damaged, find_song, &read, &why)) fail_msg("took a wrong %s", DAMAGE[i].key);
        json_decref(damaged);
    }
    json_decref(sent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_read_as_typed),
        cmocka_unit_test(bad_addresses_are_refused),
        cmocka_unit_test(a_timeline_survives_the_wire_and_a_damaged_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
