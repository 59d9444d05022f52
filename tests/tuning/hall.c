#include "tests/tuning/hall.h"

#include <assert.h>
#include <complex.h>
#include <soxr.h>
#include <string.h>
#include <time.h>

#include "core/dsp/fft.h"
#include "core/music/player.h"
#include "core/music/requests.h"
#include "os/memory.h"
#include "song/importer/packed_folder.h"
#include "tests/tuning/talk.h"

enum {
    SIZE = 65536,
    STRIDE = 16384,              /* frames that are played at a time; the rest of SIZE holds the reverberation */
    PATH_FRAMES = SIZE - STRIDE, /* over a second */
    HEARD_FRAMES = 1024,         /* that the microphone hands over at a time */
    EARLY_REFLECTIONS = 12,
    ANCHORS = 4,
    MAX_SEGMENTS = 1024,
    TAP_FRAME = 1000 * SONG_RATE,
    LONGEST_FRAMES = 17 * SONG_RATE,
};

static const double RESONANCE_Q = 2, FLOOR_DB = -35, WHINE_DB = -60;
/* From the tap to the signal; for a look and its report; and from there until a speaker falls silent. */
static const double LEAD_S = 0.4, REPORT_S = 0.25, STOP_S = 0.2;
/* Of the microphone, with the error of its clock. */
static const double LATENCY_MS = 30;

typedef struct {
    float real[SIZE], imaginary[SIZE];
} spectrum;

typedef struct {
    scene shown;
    player output;
    spectrum path;
} source;

static float twiddles[SIZE / 2], work[2 * SIZE];

static double gain_of(double db) { return pow(10, db / 20); }

/* Of variance 1, and nearly normal. */
static double noise_sample(random_source *dice) {
    return random_within(dice, 1) + random_within(dice, 1) + random_within(dice, 1);
}

