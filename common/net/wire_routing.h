/* The parts of a state that place a speaker in an exhibit: its outputs and its pinned layers. */
#pragma once

#include "core/music/routing.h"
#include "net/wire.h"

enum { HIGH_PASS_MIN_HZ = 20, HIGH_PASS_MAX_HZ = 2000 };

json_t *wire_output(output_route route);
json_t *wire_layers(layer_set layers);
json_t *wire_point(floor_point point);

/* From the "outputs" and "pins" of a state's "speaker". */
bool wire_read_routing(const json_t *own_part, routing *routes, failure *why);
