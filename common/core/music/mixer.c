#include "core/music/mixer.h"

#include <math.h>
#include <string.h>

#include "core/dsp/fade.h"
#include "core/dsp/vector.h"
#include "core/music/signals.h"
#include "core/music/spans.h"

enum {
    /* A stop cuts through held bass notes, which thump if they end as fast as a join. */
    STOP_FRAMES = SONG_RATE / 10,
    /* Panning and slow fades are worked out at every such frame of server time, with straight lines between. */
    CONTROL_FRAMES = 512,
};

typedef struct {
    const score *music;
    const shelf *held;
    int output, point; /* the second is its index in the floor plan's layout, or -1 */
    frame_range block;
    float *const *out;
    int channels; /* in use. The second is only made once something differs from the first */
} mixing;

/* One layer of a span. */
typedef struct {
    const score_span *span;
    const segment_audio *segment;
    const sound_path *path; /* NULL unless it is panned */
    float gain;
} source;

/* A gain for the first frame of a range, and its change with each frame. */
typedef struct {
    float gain, step;
} ramp;

static float fade_ending_at(int64_t end_frame, int length, int64_t frame) {
    return fade_in(1 + ((float)(frame - end_frame) + 0.5F) / (float)length);
}

/* Two songs have nothing in common, so it is their powers that add up to one. */
static float power_within(slow_fade rise, slow_fade fall, int64_t frame) {
    return (rise.frames && frame < rise.end_frame ? fade_ending_at(rise.end_frame, rise.frames, frame) : 1) *
           (fall.frames ? 1 - fade_ending_at(fall.end_frame, fall.frames, frame) : 1);
}

/* A scene whose song has not come yet covers nothing. */
static float uncovered_power(const overlays *over, int first_scene, int64_t frame) {
    float power = 1;
    for (const called_scene *one = over->scenes + first_scene; one < over->scenes + over->scene_count; one++) {
        const int rise_frames = one->entry.overlap_frames;
        if (one->entry.song && frame >= one->entry.start_frame && frame < one->end_frame)
            power *= 1 - power_within((slow_fade){one->entry.start_frame + rise_frames, rise_frames},
                                      (slow_fade){one->end_frame, one->fall_frames}, frame);
    }
    return power;
}

static float gain_at(const mixing *self, const source *sound, int64_t frame) {
    const score_span *span = sound->span;
    const float power =
        power_within(span->rise, span->fall, frame) * uncovered_power(&self->music->over, span->first_scene, frame);
    const float gain = power == 1 ? sound->gain : sound->gain * sqrtf(power);
    if (!sound->path || gain == 0) return gain;
    const floor_point at = sound_path_at(sound->path, frame, span->entry ? timeline_age_at(span->entry, frame) : 0);
    return gain * panning_gain(&self->music->floor.layout, self->point, at, sound->path->style);
}

static void add_ramp(float *restrict out, const int16_t *restrict in, int count, ramp level) {
    if (level.step == 0)
        for (int i = 0; i < count; i++) out[i] += level.gain * (float)in[i];
    else
        for (int i = 0; i < count; i++) out[i] += (level.gain + level.step * (float)i) * (float)in[i];
}

/* One span's rise less the next one's, so that spans of any length add up to exactly one. */
static void add_join(float *restrict out, const int16_t *restrict in, int count, ramp level, float after_start,
                     float after_end) {
    for (int i = 0; i < count; i++) {
        const float join = fade_in(1 + (after_start + (float)i + 0.5F) / SONG_JOIN_FRAMES) -
                           fade_in(1 + (after_end + (float)i + 0.5F) / SONG_JOIN_FRAMES);
        out[i] += (level.gain + level.step * (float)i) * join * (float)in[i];
    }
}

/* The frames are all within a join, or all between the two. */
static void add_channel(const mixing *self, const source *sound, int from, int to, frame_range frames, ramp level) {
    const frame_range whole = sound->span->frames;
    const int16_t *in = sound->segment->samples + from * sound->segment->frames + SEGMENT_LEAD_FRAMES +
                        (frames.from - sound->span->segment_frame);
    float *out = self->out[to] + (frames.from - self->block.from);
    const int count = (int)(frames.to - frames.from);
    if (frames.from >= whole.from && frames.to <= whole.to - SONG_JOIN_FRAMES)
        add_ramp(out, in, count, level);
    else
        add_join(out, in, count, level, (float)(frames.from - whole.from), (float)(frames.from - whole.to));
}

