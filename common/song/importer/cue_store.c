#include "song/importer/cue_store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/importer/cue_bank.h"
#include "song/importer/gain.h"
#include "song/importer/lead_in.h"
#include "song/importer/manifest.h"
#include "song/importer/packed_folder.h"
#include "song/importer/parallel.h"
#include "song/importer/resampled_file.h"

typedef struct {
    cue_store *store;
    draft *work;
    const cache_entry *entry;
} filling;

typedef struct {
    resampled_file *file;
    float scale;
    progress *meter;
} cue_reader;

static char *segment_folder_of(const cache_entry *entry) {
    return text_format("%s/" SONG_CUE_FOLDER "/" SONG_SEGMENT_FOLDER, cache_folder(entry));
}

static size_t name_bytes(const song *bank, int cue) {
    return song_shape_segment_count(&bank->shape, cue) * sizeof(hash);
}

static hash key_of(const draft *work, const track *cue) {
    char *text = text_format("cue %s\n%lld %lld %d", cue->file, (long long)cue->origin, (long long)cue->frames,
                             work->wishes.bitrate_kbps);
    const hash key = hash_of(text, strlen(text));
    free(text);
    return key;
}

static double wanted_turn_db(const song *bank, double peak) {
    return gain_safe_db(bank->gain_db, peak) - bank->gain_db;
}

/* A record is the cue's levels, and then the names of its segments. */
static void load_cue(stored_cue *self, song *bank, int cue, const cache_entry *entry) {
    char *name = text_format(CACHE_LAYER_FOLDER "/%s", self->key.text), *folder = segment_folder_of(entry);
    const blob record = cache_read_checked(entry, name, SONG_MAX_MANIFEST_BYTES);
    self->has_peak = record.size == sizeof self->levels + name_bytes(bank, cue);
    if (self->has_peak) {
        hash *names = memcpy(bank->stems[cue].segments, record.bytes + sizeof self->levels, name_bytes(bank, cue));
        memcpy(&self->levels, record.bytes, sizeof self->levels);
        self->has_segments = self->levels.turn_db == wanted_turn_db(bank, self->levels.peak);
        for (int i = 0; self->has_segments && i < song_shape_segment_count(&bank->shape, cue); i++)
            self->has_segments = !*names[i].text || packed_folder_check_segment(folder, names[i].text, &(failure){0});
    }
    free(record.bytes);
    free(folder);
    free(name);
}

static bool save_cue(const stored_cue *self, const song *bank, int cue, const cache_entry *entry, failure *why) {
    const size_t size = sizeof self->levels + name_bytes(bank, cue);
    char *name = text_format(CACHE_LAYER_FOLDER "/%s", self->key.text), *record = memory_new(size, 1);
    memcpy(record, &self->levels, sizeof self->levels);
    memcpy(record + sizeof self->levels, bank->stems[cue].segments, name_bytes(bank, cue));
    const bool ok = cache_write_checked(entry, name, (blob){record, size}, why);
    free(record);
    free(name);
    return ok;
}

cue_store cue_store_load(draft *work, const cache_entry *entry) {
    cue_store self = {.is_complete = true};
    /* What matches a finished song to others says nothing of the cues, which those others share. */
    work->cue_bank->gain_db = work->is_finished_song && !work->wishes.has_gain ? 0 : work->packed->gain_db;
    for (int i = 0; i < work->packed->cue_count; i++) {
        self.cues[i].key = key_of(work, work->cues[i]);
        load_cue(&self.cues[i], work->cue_bank, i, entry);
        self.is_complete &= self.cues[i].has_segments;
    }
    return self;
}

static bool read_cue(void *context, stereo *frames, int count, failure *why) {
    const cue_reader *reader = context;
    if (!resampled_file_read(reader->file, frames, count, why)) return false;
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < STEREO_CHANNELS; channel++) frames[i].channel[channel] *= reader->scale;
    return progress_add(reader->meter, count, why);
}

static bool encode(const filling *job, int cue, double turn_db, double *peak, failure *why) {
    cue_reader reader = {resampled_file_open(job->work->cues[cue], -GUARD_FRAMES, why), (float)pow(10, turn_db / 20),
                         &job->work->meter};
    char *folder = segment_folder_of(job->entry);
    const cue_source source = {read_cue, &reader, job->work->wishes.bitrate_kbps};
    const bool ok = reader.file && cue_bank_encode(job->work->cue_bank, cue, source, folder, peak, why);
    free(folder);
    resampled_file_close(reader.file);
    return ok;
}

/* The codec raises peaks, so only encoding tells whether a cue must be turned down and encoded again. */
static bool fill_cue(void *context, int cue, failure *why) {
    const filling *job = context;
    stored_cue *self = &job->store->cues[cue];
    if (self->has_segments) return true;
    if (!self->has_peak && !encode(job, cue, 0, &self->levels.peak, why)) return false;
    self->levels.turn_db = wanted_turn_db(job->work->cue_bank, self->levels.peak);
    const bool is_encoded = !self->has_peak && self->levels.turn_db == 0;
    return (is_encoded || encode(job, cue, self->levels.turn_db, &(double){0}, why)) &&
           save_cue(self, job->work->cue_bank, cue, job->entry, why);
}

bool cue_store_fill(cue_store *self, draft *work, const cache_entry *entry, failure *why) {
    double frames = 0;
    for (int i = 0; i < work->packed->cue_count; i++)
        if (!self->cues[i].has_segments)
            frames += (double)work->cue_bank->shape.arrangements[i].frames + 2 * GUARD_FRAMES;
    progress_begin(&work->meter, "encoding", frames);
    return parallel_run(work->packed->cue_count, fill_cue, &(filling){self, work, entry}, why);
}

blob cue_store_finish(const cue_store *self, draft *work, json_t *keys) {
    for (int i = 0; i < work->packed->cue_count; i++) {
        json_object_set_new(keys, self->cues[i].key.text, json_null());
        if (self->cues[i].levels.turn_db < 0)
            draft_guess(work, "the cue %s is turned down by %.1f dB, or it would clip", work->cues[i]->file,
                        -self->cues[i].levels.turn_db);
    }
    const blob manifest = manifest_write(work->cue_bank);
    work->packed->cue_bank = hash_of(manifest.bytes, manifest.size);
    return manifest;
}
