/* A song's folder, through every step of the importer that reads no audio, and on into a manifest.
 * Each line is a file: FRAMES TAIL_FRAMES TAGGED_BPM PATH. After an empty line comes the typed song.json. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/lead_in.h"
#include "song/importer/listing.h"
#include "song/importer/manifest.h"
#include "song/importer/names.h"
#include "song/song_fields.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_FILES = 80, MAX_WRITTEN_SEGMENTS = 500 };

/* What the survey would find. */
typedef struct {
    int64_t frames, tail_frames, bpm;
} surveyed;

static int64_t read_number(char **text, int64_t limit) { return (int64_t)(strtoull(*text, text, 10) % limit); }

static bool is_listable(const char *file) {
    const char *name = basename(file);
    return strlen(file) <= NAME_MAX && *file != '/' && strchr(file, '/') == strrchr(file, '/') &&
           !listing_is_clutter(file) && !listing_is_clutter(name) && audio_file_has_suffix(name);
}

static void read_files(fuzz_input *input, listing *found, surveyed *lengths) {
    found->files = memory_new(MAX_FILES, sizeof *found->files);
    char *line;
    for (; (line = fuzz_take_text(input, '\n')) && *line && found->count < MAX_FILES; free(line)) {
        char *rest = line;
        surveyed *each = &lengths[found->count];
        each->frames = 1 + read_number(&rest, SONG_MAX_FRAMES);
        each->tail_frames = read_number(&rest, each->frames);
        each->bpm = read_number(&rest, SONG_MAX_BPM + 1);
        rest += *rest == ' ';
        if (is_listable(rest))
            found->files[found->count++] = (listed_file){.path = text_format("%s", ""), .file = names_tidy(rest)};
    }
    free(line);
}

static bool read_wishes(draft *work, fuzz_input *input, failure *why) {
    char *text = fuzz_take_text(input, 0);
    json_t *typed = text ? song_fields_load(text, strlen(text), why) : NULL;
    const bool ok = (typed || !text) && recipe_read(&work->wishes, typed, text, SONG_FILE, NULL, why);
    json_decref(typed);
    free(text);
    return ok;
}

static bool plan(draft *work, const listing *found, const surveyed *lengths, failure *why) {
    for (listed_file *each = found->files; each < found->files + found->count; each++) {
        char *folder = text_format("%.*s", (int)strcspn(each->file, "/"), each->file);
        each->is_cue = recipe_takes_cues(&work->wishes, folder);
        free(folder);
    }
    if (!draft_open_tracks(work, found, why)) return false;
    for (int i = 0; i < work->track_count; i++) {
        track *each = &work->tracks[i];
        each->format = (audio_format){.rate = SONG_RATE, .channels = 1, .stated_frames = lengths[i].frames};
        each->format.hints.tag_bpm = lengths[i].bpm >= SONG_MIN_BPM ? (double)lengths[i].bpm : 0;
        each->frames = lengths[i].frames;
        each->audible_frames = lengths[i].frames - lengths[i].tail_frames;
        each->slack_frames = SONG_RATE / 1000;
    }
    return draft_plan(work, why);
}

/* Returns its id. */
static hash require_readable(const song *packed) {
    const blob written = manifest_write(packed);
    failure why = {0};
    song *again = song_parse(written.bytes, written.size, &why);
    if (!again) fuzz_fail(why.text, __FILE__, __LINE__);
    const hash id = again->id;
    song_free(again);
    free(written.bytes);
    return id;
}

/* What the importer accepts, a speaker must. */
static void require_readable_manifest(draft *work) {
    song *packed = work->packed;
    json_t *layout = draft_describe_layout(work);
    REQUIRE(layout);
    json_decref(layout);
    int segments = 0;
    for (int i = 0; i < draft_stem_count(work); i++) {
        const int count =
            song_shape_stem_count(&packed->shape, i / packed->shape.layer_count, i % packed->shape.layer_count);
        if ((segments += count) > MAX_WRITTEN_SEGMENTS) return; /* more of the same, only slower */
        packed->stems[i].segments = memory_new(count, sizeof(hash));
    }
    packed->guard_frames = GUARD_FRAMES;
    if (work->cue_bank) packed->cue_bank = require_readable(work->cue_bank);
    require_readable(packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    listing found = {0};
    surveyed lengths[MAX_FILES];
    read_files(&input, &found, lengths);
    draft *work = draft_new("Song", &(import_options){0});
    work->title = text_format("Song");
    work->wrappings = text_format("Song/");
    failure why = {0};
    const bool ok =
        read_wishes(work, &input, &why) && (found.count || FAIL(&why, "no files")) && plan(work, &found, lengths, &why);
    if (fuzz_explained(ok, &why)) require_readable_manifest(work);
    listing_free(&found);
    draft_free(work);
    return 0;
}
