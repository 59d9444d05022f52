/* Puts the pulse that was heard to use: as the tempo where nothing states one, and as the downbeat of a whole piece. */
#include <math.h>

#include "song/importer/names.h"
#include "song/importer/tempo.h"

enum { MAX_LOOP_BARS_WITH_TAIL = GRID_MAX_LOOP_BARS + 8, MIN_PIECE_FRAMES = 20 * SONG_RATE };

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

/* Whether each arrangement has a loop on the grid, which starts on a beat as loops do. */
static bool are_loops(const draft *work, const grid *bars) {
    if (fabs(remainder(work->heard.downbeat_seconds, 60 / work->heard.bpm)) > SAME_MOMENT_SECONDS ||
        (double)longest_track(work)->frames > MAX_LOOP_BARS_WITH_TAIL * grid_bar_frames(bars))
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
    if (bpm_by_length > 0) {
        /* A length is exact, and the ear can take a dotted note for the beat. But a tail makes a length mislead. */
        const bool is_dotted = is_ratio(bars.bpm, bpm_by_length, 1.5) || is_ratio(bpm_by_length, bars.bpm, 1.5);
        if (is_ratio(bars.bpm, bpm_by_length, 1) || (is_dotted && !grid_bars_before_tail(&bars, longest_track(work))))
            return false;
        DRAFT_EACH_TRACK (each, work)
            if (each->own_bpm > 0) return false;
    }
    if (!loops && !has_one_folder(work) && !are_loops(work, &bars)) return false;
    *found = bars;
    return true;
}

void tempo_settle_downbeat(draft *work, const grid *bars, bool is_heard) {
    const recipe *wishes = &work->wishes;
    const bool agrees = work->heard.bpm > 0 && is_ratio(work->heard.bpm, bars->bpm, 1);
    const bool is_piece = agrees && has_one_folder(work) && !are_loops(work, bars) && !wishes->bars &&
                          !tempo_stated_bars(work, longest_track(work)) &&
                          (is_heard || longest_track(work)->frames >= MIN_PIECE_FRAMES);
    /* Bars that are counted at a stated tempo count from the start of the files, unless told otherwise. */
    const bool listens = is_piece && !wishes->has_downbeat && (is_heard || (wishes->bpm == 0 && !recipe_cuts(wishes)));
    work->downbeat_seconds = listens ? work->heard.downbeat_seconds : wishes->downbeat_seconds;
    work->is_one_piece = !recipe_cuts(wishes) && has_one_folder(work) &&
                         (work->downbeat_seconds > 0 || (is_piece && (is_heard || wishes->has_downbeat)));
    if (!is_piece || wishes->has_downbeat || work->heard.downbeat_seconds == 0) return;
    if (listens)
        draft_guess(work, "the first downbeat is heard at %g s; set \"downbeat\" if not", work->downbeat_seconds);
    else
        draft_guess(work, "bars count from the start, though a downbeat is heard at %g s; set \"downbeat\" to use it",
                    work->heard.downbeat_seconds);
}
