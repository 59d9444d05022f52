/* Seeded random hosts, rooms and networks, against what must hold for all of them. Each test also counts the cases
 * that it is about, and fails if it met too few. `test_properties TIMES` tries that many times more seeds. */
#include "core/music/mixer.h"
#include "core/music/playlist.h"
#include "core/music/requests.h"
#include "core/music/scene_builder.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"
#include "tests/support/random.h"

enum { LAYERS = 4, ARRANGEMENTS = 2, OUTPUTS = 3, BLOCK = 600, STEPS = 60, STOP_FRAMES = SONG_RATE / 10 };

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition)) fail_msg("seed %u: not true: %s", seed, #condition);                                         \
    } while (0)

static unsigned times = 1, seed;
static random_source dice;
static song_shape songs[2];
static shelf held;

static double level_of(int layer) { return (1 << layer) / 16.0; }

/* The same in every arrangement, so that only a stop or a fade changes what an output plays. */
static double steady(const song_shape *song, int arrangement, int layer, int channel, int64_t frame) {
    (void)song, (void)arrangement, (void)channel, (void)frame;
    return level_of(layer);
}

static int make_songs(void **state) {
    (void)state;
    songs[0] = made_song_shape(337, 3, 1, LAYERS, ARRANGEMENTS);
    songs[0].order_count = 3;
    songs[0].order[1] = 1;
    songs[1] = made_song_shape(0, 0, 20011, LAYERS, ARRANGEMENTS);
    songs[1].id = 2;
    for (int i = 0; i < 2; i++) made_song_shelve(&held, &songs[i], 1, steady);
    return 0;
}

static int free_songs(void **state) {
    (void)state;
    made_song_clear(&held);
    return 0;
}

/* Output 0 has the last layer alone, which shows the envelope that all share. */
static score pin_at_random(void) {
    score music = made_song_score(1);
    music.seats.places[0].mode = SEATS_PINNED;
    music.routes = (routing){
        .output_count = OUTPUTS, .song_count = 2, .pins = {{.song_id = songs[0].id}, {.song_id = songs[1].id}}};
    for (int output = 0; output < OUTPUTS; output++)
        music.routes.pins[0].layers[output] = music.routes.pins[1].layers[output] =
            output ? (layer_set)random_below(&dice, 1 << (LAYERS + 1)) : 1 << (LAYERS - 1);
    return music;
}

static void render(const score *music, int output, int64_t frame, int count, float *samples) {
    float unused[BLOCK];
    mixer_render(music, &held, output, frame, count, (float *const[]){samples, unused});
}

/* Returns how long before `earliest` it may be heard: a stop's fall ends on its frame. */
static int make_request(timeline *line, int64_t earliest) {
    const int kind = random_below(&dice, 5), before = line->count;
    const int fade_frames = random_below(&dice, 2) ? 0 : SONG_JOIN_FRAMES + random_below(&dice, SONG_RATE);
    const bool was_playing = line->entries[before - 1].playing;
    int64_t frame;
    if (kind == 0)
        frame = request_song(line, &songs[random_below(&dice, 2)], earliest);
    else if (kind == 1)
        frame = request_stop(line, earliest + fade_frames);
    else if (kind == 2)
        frame = request_play(line, earliest);
    else
        frame = request_switch(line, random_below(&dice, ARRANGEMENTS), (switch_point)random_below(&dice, 3), earliest);
    timeline_entry *last = &line->entries[line->count - 1];
    if (frame != REQUEST_REFUSED && last->playing != was_playing) last->fade_frames = fade_frames;
    for (int i = 0; i < line->count; i++)
        REQUIRE(timeline_entry_is_valid(&line->entries[i]) &&
                (!i || line->entries[i].start_frame > line->entries[i - 1].start_frame));
    return kind == 1 ? STOP_FRAMES : SONG_JOIN_FRAMES;
}

