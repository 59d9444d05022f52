#include "song/importer/old_layout.h"

#include <string.h>

#include "song/importer/cache.h"
#include "song/importer/names.h"
#include "json/fields.h"

json_t *old_layout_find(const char *path, const json_t *layer_names) {
    json_t *old = cache_read_old_layout(path);
    if (old || !json_array_size(layer_names)) return old;
    json_t *layers = json_array();
    for (size_t i = 0; i < json_array_size(layer_names); i++) {
        json_t *name = json_array_get(layer_names, i);
        json_array_append_new(layers, json_pack("{sO s[O]}", "name", name, "files", name));
    }
    return json_pack("{s{so}}", "layout", "layers", layers);
}

static json_t *old_part(const json_t *old, const char *key) {
    return json_object_get(json_object_get(old, "layout"), key);
}

/* The files among what was skipped that hold audio, as the keys of an object. */
static json_t *skipped_audio(const json_t *skipped) {
    json_t *files = json_object();
    for (size_t i = 0; i < json_array_size(skipped); i++) {
        const json_t *each = json_array_get(skipped, i);
        const char *file = fields_text(each, "file");
        if (audio_file_has_suffix(file) || strstr(file, " (channel "))
            json_object_set_new(files, file, json_boolean(strcmp(fields_text(each, "reason"), "silent") == 0));
    }
    return files;
}

/* That version's notes have no codes, and its words are as fixed as its format. */
static bool used_loop_points(const json_t *old) {
    const json_t *guesses = json_object_get(old, "guesses");
    for (size_t i = 0; i < json_array_size(guesses); i++) {
        const char *guess = json_string_value(json_array_get(guesses, i));
        if (guess && strstr(guess, "plays between its loop points")) return true;
    }
    return false;
}

static bool has_same_layout(const json_t *old, const draft *planned) {
    json_t *layout = draft_describe_layout(planned);
    json_t *then = skipped_audio(json_object_get(old, "skipped")), *now = skipped_audio(planned->skipped);
    const bool same = json_equal(json_object_get(layout, "layers"), old_part(old, "layers")) &&
                      json_equal(json_object_get(layout, "arrangements"), old_part(old, "arrangements")) &&
                      json_equal(then, now);
    json_decref(layout);
    json_decref(then);
    json_decref(now);
    return same;
}

/* That version had no cues. To it their folder was an arrangement, or if it stood alone, the song itself. */
static bool played_cue_folder(const json_t *old, const draft *planned) {
    const json_t *arrangements = old_part(old, "arrangements"), *layers = old_part(old, "layers");
    for (size_t i = 0; i < json_array_size(arrangements); i++)
        if (names_equal(fields_text(json_array_get(arrangements, i), "folder"), SONG_CUE_FOLDER))
            return !planned || draft_next_cue(planned, NULL);
    if (!planned) return false;
    for (size_t i = 0; !arrangements && i < json_array_size(layers); i++)
        DRAFT_EACH_CUE (each, planned)
            if (names_equal(fields_text(json_array_get(layers, i), "name"), each->bare_name)) return true;
    return !draft_next_track(planned, NULL);
}

static void keep_layout(const json_t *old, json_t *edits) {
    json_t *skipped = skipped_audio(json_object_get(old, "skipped")), *skip = json_array();
    for (void *pair = json_object_iter(skipped); pair; pair = json_object_iter_next(skipped, pair))
        if (json_is_false(json_object_iter_value(pair)))
            json_array_append_new(skip, json_string(json_object_iter_key(pair)));
    json_object_update_new(edits, json_pack("{sO sO ss so}", "layers", old_part(old, "layers"), "arrangements",
                                            old_part(old, "arrangements"), "unlisted", "add", "skip", skip));
    json_decref(skipped);
}

static void keep_tempo(const json_t *old, json_t *edits) {
    const json_t *manifest = json_object_get(old, "manifest");
    json_t *bpm = json_object_get(manifest, "bpm");
    json_object_set(edits, "bpm", bpm ? bpm : json_null());
    if (bpm) json_object_set(edits, "metre", json_object_get(manifest, "metre"));
}

