/* The host's faders for a whole session. */
#pragma once

#include "net/wire.h"

typedef struct {
    double level; /* 0 to 100 */
    bool muted, solo;
} layer_fader;

typedef struct {
    double volume;
    bool muted;
    uint64_t song_id; /* that the layers are of */
    layer_fader layers[SONG_MAX_LAYERS];
} mix;

/* The layers' faders belong to a song, so they go back to full when it changes. Returns whether it has. */
bool mix_follow_song(mix *faders, const song_shape *playing);

/* Each takes the keys that it knows from an object, and changes nothing if one is wrong. */
bool mix_read_master(const json_t *object, mix *faders, failure *why);
bool mix_read_layer(const json_t *object, layer_fader *fader, failure *why);

/* A list of each layer's name and fader. */
json_t *mix_describe_layers(const mix *faders, const song *packed);

/* A list of each layer's level once mutes and solos have had their say. NULL if all are full. */
json_t *mix_heard_levels(const mix *faders, int layer_count);
