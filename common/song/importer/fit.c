/* Puts the stems on the song's grid. Audio is never stretched, and what can be heard is never dropped. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "song/importer/draft.h"

enum {
    USUAL_BARS = 8,
    USUAL_BEATS = 4,
    /* With nothing else to go by, only lengths from 10.7 to 27.4 s are taken for eight bars. */
    PLAUSIBLE_MIN_BPM = 70,
    PLAUSIBLE_MAX_BPM = 180,
    MAX_BPM_DECIMALS = 9,
    MAX_LOOP_BARS = 8,
    /* In anything longer, a stem that stops early is more likely a part that has finished than a loop. */
    MAX_LOOPED_ARRANGEMENT_BARS = 32,
};

/* The stem that sets an arrangement's length; of two that end together, the one whose end is more certain. */
static draft_stem longest_stem(const draft *work, int arrangement) {
    draft_stem longest = {.file = work->packed->arrangement_names[arrangement]};
    for (int i = 0; i < work->packed->shape.layer_count; i++) {
        const draft_stem *stem = draft_stem_at(work, arrangement, i);
        if (stem->path && (!longest.path || stem->frames - stem->slack_frames > longest.frames - longest.slack_frames))
            longest = *stem;
    }
    return longest;
}

static int stated_bars(const draft *work, int arrangement) {
    const int own = work->wishes.arrangements[arrangement].bars;
    return own ? own : work->wishes.bars;
}

static int expected_bars(const draft *work, int arrangement) {
    return stated_bars(work, arrangement) ? stated_bars(work, arrangement) : USUAL_BARS;
}

static double bar_frames(const song *packed) { return packed->shape.beat_frames * packed->shape.beats_per_bar; }

static bool lasts(const draft_stem *stem, double frames) {
    return fabs((double)stem->frames - frames) <= stem->slack_frames;
}

static void set_bpm(song *packed, double bpm) {
    packed->bpm = bpm;
    packed->shape.beat_frames = song_shape_beat_frames(bpm, packed->beat_unit);
}

/* The tempo with the fewest decimals at which the stem lasts that many bars. */
static double bpm_of(const song *packed, const draft_stem *stem, int bars) {
    const double frames_at_one_bpm = song_shape_beat_frames(1, packed->beat_unit) * packed->shape.beats_per_bar * bars;
    const double exact = frames_at_one_bpm / (double)MAX(stem->frames, 1);
    if (round(exact) > 0 && lasts(stem, frames_at_one_bpm / round(exact))) return round(exact);
    for (int decimals = 1; decimals < MAX_BPM_DECIMALS; decimals++) {
        const double rounded = round(exact * pow(10, decimals)) / pow(10, decimals);
        if (fabs(frames_at_one_bpm / rounded - (double)stem->frames) < 1) return rounded;
    }
    return exact;
}

static bool infer_tempo(draft *work, bool has_hints) {
    song *packed = work->packed;
    const draft_stem first = longest_stem(work, 0);
    set_bpm(packed, bpm_of(packed, &first, expected_bars(work, 0)));
    if (packed->bpm < (has_hints ? SONG_MIN_BPM : PLAUSIBLE_MIN_BPM) ||
        packed->bpm > (has_hints ? SONG_MAX_BPM : PLAUSIBLE_MAX_BPM))
        return false;
    for (int i = 0; i < packed->shape.arrangement_count; i++) {
        const draft_stem longest = longest_stem(work, i);
        if (!lasts(&longest, bar_frames(packed) * expected_bars(work, i))) return false;
    }
    draft_guess(work,
                "the tempo is %g bpm, because %s then lasts %d bars of %d/%d; set \"bpm\" in " SONG_FILE " if not",
                packed->bpm, first.file, expected_bars(work, 0), packed->shape.beats_per_bar, packed->beat_unit);
    return true;
}

static bool settle_tempo(draft *work, failure *why) {
    const recipe *wishes = &work->wishes;
    song *packed = work->packed;
    packed->shape.beats_per_bar = wishes->beats_per_bar ? wishes->beats_per_bar : USUAL_BEATS;
    packed->beat_unit = wishes->beat_unit ? wishes->beat_unit : USUAL_BEATS;
    if (wishes->bpm > 0) {
        set_bpm(packed, wishes->bpm);
        return true;
    }
    bool has_hints = wishes->beats_per_bar > 0;
    for (int i = 0; i < wishes->arrangement_count; i++) has_hints |= stated_bars(work, i) > 0;
    if (infer_tempo(work, has_hints)) return true;
    if (has_hints)
        return FAIL(why, "%s/" SONG_FILE ": \"metre\" and \"bars\" need \"bpm\": the files' lengths fit no one tempo",
                    work->path);
    packed->bpm = 0;
    packed->beat_unit = packed->shape.beats_per_bar = 0;
    packed->shape.beat_frames = 1;
    draft_guess(work, "there is no tempo, so each arrangement loops as a whole; set \"bpm\" in " SONG_FILE
                      " to switch on the bar");
    return true;
}

