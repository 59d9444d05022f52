/* Listens to what the player renders. */
#include <string.h>

#include "core/music/requests.h"
#include "core/music/scene_builder.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"
#include "tests/support/random.h"

enum { BAR = SONG_RATE / 2, BARS = 8, LOOP = BARS * BAR, A = 0, B };

static const double ROUNDING = 1e-4, LEVEL = 0.4;
/* The tones here bend by 4e-4 at most between samples; a cut in one, by a hundred times that. */
static const double CLICK = 8e-4;

static song_shape song;
static scene shown;
static player speaker;
static float heard[2 * 3 * LOOP];

/* Each arrangement and layer has its own pitch, and none fits its loop. */
static double tone(const song_shape *shape, int arrangement, int layer, int channel, int64_t frame) {
    (void)shape;
    return LEVEL * sin((0.011 + 0.007 * arrangement + 0.003 * layer) * (double)frame + channel);
}

/* One tone that runs through A and on through B. */
static double split_tone(const song_shape *shape, int arrangement, int layer, int channel, int64_t frame) {
    return tone(shape, A, layer, channel, arrangement * LOOP + frame);
}

static double same_tone(const song_shape *shape, int arrangement, int layer, int channel, int64_t frame) {
    (void)arrangement;
    return tone(shape, A, layer, channel, frame);
}

static void start(stem_formula formula, double rate_hz, int outputs) {
    made_song_clear(&shown.held);
    song = made_song_shape(240, 2, BARS, 2, 2);
    shown = (scene){.revision = 1, .music = made_song_score(1)};
    made_song_shelve(&shown.held, &song, 2, formula);
    request_song(&shown.music.timeline, &song, -SONG_RATE);
    request_play(&shown.music.timeline, 0);
    player_init(&speaker, rate_hz, outputs);
    player_render(&speaker, &shown, -1e8, 1e9 / rate_hz, heard, (int)(rate_hz / 10));
}

/* In blocks of every size. */
static void render(int from, int to) {
    for (int size = 1; from < to; from += size) {
        size = 1 + (size * 7 + from) % 1500;
        if (size > to - from) size = to - from;
        player_render(&speaker, &shown, from * speaker.nominal_frame_ns, speaker.nominal_frame_ns,
                      heard + from * speaker.channels, size);
    }
}

static void ask(int arrangement, switch_point point, int64_t earliest_frame) {
    request_switch(&shown.music.timeline, arrangement, point, earliest_frame);
    shown.revision++;
}

/* From a stereo recording at the song's rate to a tone whose frame 0 falls on `origin`. */
static double difference(int from, int to, int arrangement, int layer, int origin) {
    double worst = 0;
    for (int frame = from; frame < to; frame++)
        for (int c = 0; c < 2; c++)
            worst = fmax(worst, fabs(heard[2 * frame + c] - tone(&song, arrangement, layer, c, frame - origin)));
    return worst;
}

static double sharpest_bend(int to) {
    double worst = 0;
    for (int i = 4; i < 2 * to; i++) worst = fmax(worst, fabsf(heard[i] - 2 * heard[i - 2] + heard[i - 4]));
    return worst;
}

static void a_signal_split_over_two_arrangements_comes_back(void **state) {
    (void)state;
    start(split_tone, SONG_RATE, 2);
    render(0, BAR);
    ask(B, SWITCH_ON_PHRASE, 2 * BAR);
    render(BAR, 2 * LOOP);
    assert_at_most(difference(0, 2 * LOOP - 2 * SONG_JOIN_FRAMES, A, 0, 0), ROUNDING);
}

static void switching_between_copies_cannot_be_heard(void **state) {
    (void)state;
    start(same_tone, SONG_RATE, 2);
    for (int bar = 0; bar < BARS - 1; bar++) {
        ask(!(bar % 2), bar % 3 ? SWITCH_ON_BAR : SWITCH_ON_BEAT, bar * BAR + LOOK_AHEAD_MIN_FRAMES);
        render(bar * BAR, (bar + 1) * BAR);
    }
    assert_at_most(difference(0, (BARS - 1) * BAR, A, 0, 0), ROUNDING);
}

/* The second request comes while the first can still be replaced, or just after it is final. Speakers hear of
 * each at different times, one too late for the bar line, and must all end up playing the same. */