/* Returns whether the block is part of a fade. */
static bool check_block(const score *music, int64_t frame) {
    float shared[BLOCK], heard[BLOCK];
    const float full = (float)level_of(LAYERS - 1);
    render(music, 0, frame, BLOCK, shared);
    for (int i = 0; i < BLOCK; i++)
        REQUIRE(shared[i] > -1e-5 && shared[i] < full + 1e-5 &&
                (!i || fabsf(shared[i] - shared[i - 1]) < 4 * full / SONG_JOIN_FRAMES));
    for (int output = 1; output < OUTPUTS; output++) {
        const int cut = random_below(&dice, BLOCK);
        render(music, output, frame, cut, heard);
        render(music, output, frame + cut, BLOCK - cut, heard + cut);
        const double level = (double)(music->routes.pins[0].layers[output] % (1 << LAYERS)) * level_of(0);
        for (int i = 0; i < BLOCK; i++) REQUIRE(fabs(heard[i] - level * shared[i] / full) < 1e-5);
    }
    return shared[0] > 0.01 * full && shared[0] < 0.99 * full;
}

static void any_requests_leave_each_output_its_layers_with_no_click_and_the_past_as_it_was(void **state) {
    (void)state;
    unsigned fading = 0, sounding = 0;
    for (seed = 0; seed < 40 * times; seed++) {
        dice = random_from_seed(seed);
        score music = pin_at_random();
        request_song(&music.timeline, &songs[seed % 2], 0);
        for (int64_t step = 0, now = 0; step < STEPS; step++) {
            now += random_below(&dice, random_below(&dice, 4) ? SONG_RATE : SONG_JOIN_FRAMES);
            const score before = music;
            const int64_t earliest = now + LOOK_AHEAD_MIN_FRAMES;
            request_forget_past(&music.timeline, now);
            const int64_t settled = earliest - make_request(&music.timeline, earliest) - BLOCK;
            const int64_t past = settled - (step % 2 ? 0 : random_below(&dice, SONG_RATE));
            float was[BLOCK], is[BLOCK];
            render(&before, 0, past, BLOCK, was);
            render(&music, 0, past, BLOCK, is);
            for (int i = 0; i < BLOCK; i++) REQUIRE(fabsf(was[i] - is[i]) < 1e-6);
            sounding += is[0] > 0;
            fading += check_block(&music, now);
            check_block(&music, music.timeline.entries[music.timeline.count - 1].start_frame - BLOCK / 2);
        }
    }
    assert_true(fading > 50 * times && sounding > 500 * times);
}

static void the_latest_move_wins_from_its_start_and_the_seat_in_force_is_kept(void **state) {
    (void)state;
    unsigned replaced = 0, full = 0;
    for (seed = 0; seed < 50 * times; seed++) {
        dice = random_from_seed(seed);
        seating seats = {0};
        int64_t starts[STEPS], now = 0;
        for (int move = 0; move < STEPS; move++) {
            now += random_below(&dice, 1 + (int)seed % 10);
            starts[move] = now + random_below(&dice, 5) + (seed % 2 ? move : 0);
            replaced += move && starts[move] <= starts[move - 1];
            seating_move(&seats, (seat_place){.start_frame = starts[move], .seat = move}, now);
            full += seats.count == SEATING_MAX_PLACES;
            /* Only a list that has overflowed may have lost its oldest place. */
            for (int64_t frame = seed % 2 ? seats.places[0].start_frame : now; frame < now + 2 * STEPS; frame++) {
                int wanted = move;
                while (wanted >= 0 && starts[wanted] > frame) wanted--;
                const int index = seating_index_at(&seats, frame);
                REQUIRE(wanted == (index < 0 ? -1 : seats.places[index].seat));
            }
        }
    }
    assert_true(replaced > 200 * times && full > 20 * times);
}