/* The stem's length in bars if that is whole, or 0. */
static int whole_bars(const song *packed, const draft_stem *stem) {
    const double bars = round((double)stem->frames / bar_frames(packed));
    return lasts(stem, bars * bar_frames(packed)) ? (int)bars : 0;
}

static int bars_needed(const song *packed, const draft_stem *stem) {
    return (int)ceil((double)(stem->audible_frames - stem->slack_frames) / bar_frames(packed));
}

static int settle_bars(draft *work, int arrangement) {
    if (stated_bars(work, arrangement)) return stated_bars(work, arrangement);
    const draft_stem longest = longest_stem(work, arrangement);
    int bars = whole_bars(work->packed, &longest);
    if (!bars) {
        bars = USUAL_BARS;
        for (int i = 0; i < work->packed->shape.layer_count; i++)
            bars = MAX(bars, bars_needed(work->packed, draft_stem_at(work, arrangement, i)));
    }
    if (bars != USUAL_BARS)
        draft_guess(work, "%s has %d bars, going by the length of %s", work->packed->arrangement_names[arrangement],
                    bars, longest.file);
    return bars;
}

static bool fit_stem(draft *work, draft_stem *stem, int bars, bool plays_once, failure *why) {
    const song *packed = work->packed;
    const int whole = whole_bars(packed, stem);
    const double length = (double)stem->frames / bar_frames(packed);
    if (!stem->path || whole == bars) return true;
    if (bars_needed(packed, stem) > bars)
        return FAIL(why,
                    "%s: lasts %.3f bars at %g bpm, but its arrangement has %d; trim it, or correct \"bpm\" "
                    "(%.3f would fit) or \"bars\" in " SONG_FILE,
                    stem->path, length, packed->bpm, bars, bpm_of(packed, stem, bars));
    if (length > bars) {
        draft_guess(work, "%s is silent after its %d bars, and is cut there", stem->file, bars);
    } else if (!plays_once && whole && whole <= MAX_LOOP_BARS && bars % whole == 0 &&
               bars <= MAX_LOOPED_ARRANGEMENT_BARS && stem->frames > SONG_MIN_FRAMES + stem->slack_frames) {
        stem->loop_bars = whole;
        draft_guess(work, "%s is a %d-bar loop, and repeats to fill %d bars", stem->file, whole, bars);
    } else {
        draft_guess(work, "%s lasts %.3f bars at %g bpm, and silence fills the rest of %d", stem->file, length,
                    packed->bpm, bars);
    }
    return true;
}

static bool fit_arrangement(draft *work, int index, failure *why) {
    song_shape *shape = &work->packed->shape;
    arrangement_shape *arrangement = &shape->arrangements[index];
    const char *name = work->packed->arrangement_names[index];
    if (song_shape_has_tempo(shape)) {
        const int bars = settle_bars(work, index);
        if (bars > SONG_MAX_BARS) return FAIL(why, "%s: %s has more than %d bars", work->path, name, SONG_MAX_BARS);
        for (int i = 0; i < shape->layer_count; i++)
            if (!fit_stem(work, draft_stem_at(work, index, i), bars, work->wishes.layers[i].plays_once, why))
                return false;
        arrangement->beats = (int64_t)bars * shape->beats_per_bar;
    } else {
        arrangement->beats = longest_stem(work, index).frames;
    }
    arrangement->frames = song_shape_frame_of_beat(shape, arrangement->beats);
    if (arrangement->frames < SONG_MIN_FRAMES)
        return FAIL(why, "%s: %s is shorter than %g s", work->path, name, (double)SONG_MIN_FRAMES / SONG_RATE);
    const int64_t segment_count = howmany(arrangement->frames, SONG_MAX_SEGMENT_FRAMES);
    arrangement->segment_frames = (int32_t)howmany(arrangement->frames, segment_count);
    return true;
}

bool draft_fit(draft *work, failure *why) {
    if (!settle_tempo(work, why)) return false;
    double total_frames = 0;
    for (int i = 0; i < work->packed->shape.arrangement_count; i++) {
        if (!fit_arrangement(work, i, why)) return false;
        total_frames += (double)work->packed->shape.arrangements[i].frames;
    }
    return draft_check_length(work, total_frames, why);
}
