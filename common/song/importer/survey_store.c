/* Tracks and their sounds are written as they lie in memory, so only the same build reads them back. */
#include "song/importer/survey_store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/song_fields.h"

#define SURVEY_FILE "survey"

enum { RECORD_BYTES = sizeof(track) + sizeof(sound), MAX_BYTES = 1 << 28, TEXT_COUNT = 7 };

/* Those that a track has before it is named. */
static char **text_of(track *each, int index) {
    char **const texts[TEXT_COUNT] = {&each->path,      &each->file,      &each->label, &each->folder,
                                      &each->file_name, &each->bare_name, &each->damage};
    return texts[index];
}

/* Paths need not be UTF-8, so texts are written as they are, each after its size. */
static void write_text(FILE *stream, const char *text) {
    const int32_t size = text ? (int32_t)strlen(text) : -1;
    fwrite(&size, sizeof size, 1, stream);
    if (text) fputs(text, stream);
}

static char *read_text(FILE *stream) {
    int32_t size;
    if (fread(&size, sizeof size, 1, stream) != 1 || size < 0 || size > SONG_MAX_MANIFEST_BYTES) return NULL;
    char *text = memory_new(size + 1, 1);
    text[fread(text, 1, size, stream)] = 0;
    return text;
}

/* All that the survey depends on besides the files. */
static hash key_of(const draft *work) {
    const recipe *wishes = &work->wishes;
    char *text = text_format("%d %d %d %d %s %s\n%s\n%s", RECORD_BYTES, recipe_takes_cues(wishes, SONG_CUE_FOLDER),
                             recipe_mp3_delay(wishes), recipe_uses_loop_points(wishes), work->listed.text, work->path,
                             work->label, work->is_archive && wishes->text ? wishes->text : "");
    const hash key = hash_of(text, strlen(text));
    free(text);
    return key;
}

static void write_track(FILE *stream, const draft *work, track copy) {
    const sound *heard = copy.sound;
    char *texts[TEXT_COUNT];
    if (work->scratch && strstr(copy.path, cache_folder(work->scratch)) == copy.path) copy.path = NULL;
    for (int i = 0; i < TEXT_COUNT; i++) {
        texts[i] = *text_of(&copy, i);
        *text_of(&copy, i) = NULL;
    }
    copy.sound = NULL;
    copy.decoded_path = NULL;
    fwrite(&copy, sizeof copy, 1, stream);
    fwrite(heard, sizeof *heard, 1, stream);
    for (int i = 0; i < TEXT_COUNT; i++) write_text(stream, texts[i]);
}

bool survey_store_save(const draft *work, const cache_entry *entry, failure *why) {
    blob content = {0};
    FILE *stream = memory_checked(open_memstream(&content.bytes, &content.size));
    json_t *notes = json_pack("[OO]", work->skipped, work->guesses);
    char *notes_text = memory_checked(json_dumps(notes, 0));
    write_text(stream, work->has_song_file_inside ? work->wishes.text : NULL);
    write_text(stream, work->has_song_file_inside ? work->wishes.label : NULL);
    write_text(stream, key_of(work).text);
    write_text(stream, work->title);
    write_text(stream, work->wrappings);
    write_text(stream, notes_text);
    fwrite(&work->heard, sizeof work->heard, 1, stream);
    for (int i = 0; i < work->track_count; i++) write_track(stream, work, work->tracks[i]);
    fclose(stream);
    const bool ok = cache_write_checked(entry, SURVEY_FILE, content, why);
    free(content.bytes);
    free(notes_text);
    json_decref(notes);
    return ok;
}

static bool restore_song_file(draft *work, FILE *stream) {
    char *text = read_text(stream), *label = read_text(stream);
    bool ok = true;
    if (text && !work->wishes.text) {
        json_t *typed = song_fields_load(text, strlen(text), &(failure){0});
        recipe inside = {0};
        ok = recipe_read(&inside, typed, text, label, work->edits, &(failure){0});
        recipe_free(ok ? &work->wishes : &inside);
        if (ok) work->wishes = inside;
        work->has_song_file_inside = ok;
        json_decref(typed);
    }
    free(text);
    free(label);
    return ok;
}

static void replace_text(char **text, FILE *stream) {
    free(*text);
    *text = read_text(stream);
}

static void restore_tracks(draft *work, FILE *stream) {
    replace_text(&work->title, stream);
    replace_text(&work->wrappings, stream);
    char *notes_text = read_text(stream);
    json_t *notes = json_loads(notes_text, 0, NULL);
    json_array_clear(work->skipped);
    json_array_extend(work->skipped, json_array_get(notes, 0));
    json_array_extend(work->guesses, json_array_get(notes, 1));
    json_decref(notes);
    free(notes_text);
    if (fread(&work->heard, sizeof work->heard, 1, stream) != 1) return;
    for (track each; fread(&each, sizeof each, 1, stream) == 1;) {
        each.sound = memory_new(1, sizeof *each.sound);
        each.left_out |= fread(each.sound, sizeof *each.sound, 1, stream) != 1;
        for (int i = 0; i < TEXT_COUNT; i++) *text_of(&each, i) = read_text(stream);
        work->tracks = memory_resize(work->tracks, work->track_count + 1, sizeof *work->tracks);
        work->tracks[work->track_count++] = each;
    }
}

bool survey_store_load(draft *work, const cache_entry *entry) {
    const blob content = cache_read_checked(entry, SURVEY_FILE, MAX_BYTES);
    if (!content.bytes) return false;
    FILE *stream = memory_checked(fmemopen(content.bytes, content.size, "r"));
    char *key = restore_song_file(work, stream) ? read_text(stream) : NULL;
    const bool suits = key && strcmp(key, key_of(work).text) == 0;
    if (suits) restore_tracks(work, stream);
    free(key);
    fclose(stream);
    free(content.bytes);
    return suits;
}
