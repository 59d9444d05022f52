/* Leaves out the tracks that would make something sound twice: mixes of others, and copies. The sound decides, and a
 * name only sets how much evidence is needed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
/* Of its spectrum, where mastering has shifted the waveform in time or phase. Its compressor leaves up to 10%. */
static const double MASTER_REST = 0.12, UNRELATED_REST = 0.6;
/* Correlations of levels, which hold also for a mix with effects and a balance of its own. */
static const double FOLLOWS_PARTS = 0.75, FOLLOWS_TWIN = 0.9, HOLDS_SECTION = 0.8, NAMED_HOLDS_SECTION = 0.55;

/* The tracks of one arrangement. A stereo pair is one, by its left half. */
typedef struct {
    draft *work;
    track *tracks[DRAFT_MAX_OPEN_TRACKS], *partners[DRAFT_MAX_OPEN_TRACKS];
    int count;
    mixture sounds;
} ensemble;

static bool is_named_mix(const draft *work, const track *each) {
    if (vocabulary_complement_of(each->name)) return false;
    const bool is_title = names_equal(each->name, work->title) && !vocabulary_is_instrument(each->name) &&
                          vocabulary_family(each->name) != FAMILY_BACKING;
    return !*each->name || is_title || vocabulary_says_mix(each->name);
}

static void add_spectrum(const ensemble *self, int index, float weight, spectrum *sum) {
    const track *partner = self->partners[index];
    spectrum_add(sum, &self->tracks[index]->sound->spectrum, weight);
    if (partner) spectrum_add(sum, &partner->sound->spectrum, weight);
}

static bool leave_out(const ensemble *self, int index, const char *code, const char *reason) {
    track *unwanted = self->tracks[index], *partner = self->partners[index];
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

static double spectrum_rest_by(const ensemble *self, const spectrum *target, int other) {
    spectrum one = {0};
    add_spectrum(self, other, 1, &one);
    return spectrum_unexplained(target, &one);
}

/* Stems add up as they are to what went into the mastering. `sum` is of all that are not left out. A track that the
 * others' waveforms explain as well has not been shifted, and so was kept for something that it adds. */
static bool is_master_of_others(const ensemble *self, int target, spectrum sum) {
    const double most = is_named_mix(self->work, self->tracks[target]) ? NAMED_MIX_REST : MASTER_REST;
    spectrum own = {0};
    add_spectrum(self, target, 1, &own);
    spectrum_add(&sum, &own, -1);
    if (spectrum_unexplained(&own, &sum) > UNRELATED_REST) return false;
    bool allowed[DRAFT_MAX_OPEN_TRACKS];
    for (int i = 0; i < self->count; i++) {
        allowed[i] = i != target && !self->tracks[i]->left_out;
        /* Another master of the same song would hide the parts. */
        if (!allowed[i] || spectrum_rest_by(self, &own, i) >= MASTER_REST) continue;
        add_spectrum(self, i, -1, &sum);
        allowed[i] = false;
    }
    const double rest = spectrum_unexplained(&own, &sum);
    for (int i = 0; rest < most && i < self->count; i++)
        if (allowed[i] && spectrum_rest_by(self, &own, i) < 1.5 * rest + 0.02) return false;
    return rest < most && mixture_explain(&self->sounds, target, allowed).overall > rest + MIX_REST / 2;
}

static void leave_out_mixes(const ensemble *self) {
    static const char reason[] = "a mix of tracks that also have their own files";
    spectrum sum = {0};
    for (int i = 0; i < self->count; i++) {
        const track *each = self->tracks[i];
        if (is_sum_of_others(self, i, 0.9995) || is_sum_of_others(self, i, 0.9) ||
            (vocabulary_says_mix(each->name) && is_named_mix(self->work, each) && follows_others(self, i)))
            leave_out(self, i, "mix", reason);
        if (!each->left_out) add_spectrum(self, i, 1, &sum);
    }
    for (int i = 0; self->count > 2 && i < self->count; i++)
        if (!self->tracks[i]->left_out && is_master_of_others(self, i, sum) && leave_out(self, i, "mix", reason))
            add_spectrum(self, i, -1, &sum);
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
        const track *partner = self->partners[i] = draft_partner_of(self->work, self->tracks[i]);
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
            draft_guess(self->work,
                        "%s plays, since it does not sound like a mix of the other tracks; list it in \"skip\" if "
                        "that is wrong",
                        each->file);
    }
    mixture_free(&self->sounds);
}

/* The tracks that sound in the same arrangement as `first` and come from there on. */
static void gather(ensemble *self, draft *work, track *first, bool is_done[]) {
    *self = (ensemble){.work = work};
    for (track *each = first; each; each = draft_next_track(work, each)) {
        if (!names_equal(each->folder, first->folder)) continue;
        is_done[each - work->tracks] = true;
        if (each->audible_frames && each->side != SIDE_RIGHT && self->count < DRAFT_MAX_OPEN_TRACKS)
            self->tracks[self->count++] = each;
    }
}

/* A mix of the whole song cannot be laid over its sections, but each of them is heard somewhere in it. */
static bool holds_sections(draft *work, const track *mix) {
    const double needed = is_named_mix(work, mix) ? NAMED_HOLDS_SECTION : HOLDS_SECTION;
    bool *is_done = memory_new(work->track_count, sizeof *is_done);
    int all = 0, held = 0;
    int64_t longest_frames = 0;
    DRAFT_EACH_TRACK (first, work) {
        if (is_done[first - work->tracks] || track_is_at_top(first)) continue;
        ensemble section;
        const sound *sounds[DRAFT_MAX_OPEN_TRACKS];
        gather(&section, work, first, is_done);
        for (int i = 0; i < section.count; i++) sounds[i] = section.tracks[i]->sound;
        longest_frames = MAX(longest_frames, first->frames);
        all += section.count > 0;
        held += sound_holds(mix->sound, sounds, section.count) > needed;
    }
    free(is_done);
    return held && 2 * held >= all && (is_named_mix(work, mix) || 2 * mix->frames > 3 * longest_frames);
}

/* Only if all at the top are such, since otherwise they are an arrangement. */
static void leave_out_mixes_of_sections(draft *work) {
    bool has_sections = false, are_mixes = true;
    DRAFT_EACH_TRACK (each, work) has_sections |= !track_is_at_top(each);
    DRAFT_EACH_TRACK (each, work) are_mixes = are_mixes && (!track_is_at_top(each) || holds_sections(work, each));
    for (track *each = NULL; has_sections && (each = draft_next_track(work, each));) {
        if (!track_is_at_top(each)) continue;
        if (are_mixes)
            draft_leave_out(work, each, "mix", "a mix of the arrangements in the sub-folders");
        else if (vocabulary_is_mix(each->name) && !draft_is_asked_for(work, each) && !holds_sections(work, each))
            draft_guess(work,
                        "%s plays, since it does not sound like a mix of the arrangements; list it in \"skip\" if "
                        "that is wrong",
                        each->file);
    }
}

void draft_leave_out_doubles(draft *work) {
    leave_out_mixes_of_sections(work);
    bool *is_done = memory_new(work->track_count, sizeof *is_done);
    DRAFT_EACH_TRACK (first, work) {
        if (is_done[first - work->tracks]) continue;
        ensemble self;
        gather(&self, work, first, is_done);
        if (self.count > 1) settle(&self);
    }
    free(is_done);
}
