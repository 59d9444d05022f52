/* What is left to chance keeps its rules, and comes out the same however it is reached. */
#include <string.h>

#include "core/music/playlist.h"
#include "core/music/requests.h"
#include "core/music/shuffle.h"
#include "core/music/song_place.h"
#include "core/music/spans.h"
#include "tests/support/check.h"
#include "tests/support/made_song.h"
#include "tests/support/random.h"

enum { SECOND = SONG_RATE, SONGS = 6, MOST_FOUND = 4000 };

static song_shape songs[SONGS];
static playlist_item items[PLAYLIST_MAX_ITEMS];

static playlist make_playlist(random_source *dice, int weights[SONGS], bool has_pauses) {
    playlist list = {.items = items, .is_shuffled = true, .seed = 1 + random_below(dice, 1000000)};
    for (int i = 0, count = 2 + random_below(dice, SONGS - 1); i < SONGS; i++) {
        songs[i] = made_song_shape(0, 0, (3 + i) * SECOND, 1, 1);
        songs[i].id = i + 1;
        weights[i] = i < count ? 1 + random_below(dice, 2) * random_below(dice, 4) : 0;
        for (int k = 0; k < weights[i]; k++) items[list.count++] = (playlist_item){&songs[i], -1, 1, 0, 0};
        if (weights[i] && has_pauses)
            items[list.count++] = (playlist_item){.pause_frames = 2 * SECOND, .pause_spread_frames = 3 * SECOND};
    }
    return list;
}

static void a_round_has_each_song_by_its_weight_and_none_twice_running(void **unused) {
    (void)unused;
    for (unsigned seed = 0; seed < 300; seed++) {
        random_source dice = random_from_seed(seed);
        int weights[SONGS], total = 0, heaviest = 0;
        const playlist list = make_playlist(&dice, weights, seed % 2);
        for (int i = 0; i < SONGS; i++) {
            total += weights[i];
            if (weights[i] > heaviest) heaviest = weights[i];
        }
        const song_shape *before = NULL;
        for (uint32_t round = 0; round < 20; round++) {
            uint8_t order[PLAYLIST_MAX_ITEMS];
            int counts[SONGS] = {0};
            shuffle_round(&list, round, order);
            for (int place = 0; place < list.count; place++) {
                const song_shape *song = items[order[place]].song;
                assert_true(!song == !items[place].song);
                if (!song) continue;
                if (song == before && 2 * heaviest <= total)
                    fail_msg("seed %u repeats a song in round %u", seed, round);
                counts[(before = song) - songs]++;
            }
            assert_memory_equal(counts, weights, sizeof counts);
        }
    }
}

static void every_order_of_four_songs_comes_about_as_often(void **unused) {
    (void)unused;
    enum { ROUNDS = 24000 };
    int counts[256] = {0}, found = 0;
    for (int i = 0; i < 4; i++) items[i] = (playlist_item){&songs[i], -1, 1, 0, 0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint8_t order[PLAYLIST_MAX_ITEMS];
        shuffle_round(&(playlist){.count = 4, .items = items, .is_shuffled = true, .seed = 5}, round, order);
        counts[order[0] << 6 | order[1] << 4 | order[2] << 2 | order[3]]++;
    }
    for (int i = 0; i < 256; i++) found += abs(counts[i] - ROUNDS / 24) < ROUNDS / 24 / 5;
    assert_int_equal(found, 24);
}

static const timeline_entry *extend_to(playlist *list, timeline *line, int64_t frame) {
    while (playlist_extend(list, line, frame)) continue;
    return &line->entries[timeline_index_at(line, frame)];
}

/* One speaker follows the playlist second by second. Another was told of it long ago, and catches up at once. */
static void a_speaker_that_catches_up_lands_where_the_others_are(void **unused) {
    (void)unused;
    for (unsigned seed = 0; seed < 40; seed++) {
        random_source dice = random_from_seed(seed);
        int weights[SONGS];
        playlist steady = make_playlist(&dice, weights, seed % 2);
        timeline line = {0};
        steady.overlap_frames = seed % 3 ? SECOND : 0;
        request_song(&line, &songs[0], 0);
        assert_true(playlist_start(&steady, &line, SECOND));
        timeline told = line;
        playlist rest = playlist_foretell(steady, &told, SONGS);
        int64_t frame = SECOND, shortest_pause = INT64_MAX, longest_pause = 0;
        for (const int64_t end = (1500 + random_below(&dice, 500)) * (int64_t)SECOND; frame < end; frame += SECOND) {
            const timeline_entry *entry = extend_to(&steady, &line, frame);
            if (entry->playing) continue;
            const int64_t pause = entry[1].start_frame - entry->start_frame;
            if (pause < shortest_pause) shortest_pause = pause;
            if (pause > longest_pause) longest_pause = pause;
        }
        const timeline_entry *one = extend_to(&steady, &line, frame), *other = extend_to(&rest, &told, frame);
        assert_true(one->song == other->song && one->playing == other->playing &&
                    one->start_frame == other->start_frame && one->overlap_frames == other->overlap_frames &&
                    one->seed == other->seed);
        if (seed % 2)
            assert_true(shortest_pause >= 2 * SECOND && shortest_pause < 5 * SECOND / 2 &&
                        longest_pause > 9 * SECOND / 2 && longest_pause <= 5 * SECOND);
    }
}

