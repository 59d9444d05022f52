/* The parts of a state that place a speaker in an exhibit: its outputs, pinned layers and cues. */
#pragma once

#include "core/music/routing.h"
#include "net/wire.h"

enum { HIGH_PASS_MIN_HZ = 20, HIGH_PASS_MAX_HZ = 2000 };

extern const char *const EFFECT_NAMES[]; /* an engine, then the sprites, then NULL */

json_t *wire_output(output_route route);
json_t *wire_layers(layer_set layers);
json_t *wire_point(floor_point point);
json_t *wire_cue(const cue *one);

/* From the "outputs" and "pins" of a state's "speaker". */
bool wire_read_routing(const json_t *own_part, routing *routes, failure *why);

/* From its "room", which may be NULL. */
bool wire_read_cues(const json_t *room, cue_share *share, failure *why);

/* From "effect" and "path". */
bool wire_read_effect(const json_t *object, cue *one, failure *why);
