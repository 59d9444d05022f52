/* Fills the cache, one file at a time, with all that this seat may come to play. */
#pragma once

#include "core/music/scene_builder.h"

/* Tells the cache what the score still needs. Call it before loading anything for a new score. */
void prefetch_protect(const scene_builder *builder, const shelf_needs *needs);

/* Starts on the next file, if there is one and the cache is worth trying. `done` is then called, on the loop. */
void prefetch_next(const score *music, const shelf_needs *needs, void (*done)(bool ok));

bool prefetch_is_busy(void);

/* Whether the cache has all that it will get. */
bool prefetch_is_over(const score *music, const shelf_needs *needs);
