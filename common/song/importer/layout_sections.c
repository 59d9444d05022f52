/* Arrangements that are cut out of one long piece. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/text.h"
#include "song/importer/grid.h"
#include "song/importer/layout.h"
#include "song/importer/names.h"
#include "json/fields.h"

/* Less than this before the downbeat or after the last bar is a stray edge, not music. */
enum { STRAY_FRAMES = SONG_RATE / 50 };

bar_span layout_sounding_bars(const draft *work, const char *folder) {
    const grid bars = grid_of_song(work->packed, &work->wishes);
    const double downbeat = work->downbeat_seconds * SONG_RATE;
    double first_sound = downbeat, end = 0;
    DRAFT_EACH_TRACK (each, work) {
        if (each->is_free || !names_equal(each->folder, folder)) continue;
        if (each->audible_frames) first_sound = fmin(first_sound, (double)each->silent_frames);
        end = fmax(end, (double)(each->audible_frames - each->slack_frames));
    }
    return (bar_span){1 - (int)ceil((downbeat - first_sound - STRAY_FRAMES) / grid_bar_frames(&bars)),
                      (int)ceil((end - downbeat - STRAY_FRAMES) / grid_bar_frames(&bars))};
}

static char *name_section(int first, int last) {
    return last < 1       ? text_format("pickup")
           : last > first ? text_format("bars %d-%d", first, last)
                          : text_format("bar %d", first);
}

static void add_section(recipe *wishes, const char *folder, int first, int last) {
    wishes->arrangements[wishes->arrangement_count++] =
        (recipe_arrangement){name_section(first, last), text_format("%s", folder), last - first + 1, true, first};
}

static int section_length(const recipe *wishes) {
    return wishes->section_bars ? wishes->section_bars : GRID_USUAL_BARS;
}

static int bars_of(const recipe *wishes, const recipe_arrangement *section) {
    return section->bars ? section->bars : wishes->bars ? wishes->bars : section_length(wishes);
}

bool layout_cut_sections(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    const char *key = wishes->section_bars ? "sections" : "downbeat", *folder = NULL;
    DRAFT_EACH_TRACK (each, work)
        if (!folder && !each->is_free) folder = each->folder;
    if (!folder)
        return FAIL(why, "\"%s\" cuts one long piece, but the song has only cues or free loops", key) ||
               recipe_blame(wishes, key, -1, why);
    DRAFT_EACH_TRACK (each, work)
        if (!names_equal(each->folder, folder))
            return FAIL(why, "\"%s\" cuts one long piece, but the song has arrangements already", key) ||
                   recipe_blame(wishes, key, -1, why);
    const bar_span music = layout_sounding_bars(work, folder);
    const int length = section_length(wishes);
    if (music.last < 1)
        return FAIL(why, "\"downbeat\" is after the end of the music") || recipe_blame(wishes, "downbeat", -1, why);
    if (howmany(music.last, length) + (music.first < 1) > SONG_MAX_ARRANGEMENTS)
        return FAIL(why, "%d bars make more than %d arrangements; set \"sections\" to %d or more", music.last,
                    SONG_MAX_ARRANGEMENTS, howmany(music.last, SONG_MAX_ARRANGEMENTS - 1)) ||
               recipe_blame(wishes, key, -1, why);
    if (music.first < 1) add_section(wishes, folder, music.first, 0);
    for (int bar = 1; bar <= music.last; bar += length)
        add_section(wishes, folder, bar, MIN(bar + length - 1, music.last));
    return true;
}

