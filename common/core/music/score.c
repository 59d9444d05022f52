#include "core/music/score.h"

/* Beyond any valid frame, with room for sums. */
static const int64_t FOR_EVER = INT64_C(1) << 60;

float score_gain_of_volume(double volume) { return (float)(volume * volume / 1e4); }

void score_set_gains(score *music, double master_volume, double own_volume, const double levels[SONG_MAX_LAYERS]) {
    const float gain = score_gain_of_volume(master_volume) * score_gain_of_volume(own_volume);
    for (int layer = 0; layer < SONG_MAX_LAYERS; layer++) music->layer_gains[layer] = gain * score_gain_of_volume(levels[layer]);
}

static void narrow(score_span *span, int64_t start_frame, int64_t end_frame) {
    if (start_frame > span->start_frame) span->start_frame = start_frame;
    if (end_frame < span->end_frame) span->end_frame = end_frame;
}

score_span score_span_at(const score *music, int64_t frame) {
    const timeline *plan = &music->plan;
    const seating *seats = &music->seats;
    const int entry_index = timeline_index_at(plan, frame), place_index = seating_index_at(seats, frame);
    score_span span = {.start_frame = -FOR_EVER, .end_frame = FOR_EVER};
    if (entry_index + 1 < plan->count) narrow(&span, -FOR_EVER, plan->entries[entry_index + 1].start_frame);
    if (place_index + 1 < seats->count) narrow(&span, -FOR_EVER, seats->places[place_index + 1].start_frame);
    if (entry_index < 0 || place_index < 0 || !timeline_entry_sounds(&plan->entries[entry_index])) return span;

    const timeline_entry *entry = &plan->entries[entry_index];
    const timeline_pass pass = timeline_pass_at(entry, frame);
    const int64_t length = entry->song->arrangements[pass.arrangement].segment_frames;
    const int last_index = song_shape_segment_count(entry->song, pass.arrangement) - 1;
    const int index = (int)((frame - pass.start_frame) / length);

    span.layers = seats_layers(seats->places[place_index], entry->song->layer_count);
    span.song_id = entry->song->id;
    span.arrangement = pass.arrangement;
    span.index = index < last_index ? index : last_index;
    span.segment_frame = pass.start_frame + span.index * length;
    narrow(&span, span.segment_frame, span.index < last_index ? span.segment_frame + length : pass.end_frame);
    narrow(&span, entry->start_frame, pass.end_frame);
    narrow(&span, seats->places[place_index].start_frame, FOR_EVER);
    return span;
}

int score_list_segments(const score *music, int64_t from_frame, int64_t to_frame, segment_key *keys, int max_keys) {
    int count = 0;
    for (int64_t frame = from_frame; frame < to_frame;) {
        const score_span span = score_span_at(music, frame);
        for (layer_set layers = span.layers; layers && count < max_keys; layers &= layers - 1) {
            const segment_key key = {span.song_id, span.arrangement, __builtin_ctzll(layers), span.index};
            if (!segment_key_is_among(key, keys, count)) keys[count++] = key;
        }
        frame = span.end_frame;
    }
    return count;
}
