/* The analysis against the truth in simulated rooms. `test_halls FIRST_SEED COUNT` tries other rooms. */
#include <stdio.h>
#include <string.h>

#include "tests/calibrate/hall.h"
#include "tests/support/check.h"
#include "tools/cli/calibrate/takes.h"

static unsigned first_seed = 1, seed_count = 24;

static bool measure(const hall *room, random_source *dice, direct_sound *mean, failure *why) {
    float *played = hall_play(room);
    takes so_far = {0};
    takes_verdict verdict = TAKES_AGAIN;
    for (int sweep = 0; verdict == TAKES_AGAIN; sweep++) {
        const recording heard = hall_record(room, played, sweep % HALL_SWEEPS, dice);
        if (direct_sound_find(&heard, &so_far.found[so_far.found_count], &so_far.why))
            so_far.found_count++;
        else
            so_far.refused_count++;
        free(heard.samples);
        verdict = takes_judge(&so_far, 0, mean);
    }
    free(played);
    *why = so_far.why;
    return verdict == TAKES_AGREED;
}

static void hidden_delays_come_out_within_a_tenth_of_a_millisecond(void **state) {
    (void)state;
    unsigned refused = 0, wrong_polarity = 0;
    double worst_ms = 0, total_ms = 0;
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        random_source dice = random_from_seed(seed * seed); /* evenly spaced seeds give evenly spaced rooms */
        const hall room = hall_at_random(&dice);
        direct_sound found;
        failure why;
        if (!measure(&room, &dice, &found, &why)) {
            printf("seed %u is refused: %s\n", seed, why.text);
            refused++;
            continue;
        }
        const double error_ms = fabs(found.delay_ms - room.delay_ms);
        if (error_ms > 0.1) printf("seed %u is %.3f ms out\n", seed, error_ms);
        worst_ms = fmax(worst_ms, error_ms);
        total_ms += error_ms;
        wrong_polarity += (cos(found.phase) < 0) != room.reversed;
    }
    printf("%u rooms: %u refused, %u with the wrong polarity; mean error %.3f ms, worst %.3f ms\n", seed_count, refused,
           wrong_polarity, total_ms / (seed_count - refused), worst_ms);
    assert_at_most(worst_ms, 0.1);
    assert_at_most(refused, 0.01 * seed_count);
    assert_at_most(wrong_polarity, 0.01 * seed_count);
}

static const hall PLAIN = {.delay_ms = 40,
                           .gain_db = -30,
                           .low_hz = 100,
                           .high_hz = 16000,
                           .resonance_hz = 3000,
                           .echo_ms = 6,
                           .echo_db = 4,
                           .decay_s = 0.5,
                           .signal_to_noise_db = 10,
                           .rate_hz = 48000};

static void the_level_is_the_gain_at_any_rate(void **state) {
    (void)state;
    hall room = PLAIN;
    room.echo_db = room.tail_db = -100;
    for (int rate_hz = RESPONSE_MIN_RATE; rate_hz <= 192000; rate_hz *= 3) {
        random_source dice = random_from_seed(1);
        direct_sound found;
        room.rate_hz = rate_hz;
        room.gain_db -= 7;
        assert_true(measure(&room, &dice, &found, &(failure){0}));
        assert_at_most(fabs(found.level_db - room.gain_db), 0.1);
    }
}

static void assert_refused(const hall *room, const char *cause) {
    random_source dice = random_from_seed(1);
    direct_sound found;
    failure why;
    if (measure(room, &dice, &found, &why)) fail_msg("%.3f ms is believed despite \"%s\"", found.delay_ms, cause);
    if (!strstr(why.text, cause)) fail_msg("\"%s\" is not \"%s\"", why.text, cause);
}

#define ASSERT_REFUSED(change, cause)                                                                                  \
    do {                                                                                                               \
        hall room = PLAIN;                                                                                             \
        (change);                                                                                                      \
        assert_refused(&room, cause);                                                                                  \
    } while (0)

static void what_cannot_be_trusted_is_refused_with_its_cause(void **state) {
    (void)state;
    ASSERT_REFUSED(room.gain_db = -200, "only silence");
    ASSERT_REFUSED(room.gain_db = NAN, "not numbers");
    ASSERT_REFUSED(room.gain_db = 6, "clipped");
    ASSERT_REFUSED(room.signal_to_noise_db = -20, "too much noise");
    ASSERT_REFUSED((room.signal_to_noise_db = -45, room.gain_db = -70), "no sweep was heard");
    ASSERT_REFUSED(room.delay_ms = 530, "delay of 530 ms");
    ASSERT_REFUSED(room.delay_ms = -200, "delay of -200 ms");
    ASSERT_REFUSED((room.echo_db = 25, room.gain_db = -50), "ambiguous, with a faint one 6.0 ms before");
    ASSERT_REFUSED((room.echo_ms = 0.16, room.echo_db = 5), "blurred");
}

int main(int argc, char **argv) {
    if (getenv("TUTTI_LONG")) seed_count = 300;
    if (argc == 3) first_seed = (unsigned)atoi(argv[1]), seed_count = (unsigned)atoi(argv[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_delays_come_out_within_a_tenth_of_a_millisecond),
        cmocka_unit_test(the_level_is_the_gain_at_any_rate),
        cmocka_unit_test(what_cannot_be_trusted_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