/* One that song.json lists stays, as a rest. */
static bool drop_sections_after_end(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    for (int i = 0; i < wishes->arrangement_count; i++) {
        recipe_arrangement *listed = &wishes->arrangements[i];
        const int last = listed->is_cut ? layout_sounding_bars(work, listed->folder).last : 0;
        if (!listed->is_cut || listed->start_bar <= last) continue;
        failure_set(why, "%s starts at bar %d, but the music ends in bar %d", listed->name, listed->start_bar, last);
        const bool is_edit = json_object_get(work->edits, "arrangements");
        if (is_edit && (wishes->arrangement_count == 1 || !draft_had_section(work, listed)))
            return recipe_blame(wishes, "arrangements", i, why);
        draft_unused_item(work, "arrangements", listed->name, "%s", why->text);
        if (!is_edit) continue;
        free(listed->name);
        free(listed->folder);
        memmove(listed, listed + 1, (--wishes->arrangement_count - i--) * sizeof *listed);
    }
    return true;
}

bool layout_check_sections(draft *work, failure *why) {
    recipe *wishes = &work->wishes;
    if (!drop_sections_after_end(work, why)) return false;
    const recipe_arrangement *latest = NULL;
    for (const recipe_arrangement *each = wishes->arrangements; each < wishes->arrangements + wishes->arrangement_count;
         each++)
        if (each->is_cut &&
            (!latest || each->start_bar + bars_of(wishes, each) > latest->start_bar + bars_of(wishes, latest)))
            latest = each;
    if (!latest) return true;
    const int last = layout_sounding_bars(work, latest->folder).last;
    int bar = latest->start_bar + bars_of(wishes, latest);
    for (; wishes->rest == WISH_YES && bar <= last && wishes->arrangement_count < SONG_MAX_ARRANGEMENTS;
         bar += section_length(wishes))
        add_section(wishes, latest->folder, MAX(bar, 1), MIN(MAX(bar, 1) + section_length(wishes) - 1, last));
    if (bar <= last && wishes->rest != WISH_NO)
        draft_guess(work,
                    "the music from bar %d to bar %d is in no section, and never plays; set \"rest\" to true to add it",
                    bar, last);
    return true;
}

/* Whether it was called that before an edit: in song.json, by its folder or by its bars. */
static bool was_called(const recipe *wishes, const recipe_arrangement *now, const char *name) {
    const json_t *typed = json_object_get(wishes->typed, "arrangements");
    for (size_t i = 0; i < json_array_size(typed); i++) {
        const json_t *each = json_array_get(typed, i), *start = json_object_get(each, "start_bar");
        if (!names_equal(fields_text(each, "name"), name)) continue;
        if (start) return now->is_cut && json_number_value(start) == now->start_bar;
        if (*fields_text(each, "folder")) return names_equal(fields_text(each, "folder"), now->folder);
    }
    if (!now->is_cut) return names_equal(strcmp(now->folder, TRACK_TOP_FOLDER) ? now->folder : "main", name);
    char *plain = name_section(now->start_bar, now->start_bar + bars_of(wishes, now) - 1);
    const bool was = names_equal(plain, name);
    free(plain);
    return was;
}

static const char *present_name(const recipe *wishes, const char *name) {
    const char *present = name;
    for (int i = 0; i < wishes->arrangement_count; i++) {
        if (names_equal(wishes->arrangements[i].name, name)) return name;
        if (was_called(wishes, &wishes->arrangements[i], name)) present = wishes->arrangements[i].name;
    }
    return present;
}

void layout_follow_renames(draft *work) {
    const recipe *wishes = &work->wishes;
    if (!json_object_get(work->edits, "arrangements")) return;
    json_t *order = json_object_get(wishes->root, "order"), *race = json_object_get(wishes->root, "race");
    void *pair = json_object_iter(race);
    for (size_t i = 0; pair || i < json_array_size(order);) {
        json_t *name = pair ? json_object_iter_value(pair) : json_array_get(order, i++);
        if (json_is_string(name)) json_string_set(name, present_name(wishes, json_string_value(name)));
        pair = json_object_iter_next(race, pair);
    }
    if (!json_is_object(order)) return;
    json_t *weights = json_object();
    for (pair = json_object_iter(order); pair; pair = json_object_iter_next(order, pair))
        json_object_set(weights, present_name(wishes, json_object_iter_key(pair)), json_object_iter_value(pair));
    json_object_set_new(wishes->root, "order", weights);
}
