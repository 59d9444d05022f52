/* Keeps the shelf stocked with what plays next, and the cache with all that this seat may come to play. */
#pragma once

#include "core/music/scene_builder.h"

/* `changed` is called when the shelf has. */
void loader_init(scene_builder *builder, void (*changed)(void));

/* Call it at least once a second, and whenever the score changes. */
void loader_update(void);

/* Whether what plays now is on the shelf. */
bool loader_is_ready(void);

/* Whether the cache has all that it will get of the songs in the score. */
bool loader_has_fetched_all(void);

/* Starts nothing more. Call it before the loop closes, and loader_free() after. */
void loader_stop(void);
void loader_free(void);