/* Names that song.json or an edit gave are no files' names, and keep their order by themselves. */
static json_t *keep_layers(const json_t *old, const draft *planned, json_t *edits) {
    const bool are_named = planned && (json_object_get(planned->wishes.root, "layers") || planned->wishes.max_layers);
    json_t *layout = planned ? draft_describe_layout(planned) : NULL;
    const bool same = are_named || json_equal(json_object_get(layout, "layers"), old_part(old, "layers"));
    json_decref(layout);
    if (same && !played_cue_folder(old, planned)) return NULL;
    json_t *kept =
        are_named ? json_object() : json_pack("{sO ss}", "layers", old_part(old, "layers"), "unlisted", "add");
    if (played_cue_folder(old, planned)) json_object_set(kept, "cues", json_false());
    if (edits) json_object_update(kept, edits);
    return kept;
}

json_t *old_layout_edits(const json_t *old, const draft *planned, json_t *edits) {
    const json_t *manifest = json_object_get(old, "manifest");
    if (!manifest && planned && planned->is_finished_song) {
        json_t *as_stem = json_pack("{sb}", "songs", false);
        json_object_update(as_stem, edits);
        return as_stem;
    }
    if (!manifest) return keep_layers(old, planned, edits);
    json_t *kept = json_object();
    const bool has_layout = planned && has_same_layout(old, planned);
    if (!planned || planned->packed->bpm != fields_number_or_0(manifest, "bpm") ||
        planned->downbeat_seconds != json_number_value(old_part(old, "downbeat")))
        keep_tempo(old, kept);
    if (!planned || strcmp(planned->packed->title, fields_text(manifest, "title")) != 0)
        json_object_set(kept, "title", json_object_get(manifest, "title"));
    if (planned && planned->is_finished_song) json_object_set(kept, "songs", json_false());
    /* The folder's tracks will have a say in the title and the tempo, which they had not in `planned`. */
    if (played_cue_folder(old, planned)) {
        json_object_set(kept, "cues", json_false());
        json_object_set(kept, "title", json_object_get(manifest, "title"));
        keep_tempo(old, kept);
    }
    for (const track *each = NULL; planned && (each = draft_next_track(planned, each));)
        if (each->format.hints.loop_end && !used_loop_points(old)) json_object_set(kept, "loop_points", json_false());
    if (has_layout && !json_object_size(kept)) {
        json_decref(kept);
        return NULL;
    }
    /* A change of tempo or of loop points could itself change what is skipped. */
    keep_layout(old, kept);
    if (edits) json_object_update_missing(kept, edits);
    return kept;
}

json_t *old_layout_tracks(const json_t *old) {
    json_t *tracks = json_array(), *skipped = skipped_audio(json_object_get(old, "skipped")), *folders = json_object();
    for (void *pair = json_object_iter(skipped); pair; pair = json_object_iter_next(skipped, pair))
        json_array_append_new(tracks, json_pack("{ss sb}", "file", json_object_iter_key(pair), "skipped", true));
    const json_t *layers = old_part(old, "layers"), *arrangements = old_part(old, "arrangements");
    for (size_t i = 0; i < json_array_size(arrangements); i++)
        json_object_set(folders, fields_text(json_array_get(arrangements, i), "folder"), json_null());
    if (!arrangements) json_object_set(folders, "", json_null());
    for (void *pair = json_object_iter(folders); pair; pair = json_object_iter_next(folders, pair)) {
        for (size_t i = 0; i < json_array_size(layers); i++) {
            const json_t *names = json_object_get(json_array_get(layers, i), "files");
            for (size_t k = 0; k < json_array_size(names); k++)
                json_array_append_new(tracks, json_pack("{sO ss}", "name", json_array_get(names, k), "folder",
                                                        json_object_iter_key(pair)));
        }
    }
    json_decref(skipped);
    json_decref(folders);
    return tracks;
}