hall hall_at_random(unsigned seed, int speaker_count) {
    static const double RATES[] = {32000, 44100, 44100, 48000, 48000, 48000, 48000, 96000};
    random_source dice = random_from_seed(seed * seed); /* evenly spaced seeds give evenly spaced halls */
    hall room = {.speaker_count = speaker_count, .measured_count = speaker_count, .talk_db = -10, .seed = seed};
    room.decay_s = random_between(&dice, 0.3, 1);
    room.rate_hz = RATES[random_below(&dice, sizeof RATES / sizeof *RATES)];
    room.crystal_ppm = random_within(&dice, 500);
    room.song_share = random_share(&dice);
    for (hall_speaker *one = room.speakers; one < room.speakers + speaker_count; one++) {
        one->delay_ms = random_between(&dice, 0, 300);
        one->drift_ppm = random_within(&dice, 5);
        one->level_db = random_between(&dice, -35, -20);
        one->reversed = random_below(&dice, 2);
        one->low_hz = random_between(&dice, 100, 800);
        one->high_hz = random_between(&dice, 5000, 16000);
        one->resonance_hz = random_between(&dice, 1000, 8000);
        one->resonance_db = random_between(&dice, -6, 10);
        one->distortion = random_between(&dice, 0, 0.1);
        one->echo_ms = 0.5 * pow(80, random_share(&dice));
        one->echo_db = random_between(&dice, 1, 10);
        one->tail_db = random_between(&dice, -3, 8);
    }
    return room;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int by_level(const void *a, const void *b) {
    return by_size(&((const hall_speaker *)b)->level_db, &((const hall_speaker *)a)->level_db);
}

hall hall_with_late_guest(unsigned seed, int speaker_count, const imported_song *music) {
    hall room = hall_at_random(seed, speaker_count);
    room.song = music;
    room.measured_count = speaker_count > ANCHORS ? 1 + ANCHORS : speaker_count;
    qsort(room.speakers + 1, speaker_count - 1, sizeof *room.speakers, by_level);
    return room;
}

static double complex loudspeaker(const hall_speaker *one, double hz) {
    const double complex low = I * hz / one->low_hz, high = I * hz / one->high_hz, near = I * hz / one->resonance_hz;
    const double complex pole = low * low + M_SQRT2 * low + 1;
    const double lift = gain_of(one->resonance_db / 2);
    return (one->reversed ? -1 : 1) * low * low * low * low * (near * near + near * lift / RESONANCE_Q + 1) /
           (pole * pole * (near * near + near / lift / RESONANCE_Q + 1) * (high * high + M_SQRT2 * high + 1));
}

/* Only its positive frequencies, doubled, so the sound is the real part of what comes out. */
static void make_path(const hall *room, const hall_speaker *one, random_source *dice, spectrum *path) {
    const double decay = log(1000) / (room->decay_s * SONG_RATE);
    double level = gain_of(one->tail_db) * sqrt(2 * decay), energy = 0;
    for (int i = SONG_RATE / 200; i < fmin(room->decay_s * SONG_RATE, PATH_FRAMES); i++)
        path->real[i] = (float)((level *= 1 - decay) * noise_sample(dice));
    for (int i = 0; i < EARLY_REFLECTIONS; i++)
        path->real[(int)(random_between(dice, 0.001, 0.05) * SONG_RATE)] +=
            (float)(random_within(dice, 0.5) * fmin(1, gain_of(one->tail_db)));
    path->real[0] = 1;
    path->real[(int)(one->echo_ms * SONG_RATE / 1000)] += (float)gain_of(one->echo_db);
    for (int i = 0; i < PATH_FRAMES; i++) energy += path->real[i] * path->real[i];
    fft_forward(twiddles, SIZE, path->real, path->imaginary, work);
    const double scale = 2 * gain_of(one->level_db) / sqrt(energy) / SIZE;
    for (int bin = 0; bin < SIZE / 2; bin++) {
        const double complex whole =
            scale * loudspeaker(one, (double)bin * SONG_RATE / SIZE) * (path->real[bin] + I * path->imaginary[bin]);
        path->real[bin] = (float)creal(whole);
        path->imaginary[bin] = (float)cimag(whole);
    }
}

/* Decoding would take longer than all the rest. */
static segment_audio load_once(const imported_song *from, segment_key key) {
    static segment_audio loaded[MAX_SEGMENTS];
    static int count;
    for (int i = 0; i < count; i++)
        if (segment_key_equal(loaded[i].key, key)) return loaded[i];
    const bool ok = count < MAX_SEGMENTS && packed_folder_load_segment(from, key, &loaded[count], &(failure){0});
    assert(ok);
    return loaded[count++];
}

static void start_song(const hall *room, int seat, scene *shown) {
    const song_shape *shape = &room->song->packed->shape;
    const double place = room->song_share * shape->arrangement_count;
    const int arrangement = (int)place;
    const double frames =
        (double)song_shape_segment_count(shape, arrangement) * shape->arrangements[arrangement].segment_frames;
    score *music = &shown->music;
    shelf_needs needs;
    request_song(&music->timeline, shape, 0);
    request_play(&music->timeline, TAP_FRAME - SONG_RATE - (int64_t)((place - arrangement) * 0.8 * frames));
    music->timeline.entries[music->timeline.count - 1].arrangement = arrangement;
    music->timeline.entries[music->timeline.count - 1].order_step = -1;
    music->seats = (seating){1, {{.mode = SEATS_BUILD_UP, .seat = seat}}};
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) music->layer_gains[layer] = 1;
    shelf_find_needs(music, TAP_FRAME - SONG_RATE, LONGEST_FRAMES + SONG_RATE, &needs);
    for (int i = 0; i < needs.count; i++) shelf_add(&shown->held, load_once(room->song, needs.keys[i]));
}