static void a_to_b_to_a_leaves_all_speakers_agreeing(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        const int line = trial % 2 ? LOOP : 3 * BAR, is_final = trial / 2 % 2,
                  delay = trial / 4 * (LOOK_AHEAD_MIN_FRAMES * 3 / 4);
        const int first = line - BAR + 1 - LOOK_AHEAD_MIN_FRAMES, second = line - 1 + is_final - LOOK_AHEAD_MIN_FRAMES;
        start(tone, SONG_RATE, 2);
        render(0, first + delay);
        ask(B, SWITCH_ON_BAR, first + LOOK_AHEAD_MIN_FRAMES);
        render(first + delay, second + delay);
        ask(A, SWITCH_ON_BAR, second + LOOK_AHEAD_MIN_FRAMES);
        render(second + delay, line + 2 * BAR);
        const int agreed = delay > LOOK_AHEAD_MIN_FRAMES ? line + BAR / 2 : line + 20, origin = line / LOOP * LOOP;
        assert_at_most(difference(agreed, line + BAR - 2 * SONG_JOIN_FRAMES, is_final ? B : A, 0, origin), ROUNDING);
        assert_at_most(difference(line + BAR + 20, line + 2 * BAR, A, 0, origin), ROUNDING);
        assert_at_most(sharpest_bend(line + 2 * BAR), CLICK);
    }
}

static void a_late_joiner_enters_in_the_right_place(void **state) {
    (void)state;
    start(tone, SONG_RATE, 2);
    ask(B, SWITCH_ON_BAR, 1);
    memset(heard, 0, sizeof heard);
    player_interrupt(&speaker);
    render(LOOP + 12345, 2 * LOOP - BAR);
    assert_at_most(difference(LOOP + 14000, 2 * LOOP - BAR, B, 0, LOOP), ROUNDING);
    assert_at_most(sharpest_bend(2 * LOOP - BAR), CLICK);
}

static void change_something(random_source *random, int frame) {
    const int64_t earliest = frame + random_below(random, BAR) - BAR / 4; /* some come late */
    request_forget_past(&shown.music.timeline, frame);
    switch (random_below(random, 8)) {
    case 0: request_stop(&shown.music.timeline, earliest); break;
    case 1: request_switch(&shown.music.timeline, random_below(random, 2), SWITCH_ON_BEAT, earliest); break;
    case 2: shown.trim_ns = random_within(random, 1e9); break;
    case 3: shown.clock.offset_ns += random_within(random, 5e6); return;
    case 4: shown.music.layer_gains[random_below(random, 2)] = (float)random_below(random, 2); break;
    case 5:
        seating_move(&shown.music.seats, (seat_place){earliest, SEATS_BUILD_UP, random_below(random, 3), 0, 0},
                     frame - 2 * SONG_RATE);
        break;
    default: request_play(&shown.music.timeline, earliest);
    }
    shown.revision++;
}

static void no_change_of_any_kind_clicks(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 12; seed++) {
        random_source random = random_from_seed(seed);
        start(tone, SONG_RATE, 2);
        int frame = 0;
        for (int next; (next = frame + 1 + random_below(&random, BAR / 2)) < 3 * LOOP; frame = next) {
            render(frame, next);
            change_something(&random, next);
        }
        if (sharpest_bend(frame) > CLICK) fail_msg("seed %u bends by %g", seed, sharpest_bend(frame));
    }
}

static void a_missing_segment_is_a_fade_to_silence(void **state) {
    (void)state;
    start(tone, SONG_RATE, 2);
    ask(B, SWITCH_ON_BAR, 1);
    shown.held.count /= 2; /* only A */
    render(0, 2 * BAR);
    shown.held.count *= 2;
    shown.revision++;
    render(2 * BAR, 3 * BAR);
    assert_true(heard[2 * (BAR + 100)] == 0);
    assert_at_most(difference(2 * BAR + 1000, 3 * BAR, B, 0, 0), ROUNDING);
    assert_at_most(sharpest_bend(3 * BAR), CLICK);
}

static void a_switch_waits_for_its_segments_and_leaves_no_gap(void **state) {
    (void)state;
    static scene_builder builder;
    static shelf_needs needs;
    static const clock_sync exact = {.map_epoch = 1};
    start(tone, SONG_RATE, 2);
    ask(B, SWITCH_ON_BAR, 1);
    const int all = shown.held.count;
    builder.shown.held = shown.held;
    builder.shown.revision = shown.revision;
    scene_builder_offer(&builder, 1, &shown.music, NULL, 0);
    scene_builder_update(&builder, &exact);
    for (int bar = 0; bar < 5; bar++) {
        builder.shown.held.count = bar < 3 ? all / 2 : all; /* B comes two bars late */
        scene_builder_find_needs(&builder, &exact, bar * 0.5e9, &needs);
        assert_true(segment_key_is_among((segment_key){song.id, B, 0, 0}, needs.keys, needs.count));
        shown = builder.shown;
        render(bar * BAR, (bar + 1) * BAR);
    }
    assert_at_most(difference(0, 3 * BAR, A, 0, 0), ROUNDING);
    assert_at_most(difference(3 * BAR + 1000, 5 * BAR, B, 0, 0), ROUNDING);
    assert_at_most(sharpest_bend(5 * BAR), CLICK);
}

