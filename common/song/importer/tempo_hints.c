#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "song/importer/name_tempo.h"
#include "song/importer/tempo.h"

enum {
    WALTZ_BEATS = 3,
    FULL_LENGTH_BARS = 16, /* anything longer is a whole piece, whose length says nothing against a tempo */
};

typedef struct {
    double bpm;
    const char *source;
    bool is_sure; /* it is certainly meant as a tempo */
} hint;

static bool agrees(const draft *work, grid bars, const track *exact, hint given) {
    const track loose = tempo_loosen(exact), *each = given.is_sure ? &loose : exact;
    if (given.bpm < SONG_MIN_BPM || given.bpm > SONG_MAX_BPM) return false;
    bars.bpm = given.bpm;
    const bool is_whole_piece =
        recipe_cuts(&work->wishes) || (double)each->frames > FULL_LENGTH_BARS * grid_bar_frames(&bars);
    if ((given.is_sure && is_whole_piece) || grid_whole_bars(&bars, each) || tempo_fits(work, &bars, each)) return true;
    bars.beats_per_bar = WALTZ_BEATS;
    return !work->wishes.beats_per_bar && tempo_fits(work, &bars, each);
}

/* A program that measures a tempo leaves a tag near the one in the name. */
static double tag_unless_named(const track *each) {
    const double tag_bpm = each->format.hints.tag_bpm;
    for (name_tempo number = {.end = each->file_name}; name_tempo_find(each->file_name, number.end, &number);)
        if (number.is_marked && fabs(tag_bpm / number.bpm - 1) < 0.01) return 0;
    return tag_bpm;
}

/* Files that are numbered, as the voices of a large choir are, may reach numbers that look like tempos. Returns the end
 * of such a count, which starts below any usual tempo; or 0. */
static int find_last_file_number(const draft *work) {
    enum { FIRST = 50, END = 400 };
    bool is_used[END + 1] = {false};
    DRAFT_EACH_TRACK (each, work)
        for (char *digits = each->file_name; (digits = strpbrk(digits, "0123456789"));) {
            const unsigned long number = strtoul(digits, &digits, 10);
            if (number < END) is_used[number] = true;
        }
    int next = FIRST;
    while (is_used[next]) next++;
    return next > FIRST ? next - 1 : 0;
}

/* The first that agrees, or none. Leaves in `refused` a sure one that does not. */
static hint find_hint(const draft *work, grid bars, const track *each, int last_file_number, hint *refused) {
    const audio_hints *own = &each->format.hints;
    if (own->beats_per_bar && !work->wishes.beats_per_bar) {
        bars.beats_per_bar = own->beats_per_bar;
        bars.beat_unit = own->beat_unit;
    }
    const hint stored[] = {{own->chunk_bpm, "the loop data in", true}, {tag_unless_named(each), "a tag in", true}};
    for (size_t i = 0; i < sizeof stored / sizeof *stored; i++) {
        if (agrees(work, bars, each, stored[i])) return stored[i];
        if (stored[i].bpm > 0) *refused = stored[i];
    }
    const char *const names[] = {each->file_name, each->folder, work->wrappings};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        for (name_tempo number = {.end = names[i]}; name_tempo_find(names[i], number.end, &number);) {
            if (!i && !number.is_marked && number.bpm <= last_file_number) continue;
            const hint named = {number.bpm, i ? "the name of the folder of" : "the name of", number.is_marked};
            if (agrees(work, bars, each, named)) return named;
            if (named.is_sure) *refused = named;
        }
    }
    return (hint){0};
}

static const track *most_agreed(const draft *work) {
    const track *best = NULL;
    int best_votes = 0;
    DRAFT_EACH_TRACK (each, work) {
        int votes = 0;
        DRAFT_EACH_TRACK (other, work) votes += each->own_bpm > 0 && other->own_bpm == each->own_bpm;
        if (votes <= best_votes) continue;
        best = each;
        best_votes = votes;
    }
    return best;
}

bool tempo_from_hints(draft *work, grid *found) {
    hint refused = {0};
    const track *doubted = NULL;
    const int last_file_number = find_last_file_number(work);
    DRAFT_EACH_TRACK (each, work) {
        hint own_refused = {0};
        each->own_bpm = find_hint(work, *found, each, last_file_number, &own_refused).bpm;
        if (doubted || own_refused.bpm == 0) continue;
        refused = own_refused;
        doubted = each;
    }
    if (found->bpm > 0) return true;
    const track *chosen = most_agreed(work);
    if (!chosen) {
        if (doubted)
            draft_guess(work, "%s %s says %g bpm, which does not agree with its length; set \"bpm\" if it is right",
                        refused.source, doubted->file, refused.bpm);
        return false;
    }
    draft_guess(work, "the tempo is %g bpm, from %s %s; set \"bpm\" if that is wrong", chosen->own_bpm,
                find_hint(work, *found, chosen, last_file_number, &refused).source, chosen->file);
    found->bpm = chosen->own_bpm;
    const audio_hints *own = &chosen->format.hints;
    if (own->beats_per_bar && !work->wishes.beats_per_bar) {
        found->beats_per_bar = own->beats_per_bar;
        found->beat_unit = own->beat_unit;
    }
    return true;
}
