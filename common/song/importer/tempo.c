#include "song/importer/tempo.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "os/text.h"

enum { USUAL_BEATS = 4, WALTZ_BEATS = 3, TRIMMED_FRAMES = SONG_RATE / 40 };

/* Tags are often rounded, and ACID chunks hold a float. */
static const double SAME_TEMPO_BPM = 0.01;
static const double MEASURED_TEMPO_SHARE = 0.01; /* how far off a tag can be that a program measured */

int tempo_stated_bars(const draft *work, const track *each) {
    const recipe_arrangement *listed = recipe_find_folder(&work->wishes, each->folder);
    return recipe_cuts(&work->wishes) ? 0 : listed && listed->bars ? listed->bars : work->wishes.bars;
}

track tempo_loosen(const track *each) {
    track loose = *each;
    loose.slack_frames = MAX(each->slack_frames, TRIMMED_FRAMES);
    return loose;
}

/* Loops that miss their bars by a few milliseconds are fitted to them. */
static void loosen_loops(draft *work, const grid *bars) {
    DRAFT_EACH_TRACK (each, work) {
        const track loose = tempo_loosen(each);
        const int count = grid_whole_bars(bars, &loose);
        if (recipe_cuts(&work->wishes) || grid_whole_bars(bars, each) || !count || count > GRID_MAX_LOOP_BARS) continue;
        if (fabs(each->own_bpm / bars->bpm - 1) < MEASURED_TEMPO_SHARE) each->own_bpm = bars->bpm;
        if (each->own_bpm > 0 && each->own_bpm != bars->bpm) continue;
        const double excess_ms = ((double)each->frames - count * grid_bar_frames(bars)) * 1e3 / SONG_RATE;
        each->slack_frames = loose.slack_frames;
        draft_guess(work, "%s is %.0f ms too %s for its bars, and is fitted to them", each->file, fabs(excess_ms),
                    excess_ms < 0 ? "short" : "long");
    }
}

bool tempo_fits(const draft *work, const grid *bars, const track *each) {
    const int stated = tempo_stated_bars(work, each), whole = grid_whole_bars(bars, each);
    if (stated) return (whole && stated % whole == 0) || grid_has_tail_after(bars, each, stated);
    return grid_is_usual(whole) || grid_bars_before_tail(bars, each);
}

/* Four or eight bars of 3/4 are three or six of 4/4, which few loops are. */
static bool is_waltz(const draft *work, const grid *common) {
    grid waltz = *common;
    waltz.beats_per_bar = WALTZ_BEATS;
    const track *longest = draft_next_track(work, NULL);
    DRAFT_EACH_TRACK (each, work) {
        if (grid_is_usual(grid_whole_bars(common, each))) return false;
        if (each->audible_frames > longest->audible_frames) longest = each;
    }
    const int stated = tempo_stated_bars(work, longest), whole = grid_whole_bars(&waltz, longest);
    if (stated) return whole == stated;
    const int common_bars = grid_bars_before_tail(common, longest);
    if (common_bars && common_bars < GRID_USUAL_BARS) return false;
    return whole == GRID_USUAL_BARS || whole == GRID_USUAL_BARS / 2 ||
           grid_bars_before_tail(&waltz, longest) == GRID_USUAL_BARS;
}

static bool is_same_pulse(double a, double b) {
    return fabs(a - b) < SAME_TEMPO_BPM || fabs(a - 2 * b) < SAME_TEMPO_BPM || fabs(2 * a - b) < SAME_TEMPO_BPM;
}

/* If no track has the song's tempo, then song.json has corrected them all. */
static void leave_out_other_tempos(draft *work, const grid *bars) {
    bool has_own = false;
    DRAFT_EACH_TRACK (each, work)
        has_own =
            has_own || (each->own_bpm > 0 ? is_same_pulse(each->own_bpm, bars->bpm) : tempo_fits(work, bars, each));
    DRAFT_EACH_TRACK (each, work) {
        if (!has_own || each->own_bpm == 0 || is_same_pulse(each->own_bpm, bars->bpm)) continue;
        char *reason = text_format("at %g bpm, while the song is at %g", each->own_bpm, bars->bpm);
        if (!draft_leave_out(work, each, "other_tempo", reason)) draft_guess(work, "%s is %s", each->file, reason);
        free(reason);
    }
}

