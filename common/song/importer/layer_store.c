#include "song/importer/layer_store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/gain.h"
#include "song/importer/packed_folder.h"

static void describe_stem(FILE *stream, const draft *work, int arrangement, int layer) {
    const song_shape *shape = &work->packed->shape;
    const draft_stem *stem = draft_stem_at(work, arrangement, layer);
    fprintf(stream, "\n%lld %lld %d %d %d", (long long)shape->free_loops[layer].frames,
            (long long)shape->arrangements[arrangement].frames, shape->tail_frames[arrangement],
            draft_carries_on(work, arrangement), work->packed->stems[stem - work->stems].channels);
    for (const draft_part *part = stem->parts; part && part < stem->parts + stem->part_count; part++) {
        const track *source = part->source;
        fprintf(stream, "\n%s\n%d %lld %lld %d %lld %d %d", source->file, source->side, (long long)source->origin,
                (long long)source->frames, source->slack_frames, (long long)part->offset_frames, part->loop_beats,
                part->tail_frames);
    }
}

/* A layer is the unit, because each stem's lead-in may come from the same layer in another arrangement. */
static hash key_of(const draft *work, int layer) {
    const int own_kbps = work->wishes.layers[layer].bitrate_kbps;
    blob text = {0};
    FILE *stream = memory_checked(open_memstream(&text.bytes, &text.size));
    fprintf(stream, "%d %a", own_kbps ? own_kbps : work->wishes.bitrate_kbps, work->packed->shape.beat_frames);
    for (int i = 0; i < work->packed->shape.arrangement_count; i++) describe_stem(stream, work, i, layer);
    fclose(stream);
    const hash key = hash_of(text.bytes, text.size);
    free(text.bytes);
    return key;
}

static int compare_keys(const void *a, const void *b) { return memcmp(a, b, sizeof(hash)); }

static hash peak_key_of(const layer_store *self, const draft *work) {
    const int count = work->packed->shape.layer_count;
    hash keys[SONG_MAX_LAYERS + 1] = {0};
    memcpy(keys, self->keys, count * sizeof *keys);
    qsort(keys, count, sizeof *keys, compare_keys);
    snprintf(keys[count].text, sizeof keys->text, "%.1f", gain_wanted_db(work));
    return hash_of(keys, (count + 1) * sizeof *keys);
}

static blob read_file(const cache_entry *entry, const hash *key) {
    char *name = text_format(CACHE_LAYER_FOLDER "/%s", key->text);
    const blob content = cache_read_checked(entry, name, SONG_MAX_MANIFEST_BYTES);
    free(name);
    return content;
}

static bool write_file(const cache_entry *entry, const hash *key, blob content, failure *why) {
    char *name = text_format(CACHE_LAYER_FOLDER "/%s", key->text);
    const bool ok = cache_write_checked(entry, name, content, why);
    free(name);
    return ok;
}

static size_t stem_bytes(const song *packed, int arrangement, int layer) {
    return song_shape_stem_count(&packed->shape, arrangement, layer) * sizeof(hash);
}

static size_t layer_bytes(const song *packed, int layer) {
    size_t size = 0;
    for (int i = 0; i < packed->shape.arrangement_count; i++) size += stem_bytes(packed, i, layer);
    return size;
}

static bool load_layer(song *packed, int layer, const cache_entry *entry, const hash *key) {
    const blob content = read_file(entry, key);
    char *folder = text_format("%s/" SONG_SEGMENT_FOLDER, cache_folder(entry));
    bool is_whole = content.bytes && content.size == layer_bytes(packed, layer);
    for (size_t at = 0; is_whole && at < content.size; at += sizeof(hash))
        is_whole = !content.bytes[at] || packed_folder_check_segment(folder, content.bytes + at, &(failure){0});
    size_t at = 0;
    for (int i = 0; i < packed->shape.arrangement_count; at += stem_bytes(packed, i++, layer)) {
        hash *names = packed->stems[i * packed->shape.layer_count + layer].segments =
            memory_new(stem_bytes(packed, i, layer), 1);
        if (is_whole) memcpy(names, content.bytes + at, stem_bytes(packed, i, layer));
    }
    free(folder);
    free(content.bytes);
    return is_whole;
}

layer_store layer_store_load(draft *work, const cache_entry *entry) {
    layer_store self = {.is_complete = true};
    for (int i = 0; i < work->packed->shape.layer_count; i++) {
        self.keys[i] = key_of(work, i);
        self.has_layer[i] = load_layer(work->packed, i, entry, &self.keys[i]);
        self.is_complete &= self.has_layer[i];
    }
    self.peak_key = peak_key_of(&self, work);
    const blob peak = read_file(entry, &self.peak_key);
    self.has_peak = peak.size == sizeof self.peak;
    if (self.has_peak) memcpy(&self.peak, peak.bytes, sizeof self.peak);
    free(peak.bytes);
    self.is_complete &= self.has_peak;
    return self;
}

bool layer_store_save(const layer_store *self, const draft *work, const cache_entry *entry, failure *why) {
    const song *packed = work->packed;
    bool ok = true;
    for (int layer = 0; ok && layer < packed->shape.layer_count; layer++) {
        const blob content = {memory_new(layer_bytes(packed, layer), 1), layer_bytes(packed, layer)};
        size_t at = 0;
        for (int i = 0; i < packed->shape.arrangement_count; at += stem_bytes(packed, i++, layer))
            memcpy(content.bytes + at, packed->stems[i * packed->shape.layer_count + layer].segments,
                   stem_bytes(packed, i, layer));
        ok = self->has_layer[layer] || write_file(entry, &self->keys[layer], content, why);
        free(content.bytes);
    }
    return ok && write_file(entry, &self->peak_key, (blob){(char *)&self->peak, sizeof self->peak}, why);
}

json_t *layer_store_keys(const layer_store *self, const draft *work) {
    json_t *keys = json_pack("{sn}", self->peak_key.text);
    for (int i = 0; i < work->packed->shape.layer_count; i++)
        json_object_set_new(keys, self->keys[i].text, json_null());
    return keys;
}