static void mono_devices_of_any_rate_play_both_channels_on_time(void **state) {
    (void)state;
    static const int RATES[] = {8000, 22050, 44100, 96000, 192000};
    for (size_t r = 0; r < sizeof RATES / sizeof *RATES; r++) {
        start(tone, RATES[r], 1);
        shown.trim_ns = -2e8;
        shown.revision++;
        render(0, RATES[r]);
        for (int i = RATES[r] / 10; i < RATES[r]; i++) {
            const double phase = 0.011 * SONG_RATE * ((double)i / RATES[r] + 0.2);
            assert_at_most(fabs(heard[i] - LEVEL * (sin(phase) + sin(phase + 1)) / 2), ROUNDING);
        }
    }
}

static void clicks_fall_on_the_beat_and_the_chirp_passes_a_mute(void **state) {
    (void)state;
    start(tone, SONG_RATE, 2);
    shown.music.layer_gains[0] = 0;
    shown.music.signal_gain = 1;
    shown.music.clicks = true;
    shown.music.chirp_frame = 4 * BAR + 100;
    shown.revision++;
    render(0, 5 * BAR);
    double on_beat = 0, off_beat = 0, chirp = 0;
    for (int i = BAR; i < 5 * BAR; i++)
        *(i % (BAR / 2) < 100 ? &on_beat : i < 4 * BAR ? &off_beat : &chirp) += fabsf(heard[2 * i]);
    assert_at_most(50, on_beat);
    assert_at_most(off_beat, 0.01);
    assert_at_most(500, chirp);
}

static int clean_up(void **state) {
    (void)state;
    made_song_clear(&shown.held);
    return 0;
}

static void songs_cross_fade_at_a_steady_power(void **state) {
    (void)state;
    start(tone, SONG_RATE, 2);
    timeline *line = &shown.music.timeline;
    line->entries[line->count] =
        song_place_entry((song_place){.song = &song, .arrangement = B, .order_step = -1}, 2 * BAR);
    line->entries[line->count++].overlap_frames = 4 * BAR;
    shown.revision++;
    render(0, 7 * BAR);
    assert_true(difference(BAR, 2 * BAR - SONG_JOIN_FRAMES, A, 0, 0) < ROUNDING &&
                difference(6 * BAR, 7 * BAR, B, 0, 2 * BAR) < ROUNDING);
    assert_true(sharpest_bend(7 * BAR) < CLICK);
    for (int from = 2 * BAR; from < 6 * BAR; from += BAR / 2) {
        double power = 0;
        for (int frame = from; frame < from + BAR / 2; frame++) power += pow(heard[2 * frame], 2) / (BAR / 2.0);
        assert_true(fabs(power / (LEVEL * LEVEL / 2) - 1) < 0.05);
    }
    const int middle = 4 * BAR;
    const double both = tone(&song, A, 0, 0, middle) + tone(&song, B, 0, 0, middle - 2 * BAR);
    assert_true(fabs(heard[2 * middle] - both * sqrt(0.5)) < ROUNDING);
}

static void a_side_is_one_channel_of_a_song_with_one_layer(void **state) {
    (void)state;
    for (int layers = 1; layers <= 2; layers++)
        for (speaker_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
            start(tone, SONG_RATE, 2);
            song.layer_count = layers;
            shown.music.side = side;
            shown.revision++;
            render(0, BAR);
            for (int i = BAR; i < 2 * BAR; i++)
                assert_true(fabs(heard[i] - tone(&song, A, 0, layers == 1 ? side == SIDE_RIGHT : i % 2, i / 2)) <
                            ROUNDING);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(songs_cross_fade_at_a_steady_power),
        cmocka_unit_test(a_side_is_one_channel_of_a_song_with_one_layer),
        cmocka_unit_test(a_signal_split_over_two_arrangements_comes_back),
        cmocka_unit_test(switching_between_copies_cannot_be_heard),
        cmocka_unit_test(a_to_b_to_a_leaves_all_speakers_agreeing),
        cmocka_unit_test(a_late_joiner_enters_in_the_right_place),
        cmocka_unit_test(no_change_of_any_kind_clicks),
        cmocka_unit_test(a_missing_segment_is_a_fade_to_silence),
        cmocka_unit_test(a_switch_waits_for_its_segments_and_leaves_no_gap),
        cmocka_unit_test(mono_devices_of_any_rate_play_both_channels_on_time),
        cmocka_unit_test(clicks_fall_on_the_beat_and_the_chirp_passes_a_mute),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
