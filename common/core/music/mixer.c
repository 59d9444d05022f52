#include "core/music/mixer.h"

#include <math.h>
#include <string.h>

#include "core/dsp/fade.h"
#include "core/music/signals.h"

/* A stop cuts through held bass notes, which thump if they end as fast as a join. */
enum { STOP_FRAMES = SONG_RATE / 10 };

typedef struct {
    int64_t from, to;
} frame_range;

static frame_range overlap(frame_range a, frame_range b) {
    return (frame_range){a.from > b.from ? a.from : b.from, a.to < b.to ? a.to : b.to};
}

static float fade_ending_at(int64_t end_frame, int length, int64_t frame) {
    return fade_in(1 + ((float)(frame - end_frame) + 0.5F) / (float)length);
}

/* One span's rise less the next one's, so that spans of any length add up to exactly one. */
static float span_gain(const score_span *span, int64_t frame) {
    return fade_ending_at(span->start_frame, SONG_JOIN_FRAMES, frame) -
           fade_ending_at(span->end_frame, SONG_JOIN_FRAMES, frame);
}

/* Two songs have nothing in common, so it is their powers that add up to one. */
static float overlap_gain(const score_span *span, int64_t frame) {
    if (!span->overlap_frames) return 1;
    const float rise = fade_ending_at(span->overlap_end,
                                      span->overlap_frames < 0 ? -span->overlap_frames : span->overlap_frames, frame);
    return sqrtf(span->overlap_frames < 0 ? 1 - rise : rise);
}

static void add_steady(float *restrict out, const int16_t *restrict in, int count, float gain) {
    for (int i = 0; i < count; i++) out[i] += gain * (float)in[i];
}

static void add_channel(const score_span *span, const int16_t *samples, int frames, float gain, frame_range block,
                        float *out) {
    const int64_t first_frame = span->segment_frame - SEGMENT_LEAD_FRAMES;
    const frame_range heard = overlap(overlap(block, (frame_range){first_frame, first_frame + frames}),
                                      (frame_range){span->start_frame - SONG_JOIN_FRAMES, span->end_frame});
    const int64_t faded_frame = span->overlap_end > span->start_frame ? span->overlap_end : span->start_frame;
    const frame_range steady = overlap(heard, (frame_range){faded_frame, span->end_frame - SONG_JOIN_FRAMES});
    for (int64_t frame = heard.from; frame < heard.to;) {
        if (frame == steady.from && frame < steady.to) {
            add_steady(out + (frame - block.from), samples + (frame - first_frame), (int)(steady.to - frame), gain);
            frame = steady.to;
        } else {
            out[frame - block.from] +=
                gain * span_gain(span, frame) * overlap_gain(span, frame) * (float)samples[frame - first_frame];
            frame++;
        }
    }
}

static bool plays_in(const score_span *span, segment_key key) {
    return span->layers >> key.layer & 1 && key.song_id == span->song_id && key.arrangement == span->arrangement &&
           key.index == span->index;
}

static void add_as_mono(const score_span *span, const segment_audio *segment, float gain, frame_range block,
                        float *out) {
    add_channel(span, segment->samples, segment->frames, gain / 2, block, out);
    add_channel(span, segment->samples + segment->frames, segment->frames, gain * (0.5F - segment->opposition), block,
                out);
}

/* Returns the channels in use afterwards. The second is only made once something differs from the first. */
static int add_span(const score *music, const shelf *held, const score_span *span, frame_range block, int channels,
                    float *const out[2]) {
    for (int i = 0; i < held->count; i++) {
        const segment_audio *segment = &held->segments[i];
        const float gain = music->layer_gains[segment->key.layer] / SEGMENT_FULL_SCALE;
        if (!plays_in(span, segment->key) || !segment->channels || gain == 0) continue;
        segment_audio one_side;
        if (segment->channels == 2 && span->side != SIDE_BOTH) {
            one_side = *segment;
            one_side.channels = 1;
            if (span->side == SIDE_RIGHT) one_side.samples += one_side.frames;
            segment = &one_side;
        }
        if (segment->channels == 2 && !out[1]) {
            add_as_mono(span, segment, gain, block, out[0]);
            channels = 1;
            continue;
        }
        if (segment->channels == 2 && channels < 2)
            memcpy(out[1], out[0], (size_t)(block.to - block.from) * sizeof *out[0]);
        if (segment->channels > channels) channels = segment->channels;
        for (int c = 0; c < channels; c++)
            add_channel(span, segment->samples + c % segment->channels * segment->frames, segment->frames, gain, block,
                        out[c]);
    }
    return channels;
}

/* The stop before it, however close, is left to finish its own fall. */
static void fade_after_start(const timeline_entry *entry, int64_t stop_frame, frame_range block, int channels,
                             float *const out[2]) {
    const int64_t full_frame = entry->start_frame + entry->fade_frames;
    const frame_range fading = overlap(overlap(block, (frame_range){stop_frame, full_frame}),
                                       (frame_range){entry->start_frame - SONG_JOIN_FRAMES, full_frame});
    for (int c = 0; c < channels; c++)
        for (int64_t frame = fading.from; frame < fading.to; frame++)
            out[c][frame - block.from] *= fade_ending_at(full_frame, entry->fade_frames, frame);
}

/* The level comes back smoothly, since the music may start again at once. */
static void fade_before_stop(const timeline_entry *entry, frame_range block, int channels, float *const out[2]) {
    const int64_t stop_frame = entry->start_frame;
    const int length = entry->fade_frames ? entry->fade_frames : STOP_FRAMES;
    const frame_range fading = overlap(block, (frame_range){stop_frame - length, stop_frame + SONG_JOIN_FRAMES});
    for (int c = 0; c < channels; c++)
        for (int64_t frame = fading.from; frame < fading.to; frame++)
            out[c][frame - block.from] *= 1 - fade_ending_at(stop_frame, length, frame) +
                                          fade_ending_at(stop_frame + SONG_JOIN_FRAMES, SONG_JOIN_FRAMES, frame);
}

static int add_spans(const score *music, const shelf *held, int output, score_span (*span_at)(const score *, int64_t),
                     frame_range block, int channels, float *const out[2]) {
    for (int64_t frame = block.from; frame < block.to + SONG_JOIN_FRAMES;) {
        score_span span = span_at(music, frame);
        if (span.pinned) span.layers &= routing_pinned_layers(&music->routes, span.song_id, output);
        if (span.layers) channels = add_span(music, held, &span, block, channels, out);
        frame = span.end_frame;
    }
    return channels;
}

int mixer_render(const score *music, const shelf *held, int output, int64_t from_frame, int count,
                 float *const out[2]) {
    const frame_range block = {from_frame, from_frame + count};
    memset(out[0], 0, count * sizeof *out[0]);
    int channels = add_spans(music, held, output, score_span_at, block, 0, out);
    channels = add_spans(music, held, output, score_outgoing_at, block, channels, out);
    channels = add_spans(music, held, output, score_tail_at, block, channels, out);
    int64_t stop_frame = INT64_MIN;
    for (int i = 0; i < music->timeline.count; i++) {
        const timeline_entry *entry = &music->timeline.entries[i];
        if (entry->playing && entry->fade_frames) fade_after_start(entry, stop_frame, block, channels, out);
        if (entry->playing || !i || !entry[-1].playing) continue;
        fade_before_stop(entry, block, channels, out);
        stop_frame = entry->start_frame;
    }
    const bool signalled = signals_add(music, from_frame, count, channels == 2 ? 2 : 1, out);
    return channels ? channels : signalled;
}
