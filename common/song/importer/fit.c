/* Puts the tracks on the song's grid. Audio is never stretched, and what can be heard is never dropped unsaid. */
#include <math.h>
#include <sys/param.h>

#include "song/importer/draft.h"
#include "song/importer/grid.h"
#include "song/importer/layout.h"
#include "song/importer/names.h"

enum {
    MAX_REPEATED_BARS = 8,
    SILENT_FRAMES = 60 * SONG_RATE, /* of a song that has only cues */
};

static const char *bar_word(int count) { return count == 1 ? "bar" : "bars"; }

static bool is_in(const draft *work, int arrangement, const track *each) {
    return !each->is_free && names_equal(each->folder, work->wishes.arrangements[arrangement].folder);
}

/* The track that sets an arrangement's length; of two that end together, the one whose end is more certain.
 * NULL if it has only free loops, or nothing. */
static const track *longest_track(const draft *work, int arrangement) {
    const track *longest = NULL;
    DRAFT_EACH_TRACK (each, work)
        if (is_in(work, arrangement, each) &&
            (!longest || each->frames - each->slack_frames > longest->frames - longest->slack_frames))
            longest = each;
    return longest;
}

/* The bars of the longest loop, if that has a tail and nothing else outlasts it; or 0. */
static int bars_before_tails(const draft *work, const grid *bars, int arrangement) {
    int count = 0;
    DRAFT_EACH_TRACK (each, work)
        if (is_in(work, arrangement, each)) {
            const int own = grid_bars_before_tail(bars, each);
            count = MAX(count, own);
        }
    DRAFT_EACH_TRACK (each, work) {
        if (!count || !is_in(work, arrangement, each)) continue;
        const int whole = grid_whole_bars(bars, each);
        if ((grid_is_usual(whole) && whole > count) ||
            (grid_sounding_bars(bars, each) > count && !grid_has_tail_after(bars, each, count)))
            return 0;
    }
    return count;
}

static int settle_bars(draft *work, const grid *bars, int arrangement) {
    const recipe_arrangement *listed = &work->wishes.arrangements[arrangement];
    if (listed->bars || work->wishes.bars) return listed->bars ? listed->bars : work->wishes.bars;
    if (listed->is_cut) return work->wishes.section_bars ? work->wishes.section_bars : GRID_USUAL_BARS;
    const track *longest = longest_track(work, arrangement);
    if (!longest) return GRID_USUAL_BARS;
    int count = bars_before_tails(work, bars, arrangement);
    if (!count) count = grid_whole_bars(bars, longest);
    if (!count) {
        count = GRID_USUAL_BARS;
        DRAFT_EACH_TRACK (each, work)
            if (is_in(work, arrangement, each)) count = MAX(count, grid_sounding_bars(bars, each));
    }
    if (count != GRID_USUAL_BARS)
        draft_guess(work, "%s has %d %s, going by the length of %s; set \"bars\" if that is wrong", listed->name, count,
                    bar_word(count), longest->file);
    return count;
}

static void give_tail(draft *work, const grid *bars, draft_part *part, int count) {
    const int64_t pass_frames = (int64_t)(count * grid_bar_frames(bars));
    const int64_t ringing = part->source->audible_frames - pass_frames + SONG_JOIN_FRAMES;
    part->tail_frames = (int)MIN(ringing, MIN(pass_frames, SONG_MAX_TAIL_FRAMES));
    draft_guess(
        work,
        "%s is %d %s and a tail, which rings for %.1f s over what follows%s; set \"tails\" to false if that is wrong",
        part->source->file, count, bar_word(count), (double)part->tail_frames / SONG_RATE,
        part->tail_frames < ringing ? " and is cut there" : "");
}

static bool is_half_a_bar(const grid *bars, const track *each) {
    const double half = grid_bar_frames(bars) / 2;
    return bars->beats_per_bar % 2 == 0 && half > SONG_MIN_FRAMES + 1 &&
           fabs((double)each->frames - half) <= DRAFT_HALF_BAR_SLACK_FRAMES;
}