static void set_up(const hall *room, random_source *dice, source *sources, tuning_round *round) {
    *round = (tuning_round){
        TAP_FRAME + (int64_t)(LEAD_S * SONG_RATE), 0, room->song, room->measured_count, {{0}}, room->for_levels};
    round->end_frame = round->start_frame + round_frames(round);
    const int first_seat = 1 + random_below(dice, SONG_MAX_LAYERS);
    for (int i = 0; i < room->speaker_count; i++) {
        const hall_speaker *one = &room->speakers[i];
        scene *shown = &sources[i].shown;
        round->signals[i] = (round_signal){1 + (uint32_t)random_below(dice, INT32_MAX), one->offset_ms};
        shown->clock = (clock_map){1e9 * (double)round->start_frame / SONG_RATE, 0, one->drift_ppm * 1e-6};
        shown->trim_ns = 1e6 * (one->delay_ms + one->offset_ms);
        shown->music.effects_gain = 1;
        shown->music.tuning = (tuning_cue){0,
                                           round->start_frame,
                                           round->end_frame,
                                           !room->song ? TUNING_ALOUD
                                           : i         ? TUNING_MASKED
                                                       : TUNING_RISING,
                                           {0}};
        shown->music.tuning.seeds[0] = i < round->count ? round->signals[i].seed : 0;
        if (room->song) start_song(room, first_seat + i, shown);
        player_init(&sources[i].output, SONG_RATE, 1);
        make_path(room, one, dice, &sources[i].path);
    }
}

static void add_source(const hall_speaker *one, source *from, int64_t frame, spectrum *restrict all) {
    static spectrum sound;
    const scene *shown = &from->shown;
    if (!shown->held.count &&
        player_frame_at(shown, 1e9 * (double)frame / SONG_RATE) > (double)shown->music.tuning.end_frame)
        return;
    const double late_ns = frame > shown->music.tuning.start_frame + SONG_RATE ? 1e6 * one->step_ms : 0;
    memset(&sound, 0, sizeof sound);
    player_render(&from->output, shown, 1e9 * (double)frame / SONG_RATE - late_ns, 1e9 / SONG_RATE, sound.real, STRIDE);
    const float bend = 64 * (float)one->distortion;
    for (int i = 0; i < STRIDE; i++) sound.real[i] /= sqrtf(1 + 2 * bend * sound.real[i] * sound.real[i]);
    fft_forward(twiddles, SIZE, sound.real, sound.imaginary, work);
    for (int bin = 0; bin < SIZE / 2; bin++) {
        all->real[bin] += sound.real[bin] * from->path.real[bin] - sound.imaginary[bin] * from->path.imaginary[bin];
        all->imaginary[bin] +=
            sound.real[bin] * from->path.imaginary[bin] + sound.imaginary[bin] * from->path.real[bin];
    }
}

/* Adds a stride's sound, with all its echoes, and returns the power of what is then complete. */
static double play(const hall *room, source *sources, int64_t frame, float *air) {
    static spectrum all;
    double energy = 0;
    memset(&all, 0, sizeof all);
    for (int i = 0; i < room->speaker_count; i++) add_source(&room->speakers[i], &sources[i], frame, &all);
    fft_inverse(twiddles, SIZE, all.real, all.imaginary, work);
    for (int i = 0; i < SIZE; i++) air[i] += all.real[i];
    for (int i = 0; i < STRIDE; i++) energy += air[i] * air[i];
    return energy / STRIDE;
}

static void stop_signal(source *one, double now_s) {
    int64_t *end_frame = &one->shown.music.tuning.end_frame;
    const int64_t stop_frame = TAP_FRAME + (int64_t)((now_s + REPORT_S + STOP_S) * SONG_RATE);
    if (*end_frame <= stop_frame) return;
    *end_frame = stop_frame;
    one->shown.revision++;
}

/* Under a song, all but the first speaker are there to be compared with. */
static bool two_anchors_agree(const hall *room, const hall_result *result) {
    const round_finding *found = result->report.findings;
    for (int i = 1; room->song && i < room->measured_count; i++)
        for (int k = 1; k < i; k++)
            if (found[i].verdict == VERDICT_SURE && found[k].verdict == VERDICT_SURE &&
                fabs(hall_error_ms(room, result, i) - hall_error_ms(room, result, k)) <= ROUND_SAME_MS)
                return true;
    return false;
}

