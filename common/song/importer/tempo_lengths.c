#include <math.h>

#include "song/importer/names.h"
#include "song/importer/tempo.h"

enum {
    PLAUSIBLE_MIN_BPM = 70,
    PLAUSIBLE_MAX_BPM = 180,
    MAX_CANDIDATES = 16,
};

typedef struct {
    grid bars;
    const track *source;
    int count; /* of bars in it */
    int score;
} candidate;

static bool has_decimals(double bpm, int decimals) {
    return fabs(bpm * pow(10, decimals) - round(bpm * pow(10, decimals))) < 1e-6;
}

/* Any length is eight bars at some tempo, so the tempo must be one that a person would type. The shorter the loop,
 * the likelier a chance fit, and two seconds are more often just two seconds. */
static bool is_plausible(const track *each, double bpm, int count) {
    return bpm >= PLAUSIBLE_MIN_BPM && bpm <= PLAUSIBLE_MAX_BPM &&
           has_decimals(bpm, count == GRID_USUAL_BARS ? 2 : 0) &&
           (count >= GRID_USUAL_BARS / 2 || each->frames % SONG_RATE);
}

/* The tempo at which the track alone is a loop. Its `count` is 0 if there is none. */
static candidate propose(const draft *work, grid bars, const track *each) {
    const int stated = tempo_stated_bars(work, each);
    const bool is_told = stated || work->wishes.beats_per_bar;
    /* The padding of an MP3 that does not record it would let almost any length pass. */
    if (!is_told && each->format.edges_guessed) return (candidate){0};
    for (int count = stated ? stated : GRID_USUAL_BARS; count; count /= 2) {
        bars.bpm = grid_bpm_for(&bars, each, count);
        if (is_told ? bars.bpm >= SONG_MIN_BPM && bars.bpm <= SONG_MAX_BPM : is_plausible(each, bars.bpm, count))
            return (candidate){bars, each, count, 0};
        if (is_told) break;
    }
    return (candidate){0};
}

/* The tempo of a track that is plainly a loop, but not on these beats; or 0. */
static double foreign_bpm(const draft *work, const grid *bars, const track *each) {
    const grid beats = {bars->bpm, 1, bars->beat_unit, bars->tails};
    const candidate own = propose(work, *bars, each);
    const bool is_loop = own.count && has_decimals(own.bars.bpm, 0) && !tempo_stated_bars(work, each);
    return is_loop && !grid_whole_bars(&beats, each) && !tempo_fits(work, bars, each) ? own.bars.bpm : 0;
}

static bool folder_has_loop(const draft *work, const grid *bars, const char *folder) {
    DRAFT_EACH_TRACK (each, work)
        if (names_equal(each->folder, folder) && tempo_fits(work, bars, each)) return true;
    return false;
}

/* How many tracks are loops at the tempo; 0 if too many others speak against it. */
static int score_of(const draft *work, const candidate *tried) {
    int loops = 0, others = 0;
    DRAFT_EACH_TRACK (each, work) {
        if (tempo_fits(work, &tried->bars, each)) {
            loops++;
            continue;
        }
        const int stated = tempo_stated_bars(work, each);
        if (!folder_has_loop(work, &tried->bars, each->folder)) return 0;
        if (foreign_bpm(work, &tried->bars, each) > 0) continue;
        if (grid_sounding_bars(&tried->bars, each) > (stated ? stated : tried->count)) return 0;
        others += !stated && !grid_whole_bars(&tried->bars, each);
    }
    return loops >= others ? loops : 0;
}

bool tempo_from_lengths(draft *work, grid *found) {
    double tried[MAX_CANDIDATES];
    int tried_count = 0;
    candidate best = {0};
    DRAFT_EACH_TRACK (each, work) {
        candidate next = propose(work, *found, each);
        bool is_new = next.count && tried_count < MAX_CANDIDATES;
        for (int i = 0; is_new && i < tried_count; i++) is_new = tried[i] != next.bars.bpm;
        if (!is_new) continue;
        tried[tried_count++] = next.bars.bpm;
        next.score = score_of(work, &next);
        if (next.score > best.score || (next.score && next.score == best.score && each->frames > best.source->frames))
            best = next;
    }
    if (!best.score) return false;
    *found = best.bars;
    draft_guess(work, "the tempo is %g bpm, because %s then lasts %d bars of %d/%d; set \"bpm\" if that is wrong",
                found->bpm, best.source->file, best.count, found->beats_per_bar, found->beat_unit);
    DRAFT_EACH_TRACK (each, work) each->own_bpm = foreign_bpm(work, found, each);
    return true;
}
