/* Leaves out the tracks that would make something sound twice: mixes of others, and copies. The sound decides, and a
 * name only sets how much evidence is needed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/draft.h"
#include "song/importer/mixture.h"
#include "song/importer/names.h"
#include "song/importer/vocabulary.h"

enum { SAME_LENGTH_FRAMES = SONG_RATE / 10, MIN_NOTES = 3 };

/* Shares of a track's energy that others may leave unexplained. A hard limiter leaves about 5%. */
static const double MIX_REST = 0.08, MIX_STRETCH_REST = 0.3, NAMED_MIX_REST = 0.25;
static const double COPY_REST = 0.03, COPY_STRETCH_REST = 0.1, TWIN_REST = 0.25;
/* Mastering can shift the waveform in time or phase, but the level still follows that of the parts. */
static const double FOLLOWS_PARTS = 0.75, FOLLOWS_TWIN = 0.9;

/* The tracks of one arrangement. A stereo pair is one, by its left half. */
typedef struct {
    draft *work;
    track *tracks[DRAFT_MAX_OPEN_TRACKS];
    int count;
    mixture sounds;
} ensemble;

static bool is_named_mix(const draft *work, const track *each) {
    if (vocabulary_complement_of(each->name)) return false;
    const bool is_title = names_equal(each->name, work->title) && !vocabulary_is_instrument(each->name) &&
                          vocabulary_family(each->name) != FAMILY_BACKING;
    return !*each->name || is_title || vocabulary_says_mix(each->name);
}

static bool leave_out(const ensemble *self, int index, const char *code, const char *reason) {
    track *unwanted = self->tracks[index], *partner = draft_partner_of(self->work, unwanted);
    if ((partner && draft_is_asked_for(self->work, partner)) || !draft_leave_out(self->work, unwanted, code, reason))
        return false;
    return !partner || draft_leave_out(self->work, partner, code, reason);
}

static bool leave_out_for(const ensemble *self, int index, const char *words, int other) {
    char *reason = text_format("%s %s", words, self->tracks[other]->file);
    const bool did = leave_out(self, index, "copy", reason);
    free(reason);
    return did;
}

/* Near copies of the target would explain it by themselves and hide its parts, so those above `likeness` are barred. */
static bool is_sum_of_others(const ensemble *self, int target, double likeness) {
    bool allowed[DRAFT_MAX_OPEN_TRACKS];
    for (int i = 0; i < self->count; i++)
        allowed[i] = i != target && !self->tracks[i]->left_out && mixture_likeness(&self->sounds, target, i) < likeness;
    const mixture_fit fit = mixture_explain(&self->sounds, target, allowed);
    if (fit.by_one < 1.5 * fit.overall + 0.002) return false;
    return is_named_mix(self->work, self->tracks[target])
               ? fit.overall < NAMED_MIX_REST
               : fit.overall < MIX_REST && fit.worst_stretch < MIX_STRETCH_REST;
}

static bool follows_others(const ensemble *self, int target) {
    const sound *others[DRAFT_MAX_OPEN_TRACKS];
    int count = 0;
    for (int i = 0; i < self->count; i++)
        if (!self->tracks[i]->left_out && !is_named_mix(self->work, self->tracks[i]))
            others[count++] = self->tracks[i]->sound;
    return count > 1 && sound_follows(self->tracks[target]->sound, others, count, false) > FOLLOWS_PARTS;
}

static void leave_out_mixes(const ensemble *self) {
    for (int i = 0; i < self->count; i++) {
        const track *each = self->tracks[i];
        if (is_sum_of_others(self, i, 0.9995) || is_sum_of_others(self, i, 0.9) ||
            (vocabulary_says_mix(each->name) && is_named_mix(self->work, each) && follows_others(self, i)))
            leave_out(self, i, "mix", "a mix of tracks that are there by themselves");
    }
}

/* A steady sound, such as a test tone, is often given to several speakers on purpose, and so is a channel. */
static bool is_copy(const ensemble *self, int index, int of) {
    const track *copy = self->tracks[index], *original = self->tracks[of];
    const double likeness = mixture_likeness(&self->sounds, index, of), rest = 1 - likeness * fabs(likeness);
    if (llabs(copy->frames - original->frames) > SAME_LENGTH_FRAMES || !strcmp(copy->file_name, original->file_name))
        return false;
    if (names_equal(copy->bare_name, original->bare_name))
        return rest < TWIN_REST ||
               sound_follows(copy->sound, (const sound *[]){original->sound}, 1, false) > FOLLOWS_TWIN;
    if (rest > COPY_REST || (sound_count_notes(copy->sound) < MIN_NOTES && !names_has_one_of(copy->name, " copy ") &&
                             !is_named_mix(self->work, copy)))
        return false;
    bool allowed[DRAFT_MAX_OPEN_TRACKS] = {0};
    allowed[of] = true;
    return mixture_explain(&self->sounds, index, allowed).worst_stretch < COPY_STRETCH_REST;
}

