#include "song/song.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/follower/driver.h"
#include "os/text.h"
#include "json/fields.h"

void song_free(song *packed) {
    if (!packed) return;
    const song_shape *shape = &packed->shape;
    for (int i = 0; packed->stems && i < shape->arrangement_count * shape->layer_count; i++)
        free(packed->stems[i].segments);
    for (int i = 0; i < shape->layer_count; i++) free(packed->layer_names[i]);
    for (int i = 0; i < shape->arrangement_count; i++) free(packed->arrangement_names[i]);
    for (int i = 0; i < packed->cue_count; i++) free(packed->cue_names[i]);
    free(packed->stems);
    free(packed->title);
    free(packed->artist);
    free(packed);
}

void song_free_shape(const song_shape *shape) { song_free((song *)song_of_shape(shape)); }

int song_find_arrangement(const song *packed, const char *name, failure *why) {
    const int count = packed->shape.arrangement_count;
    const int found = fields_find_name(packed->arrangement_names, count, name);
    if (found >= 0) return found;
    failure_set(why, "no arrangement is named \"%.*s\"; the song has", SONG_MAX_NAME_BYTES, name);
    for (int i = 0; i < count; i++) failure_set(why, "%s%s %s", why->text, i ? "," : "", packed->arrangement_names[i]);
    return -1;
}

const hash *song_segment(const song *packed, int arrangement, int layer, int index) {
    const song_shape *shape = &packed->shape;
    assert(arrangement >= 0 && arrangement < shape->arrangement_count && layer >= 0 && layer < shape->layer_count);
    assert(index >= 0 && index < song_shape_stem_count(shape, arrangement, layer));
    const hash *name = &packed->stems[arrangement * shape->layer_count + layer].segments[index];
    return *name->text ? name : NULL;
}

const hash *song_file_of_job(const fetch_job *job) {
    const segment_key key = job->audio.key;
    return job->is_manifest ? &job->song_id
                            : song_segment(song_of_shape(job->song), key.arrangement, key.layer, key.index);
}

char *song_path_of_file(const hash *song_id, const hash *name) {
    return strcmp(song_id->text, name->text) == 0
               ? text_format("songs/%s/" SONG_FILE, song_id->text)
               : text_format("songs/%s/%s" SONG_SEGMENT_SUFFIX, song_id->text, name->text);
}

int song_segment_frames(const song *packed, int arrangement, int layer, int index) {
    const bool is_free = song_shape_is_free(&packed->shape, layer);
    const arrangement_shape *shape =
        is_free ? &packed->shape.free_loops[layer] : &packed->shape.arrangements[arrangement];
    const int tail_index = is_free ? -1 : index - song_shape_segment_count(&packed->shape, arrangement);
    const int64_t remaining = tail_index < 0
                                  ? shape->frames - (int64_t)index * shape->segment_frames
                                  : packed->shape.tail_frames[arrangement] - tail_index * shape->segment_frames;
    return remaining < shape->segment_frames ? (int)remaining : shape->segment_frames;
}

int song_bars(const song *packed, int arrangement) {
    const song_shape *shape = &packed->shape;
    return song_shape_has_tempo(shape) ? (int)(shape->arrangements[arrangement].beats / shape->beats_per_bar) : 0;
}

const song *song_of_shape(const song_shape *shape) {
    return shape ? (const song *)((const char *)shape - offsetof(song, shape)) : NULL;
}

const song *song_of_entry(const timeline_entry *entry) { return song_of_shape(entry->song); }

static const char *after_track_number(const char *name) {
    const size_t digits = strspn(name, "0123456789"), gap = strspn(name + digits, " ._-");
    return digits && gap && name[digits + gap] ? name + digits + gap : name;
}

/* Exports number their files anew when a track is added, so the number counts only where it tells layers apart. */
int song_find_layer(const song *packed, const char *name) {
    int found = fields_find_name(packed->layer_names, packed->shape.layer_count, name), matches = 0;
    if (found >= 0) return found;
    for (int i = 0; i < packed->shape.layer_count; i++) {
        if (strcasecmp(after_track_number(packed->layer_names[i]), after_track_number(name)) != 0) continue;
        found = i;
        matches++;
    }
    if (!matches && text_to_int(name, 1, packed->shape.layer_count, &found)) return found - 1;
    return matches == 1 ? found : -1;
}

bool song_has_segment(const song *packed, const hash *name) {
    const song_shape *shape = &packed->shape;
    for (int stem = 0; stem < shape->arrangement_count * shape->layer_count; stem++)
        for (int i = 0; i < song_shape_stem_count(shape, stem / shape->layer_count, stem % shape->layer_count); i++)
            if (strcmp(packed->stems[stem].segments[i].text, name->text) == 0) return true;
    return false;
}
