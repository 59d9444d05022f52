#include "tools/cli/render/segment_pool.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "song/importer/packed_folder.h"
#include "tools/cli/render/library.h"

/* 45 minutes of a stereo stem. Beyond it, a loop is decoded again each time round. */
static const size_t MOST_KEPT_BYTES = (size_t)512 << 20;

/* It goes by its name, since arrangements often share a stem. */
typedef struct pooled_segment {
    const imported_song *source;
    const hash *name; /* NULL where the stem is silent */
    segment_audio audio;
    int wanted_turn;
    bool is_kept;
} pooled_segment;

static pooled_segment identify(segment_key key) {
    const imported_song *source = render_library_find(key.song_id);
    return (pooled_segment){.source = source,
                            .name = song_segment(source->packed, key.arrangement, key.layer, key.index),
                            .audio.key = key};
}

/* Two songs may share a file, but each decodes it at its own gain. */
static int compare(const void *a, const void *b) {
    const pooled_segment *first = a, *second = b;
    const uint64_t first_id = first->audio.key.song_id, second_id = second->audio.key.song_id;
    if (first_id != second_id) return first_id < second_id ? -1 : 1;
    return strcmp(first->name->text, second->name->text);
}

static pooled_segment *find(const segment_pool *self, const pooled_segment *like) {
    pooled_segment *const *found = tfind(like, &self->tree, compare);
    return found ? *found : NULL;
}

static void keep_if_it_returns(segment_pool *self, pooled_segment *segment, int64_t frames_left) {
    const song *packed = segment->source->packed;
    const segment_key key = segment->audio.key;
    const arrangement_shape *loop = song_shape_is_free(&packed->shape, key.layer)
                                        ? &packed->shape.free_loops[key.layer]
                                        : &packed->shape.arrangements[key.arrangement];
    const size_t bytes = sizeof(int16_t) * song_segment_frames(packed, key.arrangement, key.layer, key.index) *
                         packed->stems[key.arrangement * packed->shape.layer_count + key.layer].channels;
    segment->is_kept = loop->frames < frames_left && self->kept_bytes + bytes <= MOST_KEPT_BYTES;
    if (segment->is_kept) self->kept_bytes += bytes;
}

void segment_pool_want(segment_pool *self, segment_key key, int64_t frames_left) {
    const pooled_segment wanted = identify(key);
    if (!wanted.name) return;
    pooled_segment *segment = find(self, &wanted);
    if (!segment) {
        *(segment = memory_new(1, sizeof *segment)) = wanted;
        memory_checked(tsearch(segment, &self->tree, compare));
        self->segments = memory_resize(self->segments, self->count + 1, sizeof(pooled_segment *));
        self->segments[self->count++] = segment;
        keep_if_it_returns(self, segment, frames_left);
    }
    segment->wanted_turn = self->turn;
}

bool segment_pool_decode(const segment_pool *self, int index, failure *why) {
    pooled_segment *segment = self->segments[self->decoded_count + index];
    return packed_folder_load_segment(segment->source, segment->audio.key, &segment->audio, why) ||
           FAIL(why, "%s: %s", segment->source->packed->title, why->text);
}

static void release(segment_pool *self, pooled_segment *segment) {
    tdelete(segment, &self->tree, compare);
    free(segment->audio.samples);
    free(segment);
}

void segment_pool_end_turn(segment_pool *self) {
    int count = 0;
    for (int i = 0; i < self->count; i++)
        if (self->segments[i]->is_kept || self->segments[i]->wanted_turn >= self->turn - 1)
            self->segments[count++] = self->segments[i];
        else
            release(self, self->segments[i]);
    self->count = self->decoded_count = count;
    self->turn++;
}

segment_audio segment_pool_get(const segment_pool *self, segment_key key) {
    const pooled_segment wanted = identify(key);
    segment_audio audio = wanted.name ? find(self, &wanted)->audio : wanted.audio;
    audio.key = key;
    return audio;
}

void segment_pool_free(segment_pool *self) {
    while (self->count) release(self, self->segments[--self->count]);
    free(self->segments);
}
