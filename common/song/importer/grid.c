#include "song/importer/grid.h"

#include <math.h>
#include <sys/param.h>

enum {
    MAX_BPM_DECIMALS = 9,
    WINDOW_STEPS = 12,
    WINDOW_FRAMES = WINDOW_STEPS * SOUND_STEP_FRAMES, /* two cycles of a low bass note */
    RECENT_WINDOWS = 3,
    MEMORY_WINDOWS = 21, /* longer than an echo's delay */
    MAX_WINDOWS = 2 * SONG_MAX_TAIL_FRAMES / WINDOW_FRAMES,
};

/* Ratios of level. */
static const double NEW_NOTE_RISE = 2, ECHO_FALL = 0.7, TAIL_FALL = 0.5;

grid grid_of_song(const song *packed, const recipe *wishes) {
    return (grid){packed->bpm, packed->shape.beats_per_bar, packed->beat_unit, wishes->tails};
}

double grid_bar_frames(const grid *bars) {
    return song_shape_beat_frames(bars->bpm, bars->beat_unit) * bars->beats_per_bar;
}

static bool lasts(const track *each, double frames) {
    return fabs((double)each->frames - frames) <= each->slack_frames;
}

int grid_whole_bars(const grid *bars, const track *each) {
    const double count = round((double)each->frames / grid_bar_frames(bars));
    return lasts(each, count * grid_bar_frames(bars)) ? (int)count : 0;
}

bool grid_is_usual(int count) { return count > 0 && count <= GRID_MAX_LOOP_BARS && (count & (count - 1)) == 0; }

int grid_sounding_bars(const grid *bars, const track *each) {
    return (int)ceil((double)(each->audible_frames - each->slack_frames) / grid_bar_frames(bars));
}

static double loudest(const double levels[], int from, int to) {
    double level = 0;
    for (int i = MAX(from, 0); i < to; i++) level = fmax(level, levels[i]);
    return level;
}

/* Whether no note starts after `frame`, unless as a weaker echo, and the level falls from there on. */
static bool dies_away(const track *each, int64_t frame) {
    const int64_t sounding = each->audible_frames - frame;
    /* A note that is let go soon after need not fade, so the silence that follows it counts too. */
    const int64_t span = sounding < SONG_RATE ? MIN(3 * sounding, each->frames - frame) : sounding;
    const int64_t count = span / WINDOW_FRAMES;
    if (count > MAX_WINDOWS) return false;
    const int first = MEMORY_WINDOWS, end = first + (int)MAX(count, 1), quarter = (int)MAX(count / 4, 1);
    double levels[MEMORY_WINDOWS + MAX_WINDOWS] = {0};
    bool quiet = true;
    for (int i = 0; quiet && i < end; i++) {
        const int64_t step = frame / SOUND_STEP_FRAMES + (i - first) * WINDOW_STEPS;
        levels[i] = fmax(sound_ending_level(each->sound, step, WINDOW_STEPS), TRACK_AUDIBLE_SAMPLE);
        quiet = i < first || levels[i] <= NEW_NOTE_RISE * loudest(levels, i - RECENT_WINDOWS, i) ||
                levels[i] <= ECHO_FALL * loudest(levels, i - MEMORY_WINDOWS, i);
    }
    const double start = loudest(levels, first - 1, first + quarter);
    const int soon = first + (int)MIN(count / 2, MEMORY_WINDOWS);
    return quiet && (count < RECENT_WINDOWS || (loudest(levels, soon, end) <= ECHO_FALL * start &&
                                                loudest(levels, end - quarter, end) <= TAIL_FALL * start));
}

bool grid_has_tail_after(const grid *bars, const track *each, int count) {
    if (bars->tails == WISH_NO || grid_sounding_bars(bars, each) <= count) return false;
    return bars->tails == WISH_YES || dies_away(each, llround(count * grid_bar_frames(bars)));
}

int grid_bars_before_tail(const grid *bars, const track *each) {
    static const int counts[] = {GRID_USUAL_BARS, 1, 2, 4, 12, 16, 24, GRID_MAX_LOOP_BARS};
    if (grid_is_usual(grid_whole_bars(bars, each))) return 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (((counts[i] == GRID_USUAL_BARS && bars->tails == WISH_GUESS) ||
             (double)each->frames < 2 * counts[i] * grid_bar_frames(bars)) &&
            grid_has_tail_after(bars, each, counts[i]))
            return counts[i];
    return 0;
}

double grid_bpm_for(const grid *bars, const track *each, int count) {
    const double frames_at_one_bpm = song_shape_beat_frames(1, bars->beat_unit) * bars->beats_per_bar * count;
    const double exact = frames_at_one_bpm / (double)MAX(each->frames, 1);
    if (round(exact) > 0 && lasts(each, frames_at_one_bpm / round(exact))) return round(exact);
    const double source_frame = fmax(1, (double)SONG_RATE / each->format.rate);
    for (int decimals = 1; decimals < MAX_BPM_DECIMALS; decimals++) {
        const double rounded = round(exact * pow(10, decimals)) / pow(10, decimals);
        if (fabs(frames_at_one_bpm / rounded - (double)each->frames) < source_frame) return rounded;
    }
    return exact;
}
