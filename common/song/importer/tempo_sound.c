/* Puts the pulse that was heard to use: as the tempo where nothing states one, and as the downbeat of a whole piece. */
#include <math.h>

#include "song/importer/names.h"
#include "song/importer/tempo.h"

enum { MAX_LOOP_BARS_WITH_TAIL = GRID_MAX_LOOP_BARS + 8, MIN_PIECE_FRAMES = 20 * SONG_RATE };

/* What the tempo's own error adds up to. Any more, and pieces would pass by chance. */
enum { SEAMLESS_SLACK_FRAMES = SONG_RATE / 125 };

static const double SAME_TEMPO = 0.002, SAME_MOMENT_SECONDS = 0.02;

static bool is_ratio(double a, double b, double ratio) {
    const double octaves = log2(a / b / ratio);
    return fabs(octaves - round(octaves)) < SAME_TEMPO;
}

static const track *longest_track(const draft *work) {
    const track *longest = draft_next_track(work, NULL);
    DRAFT_EACH_TRACK (each, work)
        if (each->audible_frames > longest->audible_frames) longest = each;
    return longest;
}

static bool has_one_folder(const draft *work) {
    DRAFT_EACH_TRACK (each, work)
        if (!names_equal(each->folder, draft_next_track(work, NULL)->folder)) return false;
    return true;
}

static bool starts_on_beat(const draft *work) {
    return fabs(remainder(work->heard.downbeat_seconds, 60 / work->heard.bpm)) <= SAME_MOMENT_SECONDS;
}

/* The length in beats of music that sounds from the first of whole beats to the last, and so is made to repeat with no
 * gap; or 0. */
static int seamless_beats(const draft *work, double bpm) {
    track longest = *longest_track(work);
    longest.slack_frames = SEAMLESS_SLACK_FRAMES;
    const grid beats = {bpm, 1, 4, WISH_GUESS};
    const double beat_frames = grid_bar_frames(&beats);
    const bool is_full =
        (double)longest.silent_frames < beat_frames && (double)(longest.frames - longest.audible_frames) < beat_frames;
    return is_full && has_one_folder(work) ? grid_whole_bars(&beats, &longest) : 0;
}

/* Gives such music a metre and an exact tempo at which it is whole bars. */
static void fit_seamless(const draft *work, grid *bars) {
    const int beats = seamless_beats(work, bars->bpm), metres[] = {bars->beats_per_bar, 4, 3, 5, 7};
    const bool keeps_metre = work->wishes.beats_per_bar || !starts_on_beat(work);
    for (size_t i = 0; beats && i < (keeps_metre ? 1 : sizeof metres / sizeof *metres); i++) {
        if (beats % metres[i] || bars->beat_unit != 4) continue;
        bars->beats_per_bar = metres[i];
        bars->bpm = grid_bpm_for(bars, longest_track(work), beats / metres[i]);
        return;
    }
}

/* Whether each arrangement has a loop on the grid, which starts on a beat as loops do. */
static bool are_loops(const draft *work, const grid *bars) {
    if (seamless_beats(work, bars->bpm) && grid_whole_bars(bars, longest_track(work))) return true;
    if (!starts_on_beat(work) || (double)longest_track(work)->frames > MAX_LOOP_BARS_WITH_TAIL * grid_bar_frames(bars))
        return false;
    DRAFT_EACH_TRACK (each, work) {
        bool has_loop = false;
        DRAFT_EACH_TRACK (other, work) {
            const track loose = tempo_loosen(other);
            has_loop = has_loop || (names_equal(other->folder, each->folder) && tempo_fits(work, bars, &loose));
        }
        if (!has_loop) return false;
    }
    return true;
}

bool tempo_from_sound(const draft *work, double bpm_by_length, grid *found) {
    if (work->heard.bpm == 0) return false;
    grid bars = *found;
    bars.bpm = work->heard.bpm;
    const bool loops = are_loops(work, &bars);
    if (!loops && !work->wishes.beats_per_bar) bars.beats_per_bar = work->heard.beats_per_bar;
    if (!loops) fit_seamless(work, &bars);
    if (bpm_by_length > 0) {
        if (tempo_stated_bars(work, longest_track(work)) && !grid_bars_before_tail(&bars, longest_track(work)))
            return false;
        /* A length is exact, and the ear can take a dotted note for the beat. But a tail or twelve bars make a length
         * mislead. */
        const bool explains_length = grid_bars_before_tail(&bars, longest_track(work)) ||
                                     (bars.beats_per_bar == 4 && grid_whole_bars(&bars, longest_track(work)));
        const bool is_dotted = is_ratio(bars.bpm, bpm_by_length, 1.5) || is_ratio(bpm_by_length, bars.bpm, 1.5);
        if (is_ratio(bars.bpm, bpm_by_length, 1) || (is_dotted && !explains_length)) return false;
        DRAFT_EACH_TRACK (each, work)
            if (each->own_bpm > 0) return false;
    }
    if (!loops && !has_one_folder(work) && !are_loops(work, &bars)) return false;
    *found = bars;
    return true;
}

static bool is_said_to_loop(const recipe *wishes) {
    bool repeats = wishes->tails == WISH_YES;
    for (int i = 0; i < wishes->layer_count; i++) repeats |= wishes->layers[i].repeats == WISH_YES;
    return repeats;
}

void tempo_settle_downbeat(draft *work, const grid *bars, bool is_heard) {
    const recipe *wishes = &work->wishes;
    const bool agrees = work->heard.bpm > 0 && is_ratio(work->heard.bpm, bars->bpm, 1);
    const bool is_piece = agrees && has_one_folder(work) && !are_loops(work, bars) && !is_said_to_loop(wishes) &&
                          !tempo_stated_bars(work, longest_track(work)) &&
                          (is_heard || longest_track(work)->frames >= MIN_PIECE_FRAMES);
    /* Bars that are counted at a stated tempo count from the start of the files, unless told otherwise. */
    const bool listens = is_piece && !wishes->has_downbeat && (is_heard || (wishes->bpm == 0 && !recipe_cuts(wishes)));
    work->downbeat_seconds = listens ? work->heard.downbeat_seconds : wishes->downbeat_seconds;
    work->is_one_piece = !recipe_cuts(wishes) && has_one_folder(work) &&
                         (work->downbeat_seconds > 0 || (is_piece && (is_heard || wishes->has_downbeat)));
    if (!is_piece || wishes->has_downbeat || work->heard.downbeat_seconds == 0) return;
    if (listens)
        draft_guess(work, "the first downbeat is heard at %g s; set \"downbeat\" if that is wrong",
                    work->downbeat_seconds);
    else
        draft_guess(work, "bars count from the start, though a downbeat is heard at %g s; set \"downbeat\" to use it",
                    work->heard.downbeat_seconds);
}
