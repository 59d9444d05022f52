#include "song/preview.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/music/mixer.h"
#include "os/memory.h"
#include "song/importer/packed_folder.h"

enum { COLUMNS = 1200, MIN_COLUMNS = 60, BLOCK_FRAMES = SONG_RATE / 10, CHANNELS = 2, EDGE_FRAMES = SONG_RATE / 200 };

static void note_peaks(const segment_audio *audio, int64_t first_frame, int64_t pass_frames, int peaks[], int columns) {
    const int64_t body_frames =
        MIN(audio->frames - SEGMENT_LEAD_FRAMES - SEGMENT_SPARE_FRAMES, pass_frames - first_frame);
    for (int channel = 0; channel < audio->channels; channel++) {
        const int16_t *body = audio->samples + channel * audio->frames + SEGMENT_LEAD_FRAMES;
        for (int i = 0; i < body_frames; i++) {
            int *peak = &peaks[(first_frame + i) * columns / pass_frames];
            *peak = MAX(*peak, abs(body[i]));
        }
    }
}

/* A free loop is drawn as it sounds in the first pass: repeated, or cut short. */
static json_t *stem_peaks(const imported_song *imported, int arrangement, int layer, failure *why) {
    const song_shape *shape = &imported->packed->shape;
    const arrangement_shape *pass = &shape->arrangements[arrangement];
    const arrangement_shape *loop = song_shape_is_free(shape, layer) ? &shape->free_loops[layer] : pass;
    const int columns = MAX(COLUMNS / shape->arrangement_count, MIN_COLUMNS);
    int peaks[COLUMNS] = {0};
    for (int index = 0; (int64_t)index * loop->segment_frames < MIN(loop->frames, pass->frames); index++) {
        segment_audio audio;
        if (!packed_folder_load_segment(imported, (segment_key){shape->id, arrangement, layer, index}, &audio, why))
            return NULL;
        for (int64_t frame = (int64_t)index * loop->segment_frames; frame < pass->frames; frame += loop->frames)
            note_peaks(&audio, frame, pass->frames, peaks, columns);
        free(audio.samples);
    }
    json_t *list = json_array();
    for (int i = 0; i < columns; i++)
        json_array_append_new(list, json_real(round(1e3 * peaks[i] / SEGMENT_FULL_SCALE) / 1e3));
    return list;
}

json_t *preview_waveform(const imported_song *imported, int layer, failure *why) {
    json_t *stems = json_array();
    for (int i = 0; i < imported->packed->shape.arrangement_count; i++) {
        if (json_array_append_new(stems, stem_peaks(imported, i, layer, why)) == 0) continue;
        json_decref(stems);
        return NULL;
    }
    return stems;
}

typedef struct {
    score music;
    shelf held;
    shelf_needs needs;
} listening;

static bool stock_shelf(const imported_song *imported, listening *self, int64_t frame, failure *why) {
    segment_audio audio;
    shelf_find_needs(&self->music, frame, BLOCK_FRAMES + SONG_JOIN_FRAMES, &self->needs);
    while (shelf_take_surplus(&self->held, &self->needs, &audio)) free(audio.samples);
    for (int i = 0; i < self->needs.count; i++) {
        if (shelf_has(&self->held, self->needs.keys[i])) continue;
        audio = (segment_audio){.key = self->needs.keys[i]}; /* silent */
        if (self->music.layer_gains[audio.key.layer] > 0 &&
            !packed_folder_load_segment(imported, audio.key, &audio, why))
            return false;
        if (!shelf_add(&self->held, audio)) free(audio.samples);
    }
    return true;
}

/* Returns where the samples go. */
static uint16_t *start_wav(blob *wav, int frames) {
    const uint32_t frame_size = CHANNELS * sizeof(int16_t), size = frames * frame_size;
    const uint32_t fields[] = {
        0, 36 + size, 0, 0, 16, 1 | CHANNELS << 16, SONG_RATE, SONG_RATE * frame_size, frame_size | 16 << 16, 0, size};
    uint32_t *header = memory_new(sizeof fields + size, 1);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) header[i] = htole32(fields[i]);
    memcpy(header, (char[]){'R', 'I', 'F', 'F'}, 4);
    memcpy(header + 2, (char[]){'W', 'A', 'V', 'E', 'f', 'm', 't', ' '}, 8);
    memcpy(header + 9, (char[]){'d', 'a', 't', 'a'}, 4);
    *wav = (blob){(char *)header, sizeof fields + size};
    return (uint16_t *)(wav->bytes + sizeof fields);
}

bool preview_audition(const imported_song *imported, layer_set layers, int arrangement, int64_t from_frame, blob *wav,
                      failure *why) {
    const song_shape *shape = &imported->packed->shape;
    const int frames = (int)MIN(2 * shape->arrangements[arrangement].frames, PREVIEW_MAX_SECONDS * SONG_RATE);
    listening *self = memory_new(1, sizeof *self);
    self->music.timeline = (timeline){
        .count = 1, .entries = {{.song = shape, .playing = true, .arrangement = arrangement, .order_step = -1}}};
    self->music.seats = (seating){1, {{.mode = SEATS_SPREAD, .seat = 1, .sharers = 1}}};
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) self->music.layer_gains[layer] = (float)(layers >> layer & 1);
    uint16_t *out = start_wav(wav, frames);
    bool ok = true;
    for (int done = 0; done < frames && (ok = stock_shelf(imported, self, from_frame + done, why));
         done += BLOCK_FRAMES) {
        float block[CHANNELS][BLOCK_FRAMES];
        const int count = MIN(frames - done, BLOCK_FRAMES);
        const int channels =
            mixer_render(&self->music, &self->held, 0, from_frame + done, count, (float *[]){block[0], block[1]});
        for (int i = 0; i < count * CHANNELS; i++) {
            const float fade = fminf((float)(frames - done - (i >> 1)) / EDGE_FRAMES, 1);
            const long sample = lrintf(fade * SEGMENT_FULL_SCALE * block[channels == 2 ? i & 1 : 0][i >> 1]);
            *out++ = htole16((uint16_t)MAX(MIN(sample, INT16_MAX), INT16_MIN));
        }
    }
    shelf_clear(&self->held, free);
    free(self);
    return ok;
}