typedef struct {
    int count;
    struct {
        int64_t frame;
        int index; /* of a cue or a layer */
        float gain;
        floor_point at;
    } starts[MOST_FOUND];
    frame_range range;
} findings;

static void note_start(void *context, const score_span *span) {
    findings *found = context;
    if (span->index || span->segment_frame < found->range.from || span->segment_frame >= found->range.to ||
        span->frames.from != span->segment_frame)
        return;
    assert_true(found->count < MOST_FOUND);
    found->starts[found->count].frame = span->segment_frame;
    found->starts[found->count].index = span->cue ? span->arrangement : __builtin_ctzll(span->layers);
    found->starts[found->count].gain = span->gain;
    if (span->cue && span->cue->path.count) found->starts[found->count].at = span->cue->path.stops[0].at;
    found->count++;
}

static void find_starts(const score *music, int parts, frame_range whole, int64_t block, findings *found) {
    memset(found, 0, sizeof *found);
    for (int64_t from = whole.from; from < whole.to; from += block) {
        found->range = frames_in_both(whole, (frame_range){from, from + block});
        spans_visit(music, parts | SPANS_OF_TIMELINE, found->range, note_start, found);
    }
    found->range = whole;
}

static score play(const song_shape *song, uint32_t seed) {
    score music = made_song_score(1);
    music.seats.places[0] = (seat_place){.start_frame = -SECOND, .mode = SEATS_SPREAD, .seat = 1, .sharers = 1};
    music.timeline = (timeline){.count = 1, .entries = {song_place_entry(song_place_top(song, -1, 0, seed, 0), 0)}};
    return music;
}

static void scattered_cues_keep_their_gaps_gains_and_area_and_follow_the_seed(void **unused) {
    (void)unused;
    static findings found, again;
    score music;
    song_shape song = made_song_shape(120, 4, 2, 1, 1), bank = made_song_shape(0, 0, 3 * SECOND, 1, 3);
    song.cue_bank_id = bank.id = 9;
    song.scatters[song.scatter_count++] =
        (scatter_rule){5, SECOND, 5 * SECOND, -12, 0, SCATTER_IN_AREA, {{1, 2}, {3, 6}}};
    music = play(&song, 77);
    music.standby[music.standby_count++] = (standby_song){&bank, true};
    music.floor = (floor_plan){.exists = true, .layout = {.count = 1}, .point_of = {1}};
    const frame_range hour = {86400 * (int64_t)SECOND, 90000 * (int64_t)SECOND};
    find_starts(&music, SPANS_OF_CUES, hour, SECOND / 3, &found);
    assert_in_range(found.count, 1199, 1201);
    int first_cue = 0;
    for (int i = 0; i < found.count; i++) {
        const floor_point at = found.starts[i].at;
        if (i) assert_in_range(found.starts[i].frame - found.starts[i - 1].frame, SECOND, 5 * SECOND);
        assert_true(found.starts[i].index != 1 && found.starts[i].gain >= 0.25 && found.starts[i].gain <= 1);
        assert_true(at.x_m >= 1 && at.x_m <= 3 && at.y_m >= 2 && at.y_m <= 6);
        first_cue += !found.starts[i].index;
    }
    assert_in_range(first_cue, 540, 660);
    find_starts(&music, SPANS_OF_CUES, hour, 7 * SECOND + 1, &again);
    assert_memory_equal(&found, &again, sizeof found);
    music.timeline.entries[0].seed++;
    find_starts(&music, SPANS_OF_CUES, hour, SECOND, &again);
    assert_memory_not_equal(&found, &again, sizeof found);
}

static void free_loops_keep_their_own_time_through_a_switch(void **unused) {
    (void)unused;
    static const int LOOP_S[] = {7, 11, 13};
    static findings found;
    score music;
    song_shape song = made_song_shape(100, 4, 2, 3, 2);
    for (int i = 0; i < 3; i++)
        song.free_loops[i] = (arrangement_shape){LOOP_S[i] * SECOND, LOOP_S[i] * SECOND, SECOND};
    music = play(&song, 0);
    assert_true(request_switch(&music.timeline, 1, SWITCH_ON_BAR, 30 * SECOND) > 0);
    find_starts(&music, SPANS_OF_LAYERS, (frame_range){0, 1001 * (int64_t)SECOND}, SECOND / 2, &found);
    int counts[3] = {0};
    for (int i = 0; i < found.count; i++) {
        const int layer = found.starts[i].index;
        assert_int_equal(found.starts[i].frame, (int64_t)counts[layer]++ * LOOP_S[layer] * SECOND);
    }
    assert_memory_equal(counts, ((int[]){11 * 13, 7 * 13, 7 * 11}), sizeof counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_has_each_song_by_its_weight_and_none_twice_running),
        cmocka_unit_test(every_order_of_four_songs_comes_about_as_often),
        cmocka_unit_test(a_speaker_that_catches_up_lands_where_the_others_are),
        cmocka_unit_test(scattered_cues_keep_their_gaps_gains_and_area_and_follow_the_seed),
        cmocka_unit_test(free_loops_keep_their_own_time_through_a_switch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
