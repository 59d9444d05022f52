/* The follower on simulated time, as a board and as a phone, before a server whose clock is its own. */
#include <math.h>
#include <stdlib.h>

#include "net/follower_json.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"

#define FIRST "11111111111111111111111111111111"
#define SECOND "22222222222222222222222222222222"

enum { MAX_JOBS = 32, EPOCH = 7 };

static const double STEP_NS = 5e6;

static follower speaker;
static song_shape shapes[2];
static struct {
    double now_ns, wake_ns, probe_ns;
    bool is_working, answers, serves;
    fetch_job *jobs[MAX_JOBS];
    int job_count, fetches, reports, drops;
    report_message report;
    uint64_t revision;
} world;

static output_status check_output(void *user) {
    (void)user;
    return (output_status){.is_working = world.is_working, .oldest_revision = UINT64_MAX};
}

static void show(void *user, const scene *latest) { (void)user, world.revision = latest->revision; }
static void report(void *user, const report_message *sent) { (void)user, world.report = *sent, world.reports++; }
static void wake(void *user, double after_ns) { (void)user, world.wake_ns = world.now_ns + after_ns; }
static void drop(void *user, const char *cause) {
    (void)user, (void)cause, world.drops++, follower_disconnect(&speaker);
}
static void keep_song(const song_shape *shape) { (void)shape; }

static bool fetch(void *user, fetch_job *job) {
    (void)user;
    world.jobs[world.job_count++] = job;
    world.fetches++;
    return true;
}

static void finish_fetches(void) {
    for (int left = world.job_count; left--;) {
        fetch_job *job = world.jobs[0];
        memmove(world.jobs, world.jobs + 1, --world.job_count * sizeof(fetch_job *));
        if (world.serves && job->is_manifest) job->song = &shapes[*job->song_id.text - '1'];
        follower_finish_fetch(&speaker, job, world.serves, world.now_ns);
    }
}

static void probe(void) {
    next_probe sent = prober_next(&speaker.probes, world.now_ns);
    world.probe_ns = world.now_ns + sent.wait_ns;
    const int64_t server_ns = (int64_t)world.now_ns;
    if (world.answers && probe_answer(sent.bytes, EPOCH, server_ns, server_ns))
        prober_take(&speaker.probes, sent.bytes, PROBE_BYTES, sent.over_udp, world.now_ns);
    follower_take_clock(&speaker, world.now_ns);
}

static void pass(double seconds) {
    for (const double end_ns = world.now_ns + seconds * 1e9; world.now_ns < end_ns; world.now_ns += STEP_NS) {
        finish_fetches();
        if (speaker.probes.is_running && world.now_ns >= world.probe_ns) probe();
        if (world.now_ns >= world.wake_ns) follower_update(&speaker, world.now_ns);
    }
}

/* Takes over `message`. */
static bool tell(json_t *message) {
    json_t *answer;
    const bool ok = follower_json_take(&speaker, message, world.now_ns, &answer, &(failure){0});
    json_decref(message);
    return ok;
}

static bool tell_state(double volume, const char *coming) {
    return tell(json_pack("{ss si si s{sf ss* s[{si ss sb si si si si}]} s{s[{si ss si si}]}}", "type", "state",
                          "protocol", 1, "epoch", EPOCH, "session", "volume", volume, "coming", coming, "timeline",
                          "start", 0, "song", FIRST, "playing", true, "arrangement", 0, "order_step", -1, "grid", 0,
                          "origin_beat", 0, "speaker", "seating", "start", 0, "mode", "build-up", "seat", 1, "sharers",
                          0));
}

static void join(bool is_phone) {
    static follower_driver driver = {check_output, show, report, fetch, keep_song, free, wake, .drop = drop};
    driver.has_udp = !(driver.applies_gain = is_phone);
    memset(&world, 0, sizeof world);
    world.now_ns = 100e9;
    world.is_working = world.answers = world.serves = true;
    for (int i = 0; i < 2; i++) {
        shapes[i] = made_song_shape(120, 4, 4, 2, 3);
        shapes[i].id = UINT64_C(0x1111111111111111) * (i + 1);
    }
    follower_init(&speaker, &driver, NULL);
    assert_true(tell_state(100, NULL));
    pass(5);
    assert_true(world.report.is_ready);
}

