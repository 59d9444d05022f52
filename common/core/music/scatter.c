#include "core/music/scatter.h"

#include <math.h>

#include "core/dice.h"

static int64_t slot_frames(const scatter_rule *rule) {
    return (rule->shortest_gap_frames + rule->longest_gap_frames) / 2;
}

void scatter_find_slots(const scatter_rule *rule, const song_shape *bank, int64_t from_age, int64_t to_age,
                        int64_t slots[2]) {
    int64_t longest = 0;
    for (int i = 0; i < bank->arrangement_count; i++)
        if (rule->cues >> i & 1 && bank->arrangements[i].frames > longest) longest = bank->arrangements[i].frames;
    const int64_t slot = slot_frames(rule), most = SCATTER_MAX_OVERLAP * slot;
    const int64_t first = (from_age - (longest < most ? longest : most)) / slot - 1;
    slots[0] = first < 0 ? 0 : first;
    slots[1] = to_age / slot;
}

static int draw_cue(uint64_t cues, dice *chance) {
    for (int skipped = dice_below(chance, __builtin_popcountll(cues)); skipped; skipped--) cues &= cues - 1;
    return __builtin_ctzll(cues);
}

static float draw_between(float least, float most, dice *chance) {
    return least + (most - least) * (float)dice_share(chance);
}

bool scatter_draw(const score *music, const timeline_entry *entry, int rule_index, const song_shape *bank, int64_t slot,
                  int64_t from_frame, int64_t to_frame, cue *drawn, float *gain) {
    const scatter_rule *rule = &entry->song->scatters[rule_index];
    dice chance = {.seed = dice_mix(dice_mix(~entry->seed, (uint32_t)rule_index), (uint32_t)slot)};
    /* Each is late by up to half the range, so two in a row are between the shortest and the longest gap apart. */
    const double lateness = dice_share(&chance) * (double)(rule->longest_gap_frames - rule->shortest_gap_frames) / 2;
    drawn->index = draw_cue(rule->cues, &chance);
    if (drawn->index >= bank->arrangement_count) return false;
    drawn->bank_id = bank->id;
    drawn->start_frame = slot * slot_frames(rule) + (int64_t)lateness - timeline_age_at(entry, 0);
    drawn->end_frame = drawn->start_frame + bank->arrangements[drawn->index].frames;
    drawn->outputs = UINT64_MAX;
    drawn->path.count = 0;
    if (drawn->end_frame <= from_frame || drawn->start_frame >= to_frame) return false;
    *gain = exp2f(draw_between(rule->least_gain_db, rule->most_gain_db, &chance) / 6.0206F);
    if (rule->where == SCATTER_EVERYWHERE || !music->floor.exists) return true;
    if (!music->floor.layout.count) return false;
    floor_point corners[2] = {rule->corners[0], rule->corners[1]}, at;
    if (rule->where == SCATTER_ANYWHERE) panning_bounds(&music->floor.layout, corners);
    at.x_m = draw_between(corners[0].x_m, corners[1].x_m, &chance);
    at.y_m = draw_between(corners[0].y_m, corners[1].y_m, &chance);
    drawn->path = (sound_path){.count = 1, .style = music->floor.style, .stops = {{0, at}}};
    return true;
}
