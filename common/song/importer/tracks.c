/* From files to tracks. A file that cannot be opened is passed on as it is: it may yet be left out, and if it is not,
 * the survey says what is wrong with it. */
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/listing.h"
#include "song/importer/names.h"
#include "song/importer/parallel.h"
#include "song/importer/split.h"
#include "song/importer/tags.h"

typedef struct {
    draft *work;
    const char *scratch;
    int first, end;       /* the tracks of this round */
    split_pieces *pieces; /* one for each of them */
} opening;

/* Takes over the texts. */
static bool add_track(draft *work, track added, failure *why) {
    added.sound = memory_new(1, sizeof *added.sound);
    work->tracks = memory_resize(work->tracks, work->track_count + 1, sizeof *work->tracks);
    work->tracks[work->track_count++] = added;
    return work->track_count <= DRAFT_MAX_TRACKS ||
           FAIL(why, "%s: holds more than the limit of %d tracks", work->label, DRAFT_MAX_TRACKS);
}

static bool add_file(draft *work, const listed_file *file, failure *why) {
    const char *name = basename(file->file);
    const bool is_lone = strcmp(file->path, work->path) == 0;
    track whole = {.path = text_format("%s", file->path),
                   .file = text_format("%s", file->file),
                   .label = is_lone ? text_format("%s", work->label) : text_format("%s/%s", work->label, file->file),
                   .folder = name == file->file ? text_format(TRACK_TOP_FOLDER)
                                                : text_format("%.*s", (int)(name - 1 - file->file), file->file),
                   .file_name = text_format("%s", name),
                   .bare_name = names_without_suffix(name),
                   .is_cue = file->is_cue};
    if (names_has_suffix(whole.bare_name, " stem ") && *whole.bare_name != '.') *strrchr(whole.bare_name, '.') = 0;
    return add_track(work, whole, why);
}

static bool needs_splitting(const track *each) {
    return !each->left_out && (each->needs_ffmpeg || (each->format.channels > STEREO_CHANNELS && !each->is_cue));
}

static bool read_header(void *context, int index, failure *why) {
    const opening *round = context;
    track *each = &round->work->tracks[round->first + index];
    const audio_hints inherited = each->format.hints;
    audio_file *file = audio_file_open(each->path, each->label, &each->format, &(failure){0});
    each->needs_ffmpeg = !file && !round->first && audio_file_ffmpeg_format(each->path);
    audio_file_close(file);
    /* ffmpeg passes the title and the artist on to a piece. */
    if (round->first && !*each->format.hints.title)
        each->format.hints = inherited;
    else if (!round->first && !each->needs_ffmpeg)
        tags_read(each->path, &each->format.hints);
    return progress_add(&round->work->meter, 0, why);
}

static char *base_of(const opening *round, int index) {
    return text_format("%s/%d", round->scratch, round->first + index);
}

static bool split_track(void *context, int index, failure *why) {
    const opening *round = context;
    track *whole = &round->work->tracks[round->first + index];
    if (!needs_splitting(whole)) return true;
    char *base = base_of(round, index);
    const bool ok =
        (whole->needs_ffmpeg ? split_mp4 : split_channels)(round->work, whole, base, &round->pieces[index], why);
    free(base);
    if (!ok) whole->damage = text_format("%s", why->text);
    return progress_add(&round->work->meter, 0, why);
}

/* `whole` is a copy, because adding moves the tracks. */
static bool add_piece(opening *round, track whole, int index, int number, failure *why) {
    const split_pieces *pieces = &round->pieces[index];
    const char *name = pieces->names[number];
    char *base = base_of(round, index);
    char *which = pieces->count == 1 ? text_format("%s", "")
                  : name             ? text_format(" (%s)", name)
                                     : text_format(" (%s %d)", whole.needs_ffmpeg ? "stream" : "channel", number + 1);
    /* Several stem files each hold a whole mix, so they are played in turn, not together. */
    const bool is_arrangement = pieces->has_mix && round->end > 1 && strcmp(whole.folder, TRACK_TOP_FOLDER) == 0;
    const track piece = {.path = split_piece_path(base, number),
                         .file = text_format("%s%s", whole.file, which),
                         .label = text_format("%s%s", whole.label, which),
                         .folder = text_format("%s", is_arrangement ? whole.bare_name : whole.folder),
                         .file_name = text_format("%s", whole.file_name),
                         .bare_name = name                 ? text_format("%s", name)
                                      : pieces->count == 1 ? text_format("%s", whole.bare_name)
                                                           : text_format("%.200s %d", whole.bare_name, number + 1),
                         .format.hints = whole.format.hints,
                         .is_cue = whole.is_cue};
    free(which);
    free(base);
    return add_track(round->work, piece, why);
}

static bool replace_by_pieces(opening *round, int index, failure *why) {
    draft *work = round->work;
    const split_pieces *pieces = &round->pieces[index];
    track *replaced = &work->tracks[round->first + index];
    if (replaced->is_cue && pieces->count > 1 && !replaced->damage)
        replaced->damage = text_format("%s: holds %d streams; a cue is one sound", replaced->label, pieces->count);
    if (!pieces->count || replaced->damage) return true;
    const track whole = *replaced;
    replaced->left_out = true;
    replaced->is_cue = false;
    if (pieces->has_mix) {
        char *mix = text_format("%s (stream 1)", whole.file);
        draft_skip(work, mix, "mix", "the full mix");
        free(mix);
    }
    if (!whole.needs_ffmpeg) draft_guess(work, "%s has %d channels, and each is a layer", whole.file, pieces->count);
    for (int i = 0; i < pieces->count; i++)
        if (!add_piece(round, whole, index, i, why)) return false;
    return true;
}

static bool open_round(opening *round, failure *why) {
    draft *work = round->work;
    const int count = round->end - round->first;
    if (!parallel_run(count, read_header, round, why)) return false;
    int split_count = 0;
    for (int i = round->first; i < round->end; i++) split_count += needs_splitting(&work->tracks[i]);
    if (!split_count) return true;
    round->scratch = draft_scratch(work, why);
    round->pieces = memory_new(count, sizeof *round->pieces);
    progress_begin(&work->meter, "unpacking", split_count);
    bool ok = round->scratch && parallel_run(count, split_track, round, why);
    for (int i = 0; i < count; i++) {
        ok = ok && replace_by_pieces(round, i, why);
        for (int k = 0; k < round->pieces[i].count; k++) free(round->pieces[i].names[k]);
    }
    free(round->pieces);
    return ok;
}

bool draft_open_tracks(draft *work, const listing *found, failure *why) {
    progress_begin(&work->meter, "reading", 0);
    for (int i = 0; i < found->count; i++)
        if (!add_file(work, &found->files[i], why)) return false;
    /* The pieces are opened in a further round, as a stream may itself have many channels. */
    for (opening round = {.work = work}; round.first < work->track_count; round.first = round.end) {
        round.end = work->track_count;
        if (!open_round(&round, why)) return false;
    }
    for (track *each = work->tracks; each < work->tracks + work->track_count; each++) {
        each->left_out |= each->is_cue;
        if (each->is_cue && each->format.channels > STEREO_CHANNELS)
            each->damage =
                text_format("%s: has %d channels; a cue is mono or stereo", each->label, each->format.channels);
    }
    return true;
}