/* A short track with a tail may be a single hit, or a part that has finished, so it repeats only if that is meant. */
static void fit_short_part(draft *work, const grid *bars, draft_part *part, int count, wish repeats) {
    const track *source = part->source;
    const bool is_meant = repeats == WISH_YES || source->own_bpm > 0 || names_has_one_of(source->bare_name, " loop ");
    const int before_tail = is_meant && repeats != WISH_NO ? grid_bars_before_tail(bars, source) : 0;
    const int loop = before_tail ? before_tail : grid_whole_bars(bars, source);
    /* In a long arrangement, a track that stops early is more likely a part that has finished than a loop. */
    const bool is_likely = loop <= MAX_REPEATED_BARS && count <= GRID_MAX_LOOP_BARS && repeats == WISH_GUESS;
    if (loop && count % loop == 0 && (is_likely || repeats == WISH_YES) &&
        loop * grid_bar_frames(bars) > SONG_MIN_FRAMES + 1) {
        part->loop_beats = loop * bars->beats_per_bar;
        draft_guess(
            work,
            "%s is a %d-bar loop, and repeats to fill %d bars; set its layer's \"repeat\" to false if that is wrong",
            source->file, loop, count);
        if (before_tail) give_tail(work, bars, part, loop);
    } else if (is_half_a_bar(bars, source) && (is_likely || repeats == WISH_YES)) {
        part->loop_beats = bars->beats_per_bar / 2;
        draft_guess(work,
                    "%s is half a bar, and repeats to fill %d %s; set its layer's \"repeat\" to false if that is wrong",
                    source->file, count, bar_word(count));
    } else {
        draft_guess(work, "%s lasts %.3f bars at %g bpm, and silence fills the rest of %d", source->file,
                    (double)source->frames / grid_bar_frames(bars), bars->bpm, count);
    }
}

static bool fit_part(draft *work, const grid *bars, draft_part *part, int count, wish repeats, failure *why) {
    const track *source = part->source;
    const double length = (double)source->frames / grid_bar_frames(bars);
    if (grid_whole_bars(bars, source) == count) return true;
    if (length < count)
        fit_short_part(work, bars, part, count, repeats);
    else if (grid_sounding_bars(bars, source) <= count)
        draft_guess(work, "%s is silent after its %d %s, and is cut there", source->file, count, bar_word(count));
    else if (grid_has_tail_after(bars, source, count))
        give_tail(work, bars, part, count);
    else if (bars->tails == WISH_NO)
        draft_guess(work, "%s still sounds after its %d %s, and is cut there", source->file, count, bar_word(count));
    else
        return FAIL(why,
                    "%s: lasts %.3f bars at %g bpm, but its arrangement has %d; correct \"bpm\" (%.3f would fit) or "
                    "\"bars\", or set \"tails\" to true to let the rest ring on",
                    source->label, length, bars->bpm, count, grid_bpm_for(bars, source, count));
    return true;
}

static bool fit_stems(draft *work, int index, failure *why) {
    song_shape *shape = &work->packed->shape;
    const recipe_arrangement *listed = &work->wishes.arrangements[index];
    const grid bars = grid_of_song(work->packed, &work->wishes);
    const bool is_one_piece = work->is_one_piece && longest_track(work, index);
    const bar_span music = is_one_piece ? layout_sounding_bars(work, listed->folder) : (bar_span){0};
    const int stated = listed->bars ? listed->bars : work->wishes.bars;
    const int count = !is_one_piece ? settle_bars(work, &bars, index)
                      : stated      ? stated
                                    : MAX(music.last - music.first + 1, 1);
    const int start_bar = is_one_piece ? music.first : listed->start_bar;
    shape->is_section[index] = listed->is_cut;
    if (count > SONG_MAX_BARS)
        return FAIL(why, "%s: %s has more than %d bars", work->label, listed->name, SONG_MAX_BARS);
    shape->arrangements[index].beats = (int64_t)count * shape->beats_per_bar;
    for (int layer = 0; layer < shape->layer_count; layer++) {
        draft_stem *stem = draft_stem_at(work, index, layer);
        for (int i = 0; i < stem->part_count && !song_shape_is_free(shape, layer); i++) {
            draft_part *part = &stem->parts[i];
            if (listed->is_cut || is_one_piece)
                part->offset_frames = llround(work->downbeat_seconds * SONG_RATE) +
                                      song_shape_frame_of_beat(shape, (int64_t)(start_bar - 1) * shape->beats_per_bar);
            else if (!fit_part(work, &bars, part, count, work->wishes.layers[layer].repeats, why))
                return false;
            if (!part->tail_frames) continue;
            stem->has_tail = true;
            shape->tail_frames[index] = MAX(shape->tail_frames[index], MAX(part->tail_frames, SONG_MIN_FRAMES));
        }
    }
    return true;
}

