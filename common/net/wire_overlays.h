/* The parts of a state for cues, scenes, the floor plan and the playlist that speakers run by themselves. The readers
 * are in wire_overlays_read.c, which pages run too. */
#pragma once

#include "core/follower/messages.h"
#include "net/wire.h"

/* From "width_m" and "rolloff_db". A key that is absent leaves its part as it was. */
bool wire_read_style(const json_t *object, panning_style *style, failure *why);

json_t *wire_path(const sound_path *path);
bool wire_read_path(const json_t *value, sound_path *path, failure *why);

json_t *wire_cue(const cue *one, const hash *bank_id);
bool wire_read_cue(const json_t *value, cue *one, failure *why);

json_t *wire_scene(const called_scene *called, const hash *song_id);
bool wire_read_scene(const json_t *value, called_scene *called, hash *song_id, failure *why);

/* NULL if it has no items. */
json_t *wire_playlist(const playlist *list);

/* From the "floor" of a state's "session" and the "floor_points" of its "speaker". Either may be NULL. */
bool wire_read_floor(const json_t *value, const json_t *own_points, floor_plan *floor, failure *why);

/* All of those, and the songs that stand by, from a state's "session" and "speaker". */
bool wire_read_overlays(const json_t *shared, const json_t *own, state_sound *sound, failure *why);
