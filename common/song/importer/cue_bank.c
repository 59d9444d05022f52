#include "song/importer/cue_bank.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/music/segment_audio.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/importer/lead_in.h"
#include "song/importer/opus_coder.h"
#include "song/importer/packed_folder.h"

/* Speakers keep each cue's first segment decoded, and have its length in which to decode the next. */
enum { USUAL_SEGMENT_FRAMES = SONG_RATE, OVERLAP_FRAMES = 2 * GUARD_FRAMES };

song *cue_bank_new(void) {
    song *bank = memory_new(1, sizeof *bank);
    /* Not the song's title, so that renaming a song leaves its bank's id alone. */
    bank->title = text_format("cues");
    bank->layer_names[0] = text_format("cue");
    bank->shape.layer_count = 1;
    bank->shape.beat_frames = 1;
    bank->guard_frames = GUARD_FRAMES;
    bank->stems = memory_new(SONG_MAX_CUES, sizeof *bank->stems);
    for (int i = 0; i < SONG_RACE_MOMENTS; i++) bank->race_arrangements[i] = -1;
    return bank;
}

int cue_bank_add(song *bank, const char *name, int64_t frames, int channels) {
    assert(bank->shape.arrangement_count < SONG_MAX_CUES && frames >= SONG_MIN_FRAMES);
    const int cue = bank->shape.arrangement_count++;
    const int64_t count = MAX((frames + USUAL_SEGMENT_FRAMES / 2) / USUAL_SEGMENT_FRAMES, 1);
    bank->arrangement_names[cue] = text_format("%s", name);
    bank->shape.arrangements[cue] =
        (arrangement_shape){.beats = frames, .frames = frames, .segment_frames = (int32_t)howmany(frames, count)};
    bank->stems[cue] = (song_stem){channels, memory_new(song_shape_segment_count(&bank->shape, cue), sizeof(hash))};
    return cue;
}

/* Of what a speaker keeps of a segment. */
static double kept_peak(const stereo *segment, int body_frames) {
    return stereo_peak(segment + GUARD_FRAMES - SEGMENT_LEAD_FRAMES, SEGMENT_LEAD_FRAMES + body_frames);
}

static bool write_segment(const stereo *frames, int body_frames, int channels, int bitrate_kbps, const char *folder,
                          hash *name, double *peak, failure *why) {
    *name = (hash){""};
    if (kept_peak(frames, body_frames) < 0.5 / SEGMENT_FULL_SCALE) return true;
    stereo *decoded = memory_new(GUARD_FRAMES + body_frames, sizeof *decoded);
    blob encoded;
    const bool ok = opus_coder_encode(frames, body_frames + OVERLAP_FRAMES, channels, bitrate_kbps, &encoded, why) &&
                    opus_coder_decode(encoded, decoded, GUARD_FRAMES + body_frames, why) &&
                    packed_folder_add_segment(folder, encoded, name, why);
    *peak = fmax(*peak, kept_peak(decoded, body_frames));
    free(encoded.bytes);
    free(decoded);
    return ok;
}

bool cue_bank_encode(song *bank, int cue, cue_source source, const char *segment_folder, double *peak, failure *why) {
    song_stem *stem = &bank->stems[cue];
    stereo *frames = memory_new(bank->shape.arrangements[cue].segment_frames + OVERLAP_FRAMES, sizeof *frames);
    *peak = 0;
    bool ok = source.read(source.context, frames, OVERLAP_FRAMES, why);
    for (int i = 0; ok && i < song_shape_segment_count(&bank->shape, cue); i++) {
        const int body_frames = song_segment_frames(bank, cue, 0, i);
        ok = source.read(source.context, frames + OVERLAP_FRAMES, body_frames, why) &&
             write_segment(frames, body_frames, stem->channels, source.bitrate_kbps, segment_folder, &stem->segments[i],
                           peak, why);
        memmove(frames, frames + body_frames, OVERLAP_FRAMES * sizeof *frames);
    }
    free(frames);
    return ok;
}