static bool plays(void) { return speaker.builder.shown_epoch && speaker.builder.shown.music.timeline.count; }

static void both_kinds_fetch_the_coming_song_and_say_so(void **state) {
    (void)state;
    for (int is_phone = 0; is_phone < 2; is_phone++) {
        join(is_phone);
        assert_true(loader_progress(&speaker.loading) == 1);
        world.serves = false;
        tell_state(100, SECOND);
        pass(3);
        assert_null(world.report.fetched);
        world.serves = true;
        pass(3);
        assert_string_equal(world.report.fetched->text, SECOND);
    }
}

static void only_a_refused_seat_silences_it(void **state) {
    (void)state;
    static const struct {
        const char *code;
        refusal_kind kind;
        bool plays_on;
    } CASES[] = {{"stranger", REFUSAL_STRANGER, true}, {"bad", REFUSAL_BAD, true},
                 {"new", REFUSAL_BAD, true},           {"locked", REFUSAL_NO_SEAT, false},
                 {"full", REFUSAL_NO_SEAT, false},     {"protocol", REFUSAL_BAD, true},
                 {"removed", REFUSAL_FINAL, false},    {"replaced", REFUSAL_FINAL, false}};
    for (size_t i = 0; i < 2 * sizeof CASES / sizeof *CASES; i++) {
        join(i % 2);
        assert_false(tell(json_pack("{ss ss}", "type", "error", "code", CASES[i / 2].code)));
        follower_disconnect(&speaker);
        pass(2);
        assert_int_equal(speaker.refusal, CASES[i / 2].kind);
        assert_int_equal(plays(), CASES[i / 2].plays_on);
        assert_true(world.revision == speaker.builder.shown.revision);
        tell_state(100, NULL);
        pass(2);
        assert_true(plays() && world.report.is_ready && !speaker.refusal);
    }
}

static void a_state_that_changes_no_sound_costs_no_cross_fade(void **state) {
    (void)state;
    for (int is_phone = 0; is_phone < 2; is_phone++) {
        join(is_phone);
        const uint64_t revision = world.revision;
        tell_state(100, NULL);
        assert_true(world.revision == revision);
        tell_state(50, NULL);
        assert_true(speaker.gain == 0.25 && speaker.builder.shown.music.layer_gains[0] == (is_phone ? 1 : 0.25f));
        assert_int_equal(world.revision == revision, is_phone);
    }
}

static void it_reports_at_once_when_its_output_stops_or_starts(void **state) {
    (void)state;
    join(true);
    for (int turn = 0; turn < 4; turn++) {
        const int reports = world.reports;
        world.is_working = turn % 2;
        follower_update(&speaker, world.now_ns);
        assert_true(world.reports == reports + 1 && world.report.output.is_working == world.is_working);
    }
    const int reports = world.reports;
    pass(10);
    assert_in_range(world.reports - reports, 9, 10);
}

static void it_gives_up_on_a_dead_connection_and_plays_on(void **state) {
    (void)state;
    for (int is_phone = 0; is_phone < 2; is_phone++) {
        join(is_phone);
        world.answers = false;
        pass(3.5);
        assert_int_equal(world.drops, 0);
        pass(8);
        assert_true(world.drops == 1 && plays());
    }
}

static void failing_downloads_are_not_hammered(void **state) {
    (void)state;
    join(true);
    world.serves = false;
    world.fetches = 0;
    tell_state(100, SECOND);
    for (int i = 0; i < 1000; i++, pass(0.01)) tell_state(100, SECOND);
    assert_in_range(world.fetches, 10, 70);
    assert_true(speaker.failed_fetches >= 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_kinds_fetch_the_coming_song_and_say_so),
        cmocka_unit_test(only_a_refused_seat_silences_it),
        cmocka_unit_test(a_state_that_changes_no_sound_costs_no_cross_fade),
        cmocka_unit_test(it_reports_at_once_when_its_output_stops_or_starts),
        cmocka_unit_test(it_gives_up_on_a_dead_connection_and_plays_on),
        cmocka_unit_test(failing_downloads_are_not_hammered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