static void a_playlist_plays_whole_passes_in_order_and_as_foretold(void **state) {
    (void)state;
    unsigned pauses = 0, foreseen = 0;
    for (seed = 0; seed < 100 * times; seed++) {
        dice = random_from_seed(seed);
        playlist_item items[6];
        playlist list = {.count = 1 + random_below(&dice, 6), .items = items};
        for (int i = 0; i < list.count; i++)
            items[i] = (playlist_item){i && random_below(&dice, 3) == 0 ? NULL : &songs[random_below(&dice, 2)],
                                       random_below(&dice, ARRANGEMENTS + 1) - 1, 1 + random_below(&dice, 4),
                                       1 + random_below(&dice, 9 * SONG_RATE), 0};
        timeline line = {0};
        request_song(&line, &songs[0], 0);
        REQUIRE(playlist_start(&list, &line, 1000));
        timeline foretold = line;
        playlist_foretell(list, &foretold, 2);
        for (int i = 1; playlist_advance(&list, &line); i++) {
            const playlist_item *item = &items[(i - 1) % list.count];
            const timeline_entry *entry = &line.entries[i];
            const int64_t end = entry[1].start_frame;
            REQUIRE(timeline_entry_is_valid(entry) && entry->playing == (item->song != NULL));
            REQUIRE(item->song ? entry->song == item->song && timeline_pass_at(entry, end).start_frame == end
                               : end - entry->start_frame == item->pause_frames);
            REQUIRE(i >= foretold.count || foretold.entries[i].start_frame == entry->start_frame);
            pauses += !item->song;
            foreseen += i < foretold.count;
        }
    }
    assert_true(pauses > 200 * times && foreseen > 2000 * times);
}

static void on_any_even_network_the_clock_is_within_a_fraction_of_the_jitter(void **state) {
    (void)state;
    static clock_sync sync;
    unsigned covered = 0;
    for (seed = 0; seed < 40 * times; seed++) {
        dice = random_from_seed(seed);
        const double offset_ns = 1e16 * random_share(&dice), drift = random_within(&dice, 500e-6);
        const double jitter_ns = 1e4 * pow(1000, random_share(&dice)), floor_ns = 20e6 * random_share(&dice);
        const double loss = 0.4 * random_share(&dice);
        double now_ns = 0;
        clock_sync_init(&sync);
        clock_sync_follow(&sync, 1, PROBE_RATE_FULL, now_ns);
        while (now_ns < 20e9) {
            uint8_t message[PROBE_BYTES];
            const double wait_ns = clock_sync_probe(&sync, now_ns, message);
            const double there_ns = now_ns + floor_ns + random_log_normal(&dice, jitter_ns, 1);
            const int64_t stamp = (int64_t)(offset_ns + there_ns * (1 + drift));
            probe_answer(message, 1, stamp, stamp);
            if (random_share(&dice) > loss)
                clock_sync_answer(&sync, message, PROBE_BYTES,
                                  there_ns + floor_ns + random_log_normal(&dice, jitter_ns, 1));
            now_ns += wait_ns;
            REQUIRE(now_ns < 4e9 || sync.map_epoch);
        }
        const double error_ns = fabs(clock_map_offset_ns(&sync.map, now_ns) - offset_ns - drift * now_ns);
        REQUIRE(error_ns < 0.5 * jitter_ns + 20e3);
        covered += error_ns < clock_sync_uncertainty_ns(&sync, now_ns);
    }
    assert_true(covered > 30 * times);
}

int main(int argc, char **argv) {
    if (argc > 1) times = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_requests_leave_each_output_its_layers_with_no_click_and_the_past_as_it_was),
        cmocka_unit_test(the_latest_move_wins_from_its_start_and_the_seat_in_force_is_kept),
        cmocka_unit_test(a_playlist_plays_whole_passes_in_order_and_as_foretold),
        cmocka_unit_test(on_any_even_network_the_clock_is_within_a_fraction_of_the_jitter),
    };
    return cmocka_run_group_tests(tests, make_songs, free_songs);
}