static bool cut_into_segments(const draft *work, arrangement_shape *whole, const char *name, failure *why) {
    if (whole->frames < SONG_MIN_FRAMES)
        return FAIL(why, "%s: %s is shorter than %g s", work->label, name, (double)SONG_MIN_FRAMES / SONG_RATE);
    const int64_t segment_count = howmany(whole->frames, SONG_MAX_SEGMENT_FRAMES);
    whole->segment_frames = (int32_t)howmany(whole->frames, segment_count);
    return true;
}

/* A free layer is as long as its longest track in any arrangement. */
static bool fit_free_loop(draft *work, int layer, failure *why) {
    song_shape *shape = &work->packed->shape;
    arrangement_shape *loop = &shape->free_loops[layer];
    for (int i = 0; i < shape->arrangement_count; i++) {
        const draft_stem *stem = draft_stem_at(work, i, layer);
        for (int k = 0; k < stem->part_count; k++) loop->frames = MAX(loop->frames, stem->parts[k].source->frames);
    }
    if (!loop->frames) return true; /* it has no tracks */
    DRAFT_EACH_TRACK (each, work)
        if (recipe_layers_of(&work->wishes, each) >> layer & 1 && each->frames + each->slack_frames < loop->frames)
            draft_guess(work, "%s lasts %.3f s, and silence fills the rest of its free layer's %.3f s", each->file,
                        (double)each->frames / SONG_RATE, (double)loop->frames / SONG_RATE);
    return cut_into_segments(work, loop, work->packed->layer_names[layer], why);
}

static int64_t frames_with_no_tempo(const draft *work, int arrangement) {
    const song_shape *shape = &work->packed->shape;
    const track *longest = longest_track(work, arrangement);
    if (longest) return longest->frames;
    int64_t frames = 0;
    for (int layer = 0; layer < shape->layer_count; layer++)
        if (draft_stem_at(work, arrangement, layer)->part_count) frames = MAX(frames, shape->free_loops[layer].frames);
    return frames ? frames : SILENT_FRAMES;
}

static bool fit_arrangement(draft *work, int index, failure *why) {
    song_shape *shape = &work->packed->shape;
    arrangement_shape *arrangement = &shape->arrangements[index];
    if (!song_shape_has_tempo(shape))
        arrangement->beats = frames_with_no_tempo(work, index);
    else if (!fit_stems(work, index, why))
        return false;
    arrangement->frames = song_shape_frame_of_beat(shape, arrangement->beats);
    return cut_into_segments(work, arrangement, work->packed->arrangement_names[index], why);
}

bool draft_fit(draft *work, failure *why) {
    const song_shape *shape = &work->packed->shape;
    int64_t longest_loop_frames = 0;
    for (int layer = 0; layer < shape->layer_count; layer++) {
        if (recipe_frees_layer(&work->wishes, layer) && !fit_free_loop(work, layer, why)) return false;
        longest_loop_frames = MAX(longest_loop_frames, shape->free_loops[layer].frames);
    }
    /* Every arrangement lists a free loop's segments, so it counts in each. */
    double total_frames = 0;
    for (int i = 0; i < shape->arrangement_count; i++) {
        if (!fit_arrangement(work, i, why)) return false;
        total_frames += (double)MAX(shape->arrangements[i].frames, longest_loop_frames);
    }
    return draft_check_length(work, total_frames, why);
}
