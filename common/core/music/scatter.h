/* The cues that a song plays by itself. A rule divides the song's age into slots as long as its mean gap, and each slot
 * has one cue, so any stretch can be found without those before it. Real-time safe. */
#pragma once

#include "core/music/score.h"

/* The first and the last slot whose cue may sound between two ages. */
void scatter_find_slots(const scatter_rule *rule, const song_shape *bank, int64_t from_age, int64_t to_age,
                        int64_t slots[2]);

/* The cue of a slot of the entry's rule with that index, and its gain. False if this speaker has no part in it, or if
 * it is not heard between the two frames. */
bool scatter_draw(const score *music, const timeline_entry *entry, int rule_index, const song_shape *bank, int64_t slot,
                  int64_t from_frame, int64_t to_frame, cue *drawn, float *gain);
