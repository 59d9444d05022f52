/* The host's faders: the master's, and each layer's. A layer's belongs to its song, through new versions, and goes
 * back to rest once another song plays. */
#pragma once

#include "server/session/services.h"

double mix_volume(const struct session *self);
bool mix_is_muted(const struct session *self);

/* Takes "volume" and "muted" from an object, and changes nothing if one is wrong. */
bool mix_change_master(struct session *self, const json_t *changes, frame_time now, failure *why);
bool mix_check_master(const json_t *changes, failure *why);

/* Likewise "level", "muted" and "solo", for the "layer" of that name or number. */
bool mix_change_layer(struct session *self, const json_t *changes, frame_time now, failure *why);

/* A list of each layer's name and fader. */
json_t *mix_describe_layers(const struct session *self, const song *packed);

/* A list of each sounding layer's level once mutes and solos have had their say. NULL if all are full. */
json_t *mix_heard_levels(const struct session *self, frame_time now);

void mix_tick(struct session *self, frame_time now);
