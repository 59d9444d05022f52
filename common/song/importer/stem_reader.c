#include "song/importer/stem_reader.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "song/importer/lead_in.h"
#include "song/importer/resampled_file.h"

/* No block is shorter, so the first of a pass holds its whole head and the last its whole end. */
enum { MIN_BLOCK_FRAMES = LEAD_IN_HEAD_FRAMES };

struct stem_reader {
    const draft_stem *stem;
    const song_shape *shape;
    int64_t beats;      /* of the arrangement */
    int64_t pass_beats; /* of one pass through the file */
    int64_t next_beat;  /* on which the next pass starts */
    resampled_file *file;
    int64_t pass_frames_left, file_frames_left;
    stereo start[GUARD_FRAMES + LEAD_IN_HEAD_FRAMES]; /* the file's lead-in and head */
    stereo block[2 * MIN_BLOCK_FRAMES];
    int block_frames, taken_frames;
};

stem_reader *stem_reader_new(const draft *work, int arrangement, int layer) {
    stem_reader *reader = memory_new(1, sizeof *reader);
    reader->stem = draft_stem_at(work, arrangement, layer);
    reader->shape = &work->packed->shape;
    reader->beats = reader->shape->arrangements[arrangement].beats;
    const int loop_beats = reader->stem->loop_bars * reader->shape->beats_per_bar;
    reader->pass_beats = loop_beats ? loop_beats : reader->beats;
    return reader;
}

static bool start_pass(stem_reader *reader, failure *why) {
    assert(reader->next_beat < reader->beats);
    const int64_t first_frame = song_shape_frame_of_beat(reader->shape, reader->next_beat);
    reader->next_beat += reader->pass_beats;
    reader->pass_frames_left = song_shape_frame_of_beat(reader->shape, reader->next_beat) - first_frame;
    /* A file that is short only by rounding is carried on to the end, because a few frames of silence would click. */
    const bool fills_pass = reader->stem->frames + reader->stem->slack_frames >= reader->pass_frames_left;
    reader->file_frames_left = fills_pass ? reader->pass_frames_left : reader->stem->frames;
    resampled_file_close(reader->file);
    reader->file = resampled_file_open(reader->stem->path, why);
    return reader->file != NULL;
}

/* Joins one pass to the next as the player joins the loop seam. */
static void fade_into_next_pass(stem_reader *reader) {
    stereo *end = reader->block + reader->block_frames, *head = reader->start + GUARD_FRAMES;
    lead_in_write(head, &(const stereo *){end - GUARD_FRAMES}, 1);
    for (int i = -SONG_JOIN_FRAMES; i < 0; i++) {
        const float share = (float)(0.5 + 0.5 * cos(M_PI * i / SONG_JOIN_FRAMES));
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            end[i].channel[channel] += share * (head[i].channel[channel] - end[i].channel[channel]);
    }
}

static bool read_block(stem_reader *reader, failure *why) {
    const bool starts_pass = reader->pass_frames_left == 0;
    if (starts_pass && !start_pass(reader, why)) return false;
    const int count =
        reader->pass_frames_left < 2 * MIN_BLOCK_FRAMES ? (int)reader->pass_frames_left : MIN_BLOCK_FRAMES;
    const int from_file = (int)MIN(count, reader->file_frames_left);
    if (!resampled_file_read(reader->file, reader->block, from_file, why)) return false;
    memset(reader->block + from_file, 0, (count - from_file) * sizeof(stereo));
    reader->file_frames_left -= from_file;
    reader->pass_frames_left -= count;
    reader->block_frames = count;
    reader->taken_frames = 0;
    if (starts_pass) memcpy(reader->start + GUARD_FRAMES, reader->block, LEAD_IN_HEAD_FRAMES * sizeof(stereo));
    if (reader->pass_frames_left == 0 && reader->next_beat < reader->beats) fade_into_next_pass(reader);
    return true;
}

bool stem_reader_read(stem_reader *reader, stereo *frames, int count, failure *why) {
    for (int done = 0; done < count;) {
        if (reader->taken_frames == reader->block_frames && !read_block(reader, why)) return false;
        const int step = MIN(count - done, reader->block_frames - reader->taken_frames);
        memcpy(frames + done, reader->block + reader->taken_frames, step * sizeof *frames);
        reader->taken_frames += step;
        done += step;
    }
    return true;
}

void stem_reader_free(stem_reader *reader) {
    if (reader) resampled_file_close(reader->file);
    free(reader);
}
