#include "core/music/spans.h"

#include <stddef.h>

#include "core/music/scatter.h"

/* Beyond any valid frame, with room for sums. */
static const int64_t FOR_EVER = INT64_C(1) << 60;

typedef struct {
    const score *music;
    int parts;
    frame_range range;
    span_visitor *visit;
    void *context;
} walk;

/* Cuts the span into the `count` segments that are laid over `over`, and whose indexes start at the span's. */
static void visit_segments(const walk *self, score_span span, frame_range over, int64_t length, int count) {
    const frame_range whole = frames_in_both(span.frames, over), wanted = frames_in_both(whole, self->range);
    const int first_index = span.index;
    for (int64_t frame = wanted.from; span.layers && frame < wanted.to; frame = span.frames.to) {
        const int64_t index = (frame - over.from) / length < count ? (frame - over.from) / length : count - 1;
        span.index = first_index + (int)index;
        span.segment_frame = over.from + index * length;
        span.frames = frames_in_both(
            whole, (frame_range){span.segment_frame, index < count - 1 ? span.segment_frame + length : over.to});
        self->visit(self->context, &span);
    }
}

/* The span's audio repeats, and one of its passes begins at `origin_frame`. */
static void visit_loop(const walk *self, score_span span, const arrangement_shape *loop, int64_t origin_frame) {
    const frame_range wanted = frames_in_both(span.frames, self->range);
    const int count = (int)((loop->frames + loop->segment_frames - 1) / loop->segment_frames);
    int64_t start_frame = wanted.from - (wanted.from - origin_frame) % loop->frames;
    if (start_frame > wanted.from) start_frame -= loop->frames;
    for (; start_frame < wanted.to; start_frame += loop->frames)
        visit_segments(self, span, (frame_range){start_frame, start_frame + loop->frames}, loop->segment_frames, count);
}

/* `span` has the bounds and the fades of what the cue is part of. */
static void visit_cue(const walk *self, score_span span, const cue *one, const song_shape *bank) {
    span.frames = frames_in_both(span.frames, (frame_range){one->start_frame, one->end_frame});
    span.layers = 1;
    span.song_id = bank->id;
    span.arrangement = one->index;
    span.cue = one;
    visit_loop(self, span, &bank->arrangements[one->index], one->start_frame);
}

static void visit_triggered_cues(const walk *self) {
    const overlays *over = &self->music->over;
    for (const cue *one = over->cues; one < over->cues + over->cue_count; one++) {
        const song_shape *bank = one->end_frame > self->range.from ? score_find_bank(self->music, one->bank_id) : NULL;
        if (!bank || one->index >= bank->arrangement_count) continue;
        const bool is_cut = one->end_frame - one->start_frame != bank->arrangements[one->index].frames;
        visit_cue(self,
                  (score_span){.frames = {-FOR_EVER, FOR_EVER},
                               .fall = {one->end_frame, is_cut ? CUE_CUT_FRAMES : 0},
                               .first_scene = over->scene_count,
                               .gain = 1},
                  one, bank);
    }
}

static void visit_scatter(const walk *self, score_span span) {
    const timeline_entry *entry = span.entry;
    const song_shape *bank = score_find_bank(self->music, entry->song->cue_bank_id);
    const frame_range wanted = frames_in_both(span.frames, self->range);
    for (int rule = 0; bank && rule < entry->song->scatter_count; rule++) {
        int64_t slots[2];
        cue drawn;
        scatter_find_slots(&entry->song->scatters[rule], bank, timeline_age_at(entry, wanted.from),
                           timeline_age_at(entry, wanted.to), slots);
        for (int64_t slot = slots[0]; slot <= slots[1]; slot++)
            if (scatter_draw(self->music, entry, rule, bank, slot, wanted.from, wanted.to, &drawn, &span.gain))
                visit_cue(self, span, &drawn, bank);
    }
}

/* The entry's last pass that ends after the entry's start and no later than `frame`. */
static bool find_ended_pass(const timeline_entry *entry, int64_t frame, timeline_pass *ended) {
    if (frame <= entry->start_frame) return false;
    const int64_t boundary = timeline_pass_at(entry, frame).start_frame;
    if (boundary <= entry->start_frame) return false;
    *ended = timeline_pass_at(entry, boundary - 1);
    return true;
}

/* What sounds beside a pass: the tail of the last one that was played to its end, in this entry or in `before`, which
 * may be NULL. A stop, another song or the end of another pass ends it. */
static void visit_tail(const walk *self, score_span span, const timeline_entry *before) {
    const song_shape *song = span.entry->song;
    timeline_pass ended;
    if (!find_ended_pass(span.entry, span.frames.from, &ended) &&
        !(before && find_ended_pass(before, span.entry->start_frame, &ended)))
        return;
    span.arrangement = ended.arrangement;
    span.index = song_shape_segment_count(song, ended.arrangement);
    visit_segments(self, span, (frame_range){ended.end_frame, ended.end_frame + song->tail_frames[ended.arrangement]},
                   song->arrangements[ended.arrangement].segment_frames,
                   song_shape_stored_count(song, ended.arrangement) - span.index);
}

