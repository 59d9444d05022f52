#include "song/importer/part_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "os/memory.h"
#include "song/importer/lead_in.h"
#include "song/importer/resampled_file.h"

/* No block is shorter, so the first of a pass holds its whole head and the last its whole end. */
enum { MIN_BLOCK_FRAMES = LEAD_IN_HEAD_FRAMES };

struct part_reader {
    const draft_part *part;
    const song_shape *shape; /* NULL in a free layer, where a beat is a frame */
    int64_t beats;           /* of the arrangement */
    int64_t pass_beats;      /* of one pass through the file */
    int64_t next_beat;       /* on which the next pass starts */
    resampled_file *file;
    int64_t pass_frames_left, file_frames_left;
    bool fills_pass;
    resampled_file *ringing; /* the file of the pass before */
    int ringing_frames_left;
    stereo *start; /* the file's lead-in and head; NULL unless it repeats */
    stereo *block;
    int block_frames, taken_frames;
};

part_reader *part_reader_new(const draft_part *part, const song_shape *shape, int arrangement, int layer) {
    part_reader *reader = memory_new(1, sizeof *reader);
    reader->part = part;
    reader->shape = song_shape_is_free(shape, layer) ? NULL : shape;
    reader->beats = reader->shape ? shape->arrangements[arrangement].beats : shape->free_loops[layer].frames;
    reader->pass_beats = part->loop_beats ? part->loop_beats : reader->beats;
    if (reader->pass_beats < reader->beats)
        reader->start = memory_new(GUARD_FRAMES + LEAD_IN_HEAD_FRAMES, sizeof(stereo));
    return reader;
}

/* After the last pass, even a part with no tail fades rather than stops, since others in its stem may ring on. */
static void end_pass(part_reader *reader) {
    const bool rings = reader->fills_pass && (reader->part->tail_frames || reader->next_beat == reader->beats);
    resampled_file_close(reader->ringing);
    if (!rings) resampled_file_close(reader->file);
    reader->ringing = rings ? reader->file : NULL;
    reader->ringing_frames_left = rings ? MAX(reader->part->tail_frames, SONG_JOIN_FRAMES) : 0;
    reader->file = NULL;
}

static int64_t next_pass_frame(const part_reader *reader) {
    return reader->shape ? song_shape_frame_of_beat(reader->shape, reader->next_beat) : reader->next_beat;
}

static bool start_pass(part_reader *reader, failure *why) {
    end_pass(reader);
    if (reader->next_beat == reader->beats) {
        reader->pass_frames_left = INT64_MAX;
        return true;
    }
    const track *source = reader->part->source;
    const int64_t first_frame = next_pass_frame(reader);
    const int64_t available = MAX(source->frames - reader->part->offset_frames, 0);
    reader->next_beat += reader->pass_beats;
    reader->pass_frames_left = next_pass_frame(reader) - first_frame;
    /* A file that is short only by rounding is carried on to the end, because a few frames of silence would click. */
    reader->fills_pass =
        available + MAX(source->slack_frames, reader->part->loop_beats ? DRAFT_HALF_BAR_SLACK_FRAMES : 0) >=
            reader->pass_frames_left &&
        available;
    reader->file_frames_left = reader->fills_pass ? reader->pass_frames_left : available;
    if (available) reader->file = resampled_file_open(source, reader->part->offset_frames, why);
    return reader->file || !available;
}

/* Joins one pass to the next as the player joins the loop seam. */
static void fade_into_next_pass(part_reader *reader) {
    stereo *end = reader->block + reader->block_frames, *head = reader->start + GUARD_FRAMES;
    lead_in_write(head, &(const stereo *){end - GUARD_FRAMES}, 1);
    for (int i = -SONG_JOIN_FRAMES; i < 0; i++) {
        const float share = (float)(0.5 + 0.5 * cos(M_PI * i / SONG_JOIN_FRAMES));
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            end[i].channel[channel] += share * (head[i].channel[channel] - end[i].channel[channel]);
    }
}

static bool add_ringing(part_reader *reader, failure *why) {
    const int count = MIN(reader->block_frames, reader->ringing_frames_left);
    if (!count) return true;
    stereo *frames = memory_new(count, sizeof *frames);
    const bool ok = resampled_file_read(reader->ringing, frames, count, why);
    for (int i = 0; i < count; i++) {
        const int left = reader->ringing_frames_left--;
        const float share = left < SONG_JOIN_FRAMES ? (float)(0.5 - 0.5 * cos(M_PI * left / SONG_JOIN_FRAMES)) : 1;
        for (int channel = 0; channel < STEREO_CHANNELS; channel++)
            reader->block[i].channel[channel] += share * frames[i].channel[channel];
    }
    free(frames);
    return ok;
}

static bool read_block(part_reader *reader, failure *why) {
    const bool starts_pass = reader->pass_frames_left == 0;
    if (starts_pass && !start_pass(reader, why)) return false;
    const int count =
        reader->pass_frames_left < 2 * MIN_BLOCK_FRAMES ? (int)reader->pass_frames_left : MIN_BLOCK_FRAMES;
    if (count != reader->block_frames) reader->block = memory_resize(reader->block, count, sizeof(stereo));
    const int from_file = (int)MIN(count, reader->file_frames_left);
    if (from_file && !resampled_file_read(reader->file, reader->block, from_file, why)) return false;
    memset(reader->block + from_file, 0, (count - from_file) * sizeof(stereo));
    reader->file_frames_left -= from_file;
    reader->pass_frames_left -= count;
    reader->block_frames = count;
    reader->taken_frames = 0;
    if (starts_pass && reader->start)
        memcpy(reader->start + GUARD_FRAMES, reader->block, LEAD_IN_HEAD_FRAMES * sizeof(stereo));
    if (reader->pass_frames_left == 0 && reader->next_beat < reader->beats && !reader->part->tail_frames)
        fade_into_next_pass(reader);
    if (!add_ringing(reader, why)) return false;
    const track_side side = reader->part->source->side;
    for (int i = 0; side && i < count; i++) reader->block[i].channel[side == SIDE_LEFT] = 0;
    return true;
}

bool part_reader_add(part_reader *reader, stereo *sum, int count, failure *why) {
    for (int done = 0; done < count;) {
        if (reader->taken_frames == reader->block_frames && !read_block(reader, why)) return false;
        const int step = MIN(count - done, reader->block_frames - reader->taken_frames);
        stereo_add(sum + done, reader->block + reader->taken_frames, step);
        reader->taken_frames += step;
        done += step;
    }
    return true;
}

void part_reader_free(part_reader *reader) {
    resampled_file_close(reader->file);
    resampled_file_close(reader->ringing);
    free(reader->start);
    free(reader->block);
    free(reader);
}