/* Lower for the copy that is better to keep. */
static size_t rank_of(const draft *work, const track *each) {
    const size_t loss = names_has_suffix(each->file_name, " mp3 ")                                   ? 2
                        : names_has_suffix(each->file_name, " ogg oga opus" AUDIO_FILE_MP4_SUFFIXES) ? 1
                                                                                                     : 0;
    return ((2 * !draft_is_asked_for(work, each) + is_named_mix(work, each)) * 3 + loss) * 4096 +
           strlen(each->bare_name);
}

static void leave_out_copies(const ensemble *self) {
    for (int a = 0; a < self->count; a++) {
        for (int b = a + 1; b < self->count && !self->tracks[a]->left_out; b++) {
            const bool may_be = mixture_likeness(&self->sounds, a, b) > 0.5 ||
                                names_equal(self->tracks[a]->bare_name, self->tracks[b]->bare_name);
            if (!may_be || self->tracks[b]->left_out) continue;
            const int worse = rank_of(self->work, self->tracks[b]) < rank_of(self->work, self->tracks[a]) ? a : b;
            if (is_copy(self, worse, a + b - worse)) leave_out_for(self, worse, "the same sound as", a + b - worse);
        }
    }
}

/* A separator's "no_vocals" whose parts are not all there plays in the place of those that are. */
static void leave_out_within(const ensemble *self, int whole) {
    for (int i = 0; i < self->count; i++) {
        if (i == whole || self->tracks[i]->left_out) continue;
        const double likeness = mixture_likeness(&self->sounds, whole, i);
        const double level = likeness * self->sounds.lengths[whole] / self->sounds.lengths[i];
        const bool shares = vocabulary_complement_of(self->tracks[i]->name) || fabs(level - 1) < 0.25;
        if (likeness > 0.2 && likeness < 0.9995 && shares) leave_out_for(self, i, "already heard in", whole);
    }
}

static void settle(ensemble *self) {
    self->sounds = mixture_new(self->count);
    for (int i = 0; i < self->count; i++) {
        const track *partner = draft_partner_of(self->work, self->tracks[i]);
        mixture_add(&self->sounds, i, self->tracks[i]->sound);
        if (partner) mixture_add(&self->sounds, i, partner->sound);
    }
    mixture_compare(&self->sounds);
    leave_out_mixes(self);
    leave_out_copies(self);
    for (int i = 0; i < self->count; i++) {
        const track *each = self->tracks[i];
        if (each->left_out) continue;
        if (vocabulary_complement_of(each->name)) leave_out_within(self, i);
        if (self->count > 2 && vocabulary_is_mix(each->name) && !draft_is_asked_for(self->work, each))
            draft_guess(self->work, "%s plays, since the other tracks do not add up to it; list it in \"skip\" if not",
                        each->file);
    }
    mixture_free(&self->sounds);
}

/* A mix of the whole song cannot be laid over its sections, and as an arrangement it would silence all seats but one.
 */
static void leave_out_mixes_of_sections(draft *work) {
    bool has_sections = false;
    DRAFT_EACH_TRACK (each, work) {
        if (!track_is_at_top(each))
            has_sections = true;
        else if (!is_named_mix(work, each))
            return;
    }
    DRAFT_EACH_TRACK (each, work)
        if (has_sections && track_is_at_top(each)) draft_leave_out(work, each, "mix", "a mix beside the arrangements");
}

void draft_leave_out_doubles(draft *work) {
    leave_out_mixes_of_sections(work);
    bool *is_done = memory_new(work->track_count, sizeof *is_done);
    DRAFT_EACH_TRACK (first, work) {
        if (is_done[first - work->tracks]) continue;
        ensemble self = {.work = work};
        for (track *each = first; each; each = draft_next_track(work, each)) {
            if (!names_equal(each->folder, first->folder)) continue;
            is_done[each - work->tracks] = true;
            if (each->audible_frames && each->side != SIDE_RIGHT && self.count < DRAFT_MAX_OPEN_TRACKS)
                self.tracks[self.count++] = each;
        }
        if (self.count > 1) settle(&self);
    }
    free(is_done);
}