static bool has_tails(const song_shape *song) {
    for (int i = 0; i < song->arrangement_count; i++)
        if (song->tail_frames[i]) return true;
    return false;
}

/* The span lies within the pass. */
static void visit_pass(const walk *self, score_span span, const timeline_pass *pass, const timeline_entry *before) {
    const song_shape *song = span.entry->song;
    layer_set in_step = span.layers;
    span.arrangement = pass->arrangement;
    for (layer_set left = in_step; left; left &= left - 1) {
        const int layer = __builtin_ctzll(left);
        if (!song_shape_is_free(song, layer)) continue;
        in_step ^= span.layers = (layer_set)1 << layer;
        visit_loop(self, span, &song->free_loops[layer], -timeline_age_at(span.entry, 0));
    }
    span.layers = in_step;
    visit_segments(self, span, (frame_range){pass->start_frame, pass->end_frame},
                   song->arrangements[pass->arrangement].segment_frames,
                   song_shape_segment_count(song, pass->arrangement));
    if (has_tails(song)) visit_tail(self, span, before);
}

/* `played` has the entry, the frames in which it is heard, and its fades. */
static void visit_entry(const walk *self, score_span played, const timeline_entry *before) {
    const seating *seats = &self->music->seats;
    const song_shape *song = played.entry->song;
    played.song_id = song->id;
    for (const seat_place *place = seats->places, *end = place + seats->count; place < end; place++) {
        score_span span = played;
        const frame_range seated = frames_in_both(
            played.frames, (frame_range){place->start_frame, place + 1 < end ? place[1].start_frame : FOR_EVER});
        const frame_range wanted = frames_in_both(seated, self->range);
        if (!frames_exist(wanted)) continue;
        span.frames = seated;
        if (self->parts & SPANS_OF_CUES && song->scatter_count) visit_scatter(self, span);
        if (!(self->parts & SPANS_OF_LAYERS)) continue;
        span.layers = score_layers(self->music, *place, song);
        span.own_layers = score_own_layers(self->music, *place, song);
        span.pinned = place->mode == SEATS_PINNED;
        span.side = song->layer_count == 1 ? self->music->side : SIDE_BOTH;
        for (int64_t frame = wanted.from; span.layers && frame < wanted.to; frame = span.frames.to) {
            const timeline_pass pass = timeline_pass_at(span.entry, frame);
            span.frames = frames_in_both(seated, (frame_range){pass.start_frame, pass.end_frame});
            visit_pass(self, span, &pass, before);
        }
    }
}

static slow_fade rise_of(const timeline_entry *entry) {
    return (slow_fade){entry->start_frame + entry->overlap_frames, entry->overlap_frames};
}

static void visit_timeline(const walk *self) {
    const timeline *line = &self->music->timeline;
    for (const timeline_entry *entry = line->entries, *end = entry + line->count;
         entry < end && entry->start_frame < self->range.to; entry++) {
        if (!timeline_entry_sounds(entry)) continue;
        const timeline_entry *next = entry + 1 < end ? entry + 1 : NULL;
        score_span played = {.frames = {entry->start_frame, next ? next->start_frame : FOR_EVER},
                             .rise = rise_of(entry),
                             .entry = entry};
        if (next && timeline_entry_sounds(next) && next->overlap_frames) {
            played.fall = rise_of(next);
            played.frames.to = next + 1 < end && next[1].start_frame < played.fall.end_frame ? next[1].start_frame
                                                                                             : played.fall.end_frame;
        }
        const bool takes_tail =
            entry > line->entries && entry[-1].playing && entry[-1].song == entry->song && !entry->overlap_frames;
        if (played.frames.to > self->range.from) visit_entry(self, played, takes_tail ? entry - 1 : NULL);
    }
}

static void visit_scenes(const walk *self) {
    for (int i = 0; i < self->music->over.scene_count; i++) {
        const called_scene *called = &self->music->over.scenes[i];
        if (!called->entry.song) continue;
        visit_entry(self,
                    (score_span){.frames = {called->entry.start_frame, called->end_frame},
                                 .rise = rise_of(&called->entry),
                                 .fall = {called->end_frame, called->fall_frames},
                                 .first_scene = i + 1,
                                 .entry = &called->entry},
                    NULL);
    }
}

void spans_visit(const score *music, int parts, frame_range range, span_visitor *visit, void *context) {
    const walk self = {music, parts, range, visit, context};
    if (parts & SPANS_OF_TIMELINE) visit_timeline(&self);
    if (parts & SPANS_OF_OVERLAYS) visit_scenes(&self);
    if (parts & SPANS_OF_OVERLAYS && parts & SPANS_OF_CUES) visit_triggered_cues(&self);
}