static void take_report(const hall *room, const round_report *report, double now_s, source *sources,
                        hall_result *result) {
    for (int i = 0; i < report->count; i++)
        if (result->report.findings[i].verdict != VERDICT_SURE) result->seconds[i] = now_s + REPORT_S;
    result->report = *report;
    result->total_s = now_s + REPORT_S;
    const bool has_anchors = two_anchors_agree(room, result);
    for (int i = 0; i < report->count; i++)
        if (report->findings[i].verdict == VERDICT_SURE || (i && has_anchors)) stop_signal(&sources[i], now_s);
    result->report.is_final |= has_anchors && report->findings[0].verdict == VERDICT_SURE;
}

hall_result hall_measure(const hall *room) {
    random_source dice = random_from_seed(~room->seed * room->seed);
    source *sources = memory_new(room->speaker_count, sizeof *sources);
    float *air = memory_new(LONGEST_FRAMES + SIZE, sizeof *air), *talk = memory_new(LONGEST_FRAMES, sizeof *talk);
    survey *ear = survey_init(memory_new(1, survey_bytes(room->rate_hz)), room->rate_hz);
    const double true_hz = room->rate_hz * (1 + room->crystal_ppm * 1e-6);
    soxr_t microphone = soxr_create(SONG_RATE, true_hz, 1, NULL, NULL, NULL, NULL);
    tuning_round round;
    hall_result result = {0};
    fft_prepare(twiddles, SIZE);
    set_up(room, &dice, sources, &round);
    talk_render(&dice, talk, (int)(round.end_frame - TAP_FRAME) + 2 * SONG_RATE);
    survey_begin(ear, &round);
    double power = 0, heard = 0;
    for (int at = 0; !result.report.is_final; at += HEARD_FRAMES) {
        assert(at + STRIDE < LONGEST_FRAMES);
        if (at % STRIDE == 0) {
            const double latest = play(room, sources, TAP_FRAME + at, air + at);
            /* People do not lower their voices as the signals end. */
            power = room->song ? power + (latest - power) * STRIDE / (at + STRIDE) : fmax(power, latest);
        }
        const double talk_gain = sqrt(power) * gain_of(room->talk_db);
        const double floor_gain = room->has_no_hiss ? 0 : sqrt(power) * gain_of(FLOOR_DB);
        for (int i = at; room->whine_hz > 0 && i < at + HEARD_FRAMES; i++)
            air[i] += (float)(gain_of(WHINE_DB) * sin(2 * M_PI * room->whine_hz * i / SONG_RATE));
        for (int i = at; i < at + HEARD_FRAMES; i++)
            air[i] = (float)fmax(-1, fmin(1, air[i] + talk_gain * talk[i] + floor_gain * random_within(&dice, 1.7)));
        float samples[8 * HEARD_FRAMES];
        size_t count;
        soxr_process(microphone, air + at, HEARD_FRAMES, NULL, samples, sizeof samples / sizeof *samples, &count);
        survey_hear(ear, samples, (int)count, TAP_FRAME + (heard / true_hz + LATENCY_MS / 1000) * SONG_RATE);
        heard += (double)count;
        const clock_t before = clock();
        const round_report *report = survey_look(ear);
        result.analysis_s += (double)(clock() - before) / CLOCKS_PER_SEC;
        if (report) take_report(room, report, (double)(at + HEARD_FRAMES) / SONG_RATE, sources, &result);
    }
    soxr_delete(microphone);
    free(ear);
    free(talk);
    free(air);
    free(sources);
    return result;
}

double hall_error_ms(const hall *room, const hall_result *result, int speaker) {
    return result->report.findings[speaker].delay_ms - room->speakers[speaker].delay_ms - LATENCY_MS;
}

double hall_common_error_ms(const hall *room, const hall_result *result, int first_speaker) {
    double errors[ROUND_MAX_SIGNALS];
    int count = 0;
    for (round_verdict least = VERDICT_SURE; !count && least >= VERDICT_ROUGH; least--)
        for (int i = first_speaker; i < room->measured_count; i++)
            if (result->report.findings[i].verdict >= least) errors[count++] = hall_error_ms(room, result, i);
    qsort(errors, count, sizeof *errors, by_size);
    return count ? errors[(count - 1) / 2] : NAN;
}