static bool settle_no_tempo(draft *work, failure *why) {
    const recipe *wishes = &work->wishes;
    bool counts_bars = wishes->beats_per_bar || wishes->bars || recipe_cuts(wishes), could_have_tempo = false;
    DRAFT_EACH_TRACK (each, work) {
        counts_bars |= tempo_stated_bars(work, each) > 0;
        could_have_tempo |= !each->is_free;
    }
    if (counts_bars) {
        const char *const keys[] = {"metre", "bars", "sections", "downbeat", "arrangements"}, *const *key = keys;
        while (!json_object_get(wishes->root, *key) || json_is_null(json_object_get(wishes->root, *key)) ||
               (key == keys + 3 && wishes->has_no_sections))
            key++;
        failure_set(why, "bars need \"bpm\" to be set: %s",
                    wishes->has_no_tempo ? "it is null"
                    : could_have_tempo   ? "no single tempo was found in the names, tags, lengths or sound"
                                         : "free loops and cues give no tempo");
        return recipe_blame(wishes, *key, -1, why);
    }
    work->packed->shape.beat_frames = 1;
    if (!wishes->has_no_tempo && could_have_tempo)
        draft_guess(work, "there is no tempo, so each arrangement loops as a whole; set \"bpm\" to switch on the bar");
    return true;
}

/* By the sound, where that overrules the lengths or they give nothing. */
static bool guess_tempo(draft *work, grid *bars, bool *is_heard) {
    const size_t guess_count = json_array_size(work->guesses);
    const grid given = *bars;
    const bool has_length = tempo_from_lengths(work, bars);
    grid heard = given;
    *is_heard = tempo_from_sound(work, has_length ? bars->bpm : 0, &heard);
    if (!*is_heard) return has_length;
    json_array_remove(work->guesses, guess_count);
    *bars = heard;
    draft_guess(work, "the tempo is %g bpm, detected from the audio; set \"bpm\" if that is wrong", bars->bpm);
    return true;
}

static bool find_tempo(draft *work, grid *bars) {
    const bool has_metre = work->wishes.beats_per_bar > 0;
    bool is_heard = false;
    if (!draft_next_track(work, NULL)) return bars->bpm > 0;
    if (!tempo_from_hints(work, bars) && !guess_tempo(work, bars, &is_heard)) return false;
    loosen_loops(work, bars);
    leave_out_other_tempos(work, bars);
    const bool may_be_waltz = !has_metre && (!is_heard || work->heard.beats_per_bar == WALTZ_BEATS);
    if (may_be_waltz && bars->beats_per_bar == USUAL_BEATS && is_waltz(work, bars)) bars->beats_per_bar = WALTZ_BEATS;
    if (!has_metre && (bars->beats_per_bar != USUAL_BEATS || bars->beat_unit != USUAL_BEATS))
        draft_guess(work, "the metre is %d/%d; set \"metre\" if that is wrong", bars->beats_per_bar, bars->beat_unit);
    tempo_settle_downbeat(work, bars, is_heard);
    return true;
}

bool draft_settle_tempo(draft *work, failure *why) {
    const recipe *wishes = &work->wishes;
    const bool has_metre = wishes->beats_per_bar > 0;
    grid bars = {wishes->bpm, has_metre ? wishes->beats_per_bar : USUAL_BEATS,
                 has_metre ? wishes->beat_unit : USUAL_BEATS, wishes->tails};
    /* Free loops are left out meanwhile, since they neither give the tempo nor have to fit it. */
    DRAFT_EACH_TRACK (each, work) each->left_out = each->is_free = recipe_frees_track(wishes, each);
    const bool has_tempo = !wishes->has_no_tempo && find_tempo(work, &bars);
    for (int i = 0; i < work->track_count; i++) work->tracks[i].left_out &= !work->tracks[i].is_free;
    if (!has_tempo) return settle_no_tempo(work, why);
    song *packed = work->packed;
    packed->bpm = bars.bpm;
    packed->beat_unit = bars.beat_unit;
    packed->shape.beats_per_bar = bars.beats_per_bar;
    packed->shape.beat_frames = song_shape_beat_frames(bars.bpm, bars.beat_unit);
    return true;
}
