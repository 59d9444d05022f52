#include "core/music/score.h"

#include <stddef.h>

/* Beyond any valid frame, with room for sums. */
static const int64_t FOR_EVER = INT64_C(1) << 60;

float score_gain_of_volume(double volume) {
    return volume >= 100 ? 1 : volume > 0 ? (float)(volume * volume / 1e4) : 0;
}

void score_set_gains(score *music, double master_volume, double own_volume, const double levels[SONG_MAX_LAYERS]) {
    const float gain = score_gain_of_volume(master_volume) * score_gain_of_volume(own_volume);
    music->effects_gain = gain;
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++)
        music->layer_gains[layer] = gain * score_gain_of_volume(levels[layer]);
}

layer_set score_layers(const score *music, seat_place place, const song_shape *song) {
    if (place.mode != SEATS_PINNED) return seats_layers(place, song->layer_count);
    return routing_pinned_layers(&music->routes, song->id, ROUTING_ANY_OUTPUT) &
           ~(layer_set)0 >> (SONG_MAX_LAYERS - song->layer_count);
}

static void narrow(score_span *span, int64_t start_frame, int64_t end_frame) {
    if (start_frame > span->start_frame) span->start_frame = start_frame;
    if (end_frame < span->end_frame) span->end_frame = end_frame;
}

/* Bounds the span by the entry and the place in force, and sets its layers. Returns the entry if it sounds, or with
 * `is_outgoing` the one that fades out under it. */
static const timeline_entry *begin_span(const score *music, int64_t frame, bool is_outgoing, score_span *span) {
    const timeline *line = &music->timeline;
    const seating *seats = &music->seats;
    const int entry_index = timeline_index_at(line, frame), place_index = seating_index_at(seats, frame);
    *span = (score_span){.start_frame = -FOR_EVER, .end_frame = FOR_EVER};
    if (entry_index + 1 < line->count) narrow(span, -FOR_EVER, line->entries[entry_index + 1].start_frame);
    if (place_index + 1 < seats->count) narrow(span, -FOR_EVER, seats->places[place_index + 1].start_frame);
    if (entry_index < 0 || place_index < 0 || !timeline_entry_sounds(&line->entries[entry_index])) return NULL;

    const timeline_entry *entry = &line->entries[entry_index];
    narrow(span, entry->start_frame, FOR_EVER);
    narrow(span, seats->places[place_index].start_frame, FOR_EVER);
    span->overlap_end = entry->start_frame + entry->overlap_frames;
    span->overlap_frames = is_outgoing ? -entry->overlap_frames : entry->overlap_frames;
    if (is_outgoing && (frame >= span->overlap_end || !entry_index || !timeline_entry_sounds(--entry))) return NULL;
    if (is_outgoing) narrow(span, -FOR_EVER, span->overlap_end);
    span->side = entry->song->layer_count == 1 ? music->side : SIDE_BOTH;
    span->layers = score_layers(music, seats->places[place_index], entry->song);
    span->pinned = seats->places[place_index].mode == SEATS_PINNED;
    span->song_id = entry->song->id;
    return entry;
}

/* Narrows the span to the one of `count` segments, laid over a range of frames, that holds `frame`. */
static void pick_segment(score_span *span, const song_shape *song, int count, int64_t start_frame, int64_t end_frame,
                         int64_t frame) {
    const int64_t length = song->arrangements[span->arrangement].segment_frames;
    const int index = (int)((frame - start_frame) / length);
    span->index = index < count ? index : count - 1;
    span->segment_frame = start_frame + span->index * length;
    narrow(span, span->segment_frame, span->index < count - 1 ? span->segment_frame + length : end_frame);
}

static score_span find_span(const score *music, int64_t frame, bool is_outgoing) {
    score_span span;
    const timeline_entry *entry = begin_span(music, frame, is_outgoing, &span);
    if (!entry) return span;
    const timeline_pass pass = timeline_pass_at(entry, frame);
    span.arrangement = pass.arrangement;
    pick_segment(&span, entry->song, song_shape_segment_count(entry->song, pass.arrangement), pass.start_frame,
                 pass.end_frame, frame);
    return span;
}

score_span score_span_at(const score *music, int64_t frame) { return find_span(music, frame, false); }

score_span score_outgoing_at(const score *music, int64_t frame) { return find_span(music, frame, true); }

/* The entry's last pass that ends after the entry's start and no later than `frame`. */
static bool find_ended_pass(const timeline_entry *entry, int64_t frame, timeline_pass *ended) {
    if (frame <= entry->start_frame) return false;
    const int64_t boundary = timeline_pass_at(entry, frame).start_frame;
    if (boundary <= entry->start_frame) return false;
    *ended = timeline_pass_at(entry, boundary - 1);
    return true;
}

static bool find_ringing_pass(const timeline *line, const timeline_entry *entry, int64_t frame, timeline_pass *ended) {
    if (find_ended_pass(entry, frame, ended)) return true;
    return entry > line->entries && entry[-1].playing && entry[-1].song == entry->song &&
           find_ended_pass(entry - 1, entry->start_frame, ended);
}

static bool has_tails(const song_shape *song) {
    for (int i = 0; i < song->arrangement_count; i++)
        if (song->tail_frames[i]) return true;
    return false;
}

score_span score_tail_at(const score *music, int64_t frame) {
    score_span span;
    const timeline_entry *entry = begin_span(music, frame, false, &span);
    if (!entry) return span;
    const song_shape *song = entry->song;
    if (has_tails(song)) {
        timeline_pass ended;
        narrow(&span, -FOR_EVER, timeline_pass_at(entry, frame).end_frame);
        if (find_ringing_pass(&music->timeline, entry, frame, &ended) &&
            frame < ended.end_frame + song->tail_frames[ended.arrangement]) {
            const int first = song_shape_segment_count(song, ended.arrangement);
            span.arrangement = ended.arrangement;
            pick_segment(&span, song, song_shape_stored_count(song, ended.arrangement) - first, ended.end_frame,
                         ended.end_frame + song->tail_frames[ended.arrangement], frame);
            span.index += first;
            return span;
        }
    }
    span.layers = 0;
    return span;
}

static int list_span(const score_span *span, segment_key *keys, int count, int max_keys) {
    for (layer_set layers = span->layers; layers && count < max_keys; layers &= layers - 1) {
        const segment_key key = {span->song_id, span->arrangement, __builtin_ctzll(layers), span->index};
        if (!segment_key_is_among(key, keys, count)) keys[count++] = key;
    }
    return count;
}

int score_list_segments(const score *music, int64_t from_frame, int64_t to_frame, segment_key *keys, int count,
                        int max_keys) {
    for (int64_t frame = from_frame; frame < to_frame;) {
        const score_span spans[] = {score_span_at(music, frame), score_outgoing_at(music, frame),
                                    score_tail_at(music, frame)};
        frame = FOR_EVER;
        for (size_t i = 0; i < sizeof spans / sizeof *spans; i++) {
            count = list_span(&spans[i], keys, count, max_keys);
            if (spans[i].end_frame < frame) frame = spans[i].end_frame;
        }
    }
    return count;
}
