#include "song/importer/draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/memory.h"
#include "song/importer/cache.h"
#include "song/importer/names.h"

draft *draft_new(const char *path, const import_options *options) {
    draft *work = memory_new(1, sizeof *work);
    work->path = path;
    work->label = options->label ? options->label : path;
    work->edits = options->edits;
    work->meter = (progress){.options = *options, .lock = PTHREAD_MUTEX_INITIALIZER};
    work->packed = memory_new(1, sizeof *work->packed);
    work->skipped = json_array();
    work->guesses = json_array();
    return work;
}

static void free_track(track *each) {
    char *const texts[] = {each->path,      each->file,      each->label, each->folder,
                           each->file_name, each->bare_name, each->name,  each->sort_name};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) free(texts[i]);
}

void draft_free(draft *work) {
    progress_end(&work->meter);
    for (int i = 0; work->stems && i < draft_stem_count(work); i++) free(work->stems[i].parts);
    for (int i = 0; i < work->track_count; i++) free_track(&work->tracks[i]);
    free(work->stems);
    free(work->tracks);
    free(work->title);
    free(work->wrappings);
    cache_close(work->scratch);
    song_free(work->packed);
    recipe_free(&work->wishes);
    json_decref(work->skipped);
    json_decref(work->guesses);
    free(work);
}

track *draft_next_track(const draft *work, const track *after) {
    for (int i = after ? (int)(after - work->tracks) + 1 : 0; i < work->track_count; i++)
        if (!work->tracks[i].left_out) return &work->tracks[i];
    return NULL;
}

static json_t *tidy_string(const char *text) {
    char *tidy = names_tidy(text);
    json_t *string = json_string(tidy);
    free(tidy);
    return string;
}

void draft_guess(draft *work, const char *format, ...) {
    char line[sizeof(failure)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    json_array_append_new(work->guesses, tidy_string(line));
}

void draft_skip(draft *work, const char *file, const char *code, const char *reason) {
    json_array_append_new(
        work->skipped, json_pack("{so ss so}", "file", tidy_string(file), "code", code, "reason", tidy_string(reason)));
}

bool draft_leave_out(draft *work, track *unwanted, const char *code, const char *reason) {
    if (recipe_asks_for(&work->wishes, unwanted)) return false;
    draft_skip(work, unwanted->file, code, reason);
    unwanted->left_out = true;
    return true;
}

bool draft_check_length(const draft *work, double frames, failure *why) {
    return frames <= SONG_MAX_FRAMES || FAIL(why, "%s: lasts %.1f hours in all; the limit is %d", work->label,
                                             frames / SONG_RATE / 3600, SONG_MAX_HOURS);
}

const char *draft_scratch(draft *work, failure *why) {
    if (!work->scratch) work->scratch = cache_open_scratch(why);
    return work->scratch ? cache_folder(work->scratch) : NULL;
}