static ramp scaled(ramp level, float factor) { return (ramp){level.gain * factor, level.step * factor}; }

static void add_piece(mixing *self, const source *sound, frame_range frames, ramp level) {
    const segment_audio *segment = sound->segment;
    const speaker_side side = segment->channels == 2 ? sound->span->side : SIDE_LEFT;
    const bool is_stereo = side == SIDE_BOTH && self->out[1] && !sound->path;
    if (is_stereo && self->channels < 2)
        memcpy(self->out[1], self->out[0], (size_t)(self->block.to - self->block.from) * sizeof(float));
    if (self->channels <= is_stereo) self->channels = 1 + is_stereo;
    for (int c = 0; c < self->channels; c++) {
        if (is_stereo || side != SIDE_BOTH) {
            add_channel(self, sound, is_stereo ? c : side == SIDE_RIGHT, c, frames, level);
        } else {
            add_channel(self, sound, 0, c, frames, scaled(level, 0.5F));
            add_channel(self, sound, 1, c, frames, scaled(level, 0.5F - segment->opposition));
        }
    }
}

/* Where the piece that starts at `frame` must end, if it may last until `limit`. */
static int64_t end_of_piece(frame_range whole, int64_t frame, int64_t limit) {
    const int64_t edge = frame < whole.from ? whole.from : whole.to - SONG_JOIN_FRAMES;
    return edge > frame && edge < limit ? edge : limit;
}

static void add_source(mixing *self, const source *sound) {
    const score_span *span = sound->span;
    const int64_t first_frame = span->segment_frame - SEGMENT_LEAD_FRAMES;
    const frame_range heard =
        frames_in_both(frames_in_both(self->block, (frame_range){first_frame, first_frame + sound->segment->frames}),
                       (frame_range){span->frames.from - SONG_JOIN_FRAMES, span->frames.to});
    if (!frames_exist(heard)) return;
    int64_t control = heard.from & -(int64_t)CONTROL_FRAMES;
    for (float gain = gain_at(self, sound, control); control < heard.to; control += CONTROL_FRAMES) {
        const float next_gain = gain_at(self, sound, control + CONTROL_FRAMES),
                    step = (next_gain - gain) / CONTROL_FRAMES;
        const frame_range between = frames_in_both(heard, (frame_range){control, control + CONTROL_FRAMES});
        for (frame_range piece = between; (gain != 0 || step != 0) && piece.from < between.to; piece.from = piece.to) {
            piece.to = end_of_piece(span->frames, piece.from, between.to);
            add_piece(self, sound, piece, (ramp){gain + step * (float)(piece.from - control), step});
        }
        gain = next_gain;
    }
}

#ifdef __x86_64__
VECTOR_AVX2_COPY static void add_source_avx2(mixing *self, const source *sound) { add_source(self, sound); }
#endif

static void add_layer(mixing *self, const score_span *span, int layer, float gain, const sound_path *path) {
    static const float HALF_POWER = 0.70710678F;
    const segment_audio *segment =
        shelf_find(self->held, (segment_key){span->song_id, span->arrangement, layer, span->index});
    /* A stereo pair is one point, whose two channels share that point's power. */
    if (path && self->out[1]) gain *= HALF_POWER;
    if (!segment || !segment->channels || gain == 0) return;
    const source sound = {span, segment, path, gain / SEGMENT_FULL_SCALE};
#ifdef __x86_64__
    if (vector_has_avx2()) {
        add_source_avx2(self, &sound);
        return;
    }
#endif
    add_source(self, &sound);
}

static void add_cue(mixing *self, const score_span *span) {
    const sound_path *path = span->cue->path.count ? &span->cue->path : NULL;
    if (span->cue->outputs >> self->output & 1 && (!path || self->point >= 0))
        add_layer(self, span, 0, self->music->effects_gain * span->gain, path);
}

