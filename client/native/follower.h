/* The speaker's side of the protocol: says hello, gives each state to the scene builder, and reports back. */
#pragma once

#include "client/native/identity.h"
#include "core/music/scene_builder.h"

typedef struct {
    const scene_builder *builder;
    bool connected, ready;
    double volume;
    bool muted;
    double uncertainty_ns; /* of the server's clock and the card's together */
} follower_view;

/* Opens the loop. The arguments must outlast it. */
bool follower_start(const char *name, identity *own, failure *why);

/* Once a second. */
void follower_tick(void);

follower_view follower_look(void);

/* Closes the loop. The audio thread must have stopped. */
void follower_stop(void);
