#include "song/importer/draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/cache.h"
#include "song/importer/names.h"
#include "json/fields.h"

draft *draft_new(const char *path, const import_options *options) {
    draft *work = memory_new(1, sizeof *work);
    work->path = path;
    work->label = options->label ? options->label : path;
    work->member = options->member;
    work->edits = json_incref(options->edits);
    work->earlier_edits = json_incref(options->earlier_edits);
    work->known_tracks = json_incref(options->known_tracks);
    work->unused_edits = json_array();
    work->absent_tracks = json_array();
    work->meter = (progress){.options = *options, .lock = PTHREAD_MUTEX_INITIALIZER};
    work->packed = memory_new(1, sizeof *work->packed);
    work->skipped = json_array();
    work->guesses = json_array();
    return work;
}

static void free_track(track *each) {
    char *const texts[] = {each->path,      each->file, each->label,      each->folder,      each->file_name,
                           each->bare_name, each->name, each->sort_name,  each->long_name,   each->short_name,
                           each->damage,    each->id,   each->known_name, each->decoded_path};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) free(texts[i]);
    free(each->sound);
}

void draft_free(draft *work) {
    progress_end(&work->meter);
    for (int i = 0; work->stems && i < draft_stem_count(work); i++) free(work->stems[i].parts);
    for (int i = 0; i < work->track_count; i++) free_track(&work->tracks[i]);
    free(work->stems);
    free(work->tracks);
    free(work->song_file_path);
    free(work->title);
    free(work->wrappings);
    cache_close(work->scratch);
    song_free(work->packed);
    song_free(work->cue_bank);
    recipe_free(&work->wishes);
    json_t *const held[] = {work->skipped, work->guesses,       work->unused_edits, work->absent_tracks,
                            work->edits,   work->earlier_edits, work->known_tracks};
    for (size_t i = 0; i < sizeof held / sizeof(json_t *); i++) json_decref(held[i]);
    free(work);
}

/* A file that "skip" has by its own name has no say in the names of the others. */
static void name_tracks(draft *work) {
    DRAFT_EACH_TRACK (each, work) {
        if (!recipe_names(work->wishes.skip, each)) continue;
        each->name = text_format("%s", each->bare_name);
        each->sort_name = text_format("%s", each->bare_name);
        each->left_out = true;
    }
    draft_name_tracks(work);
    draft_foresee_names(work);
    for (int i = 0; i < work->track_count; i++) work->tracks[i].left_out &= !work->tracks[i].name;
}

bool draft_plan(draft *work, failure *why) {
    name_tracks(work);
    draft_recall_tracks(work);
    if (!draft_select(work, why)) return false;
    draft_shorten_names(work);
    if (!draft_settle_tempo(work, why) || !draft_lay_out(work, why) || !draft_fit(work, why) ||
        !draft_plan_cues(work, why))
        return false;
    draft_tell_unused(work);
    return true;
}

void draft_forget_sounds(draft *work) {
    for (int i = 0; i < work->track_count; i++) {
        free(work->tracks[i].sound);
        work->tracks[i].sound = NULL;
    }
    memory_give_back();
}

track *draft_next_track(const draft *work, const track *after) {
    for (int i = after ? (int)(after - work->tracks) + 1 : 0; i < work->track_count; i++)
        if (!work->tracks[i].left_out) return &work->tracks[i];
    return NULL;
}

track *draft_next_cue(const draft *work, const track *after) {
    for (int i = after ? (int)(after - work->tracks) + 1 : 0; i < work->track_count; i++)
        if (work->tracks[i].is_cue) return &work->tracks[i];
    return NULL;
}

/* Numbers and file systems can make a name longer than a manifest may hold. */
char *draft_fit_name(const char *name) {
    int size = (int)strnlen(name, SONG_MAX_NAME_BYTES);
    while ((name[size] & 0xc0) == 0x80) size--;
    return text_format("%.*s", size, name);
}

json_t *draft_tidy_string(const char *text) {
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
    json_array_append_new(work->guesses, draft_tidy_string(line));
}

void draft_skip(draft *work, const char *file, const char *code, const char *reason) {
    json_array_append_new(work->skipped, json_pack("{so ss so}", "file", draft_tidy_string(file), "code", code,
                                                   "reason", draft_tidy_string(reason)));
}

void draft_skip_track(draft *work, track *unwanted, const char *code, const char *reason) {
    draft_skip(work, unwanted->file, code, reason);
    json_t *added = json_array_get(work->skipped, json_array_size(work->skipped) - 1);
    if (strcmp(track_id(unwanted), unwanted->file) != 0) json_object_set_new(added, "track", json_string(unwanted->id));
    unwanted->left_out = true;
}

bool draft_is_asked_for(const draft *work, const track *each) {
    const recipe *wishes = &work->wishes;
    const bool is_from_edit = json_array_size(work->known_tracks) && json_object_get(work->edits, "layers");
    for (int i = 0; i < wishes->layer_count && !(is_from_edit && (!each->is_known || each->was_skipped)); i++)
        if (recipe_names_exactly(wishes->layers[i].files, each)) return true;
    return recipe_names(wishes->keep, each);
}

bool draft_leave_out(draft *work, track *unwanted, const char *code, const char *reason) {
    if (unwanted->left_out || draft_is_asked_for(work, unwanted)) return false;
    draft_skip_track(work, unwanted, code, reason);
    return true;
}

void draft_unused_item(draft *work, const char *key, const char *name, const char *format, ...) {
    char line[sizeof(failure)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    draft_guess(work, "%s", line);
    if (json_object_get(work->edits, key))
        json_array_append_new(work->unused_edits,
                              json_pack("{ss ss* so}", "key", key, "name", name, "reason", draft_tidy_string(line)));
}

track *draft_partner_of(const draft *work, const track *half) {
    for (track *other = NULL; half->side && (other = draft_next_track(work, other));)
        if (other->side && other->side != half->side && names_equal(other->name, half->name) &&
            names_equal(other->folder, half->folder))
            return other;
    return NULL;
}

bool draft_had_section(const draft *work, const recipe_arrangement *section) {
    const json_t *earlier = json_object_get(work->earlier_edits, "arrangements");
    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (fields_number_or_0(json_array_get(earlier, i), "start_bar") == section->start_bar) return true;
    return false;
}

bool draft_carries_on(const draft *work, int arrangement) {
    if (!arrangement) return false;
    const recipe_arrangement *own = &work->wishes.arrangements[arrangement], *before = own - 1;
    return own->is_cut && before->is_cut && strcmp(own->folder, before->folder) == 0 &&
           own->start_bar == before->start_bar + song_bars(work->packed, arrangement - 1);
}

bool draft_check_length(const draft *work, double frames, failure *why) {
    return frames <= SONG_MAX_FRAMES || FAIL(why, "%s: lasts %.1f hours in all; the limit is %d", work->label,
                                             frames / SONG_RATE / 3600, SONG_MAX_HOURS);
}

const char *draft_scratch(draft *work, failure *why) {
    if (!work->scratch) work->scratch = cache_open_scratch(why);
    return work->scratch ? cache_folder(work->scratch) : NULL;
}