/* The mixer's levels are for the layers of the timeline's song, and not for those of another that a scene plays. */
static bool has_levels(const mixing *self, const score_span *span) {
    const timeline *line = &self->music->timeline;
    const int index = span->first_scene ? timeline_index_at(line, self->block.from) : -1;
    return index < 0 || line->entries[index].song == span->entry->song;
}

static void add_span(void *context, const score_span *span) {
    mixing *self = context;
    if (span->cue) {
        add_cue(self, span);
        return;
    }
    const score *music = self->music;
    const int song = self->point < 0 ? -1 : floor_plan_find_song(&music->floor, span->song_id);
    const layer_set placed = song < 0 ? 0 : music->floor.songs[song].layers;
    const layer_set own =
        span->pinned ? routing_pinned_layers(&music->routes, span->song_id, self->output) : span->own_layers;
    const bool uses_levels = has_levels(self, span);
    for (layer_set layers = span->layers & (own | placed); layers; layers &= layers - 1) {
        const int layer = __builtin_ctzll(layers);
        add_layer(self, span, layer, uses_levels ? music->layer_gains[layer] : music->effects_gain,
                  placed >> layer & 1 ? &music->floor.paths[music->floor.songs[song].path_of[layer]] : NULL);
    }
}

/* The stop before it, however close, is left to finish its own fall. */
static void fade_after_start(const timeline_entry *entry, int64_t stop_frame, frame_range block, int channels,
                             float *const out[2]) {
    const int64_t full_frame = entry->start_frame + entry->fade_frames;
    const frame_range fading = frames_in_both(frames_in_both(block, (frame_range){stop_frame, full_frame}),
                                              (frame_range){entry->start_frame - SONG_JOIN_FRAMES, full_frame});
    for (int c = 0; c < channels; c++)
        for (int64_t frame = fading.from; frame < fading.to; frame++)
            out[c][frame - block.from] *= fade_ending_at(full_frame, entry->fade_frames, frame);
}

/* The level comes back smoothly, since the music may start again at once. */
static void fade_before_stop(const timeline_entry *entry, frame_range block, int channels, float *const out[2]) {
    const int64_t stop_frame = entry->start_frame;
    const int length = entry->fade_frames ? entry->fade_frames : STOP_FRAMES;
    const frame_range fading = frames_in_both(block, (frame_range){stop_frame - length, stop_frame + SONG_JOIN_FRAMES});
    for (int c = 0; c < channels; c++)
        for (int64_t frame = fading.from; frame < fading.to; frame++)
            out[c][frame - block.from] *= 1 - fade_ending_at(stop_frame, length, frame) +
                                          fade_ending_at(stop_frame + SONG_JOIN_FRAMES, SONG_JOIN_FRAMES, frame);
}

int mixer_render(const score *music, const shelf *held, int output, int64_t from_frame, int count,
                 float *const out[2]) {
    const frame_range block = {from_frame, from_frame + count}, entering = {block.from, block.to + SONG_JOIN_FRAMES};
    mixing self = {music, held, output, music->floor.point_of[output] - 1, block, out, 0};
    memset(out[0], 0, count * sizeof *out[0]);
    spans_visit(music, SPANS_OF_ALL & ~SPANS_OF_OVERLAYS, entering, add_span, &self);
    int64_t stop_frame = INT64_MIN;
    for (int i = 0; i < music->timeline.count; i++) {
        const timeline_entry *entry = &music->timeline.entries[i];
        if (entry->playing && entry->fade_frames) fade_after_start(entry, stop_frame, block, self.channels, out);
        if (entry->playing || !i || !entry[-1].playing) continue;
        fade_before_stop(entry, block, self.channels, out);
        stop_frame = entry->start_frame;
    }
    spans_visit(music, SPANS_OF_ALL & ~SPANS_OF_TIMELINE, entering, add_span, &self);
    const bool signalled = signals_add(music, from_frame, count, self.channels == 2 ? 2 : 1, out);
    return self.channels ? self.channels : signalled;
}
