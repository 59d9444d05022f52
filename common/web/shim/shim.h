/* What the files that export the core to JavaScript share. One module is one speaker, on one thread.
 *
 * Local times are the page's milliseconds, frames are doubles, and a function with several results returns the address
 * of a list of doubles, whose names are in core.js. */
#pragma once

#include "core/follower/follower.h"
#include "web/export.h"

static const double NS_PER_MS = 1e6;

extern follower page_follower;

/* A follower_driver's show(). */
void output_show(void *unused, const scene *latest);

/* The latest that it was shown, without the signals. */
const scene *output_music_scene(void);

/* Nothing that only revisions below this point to will be read again. */
uint64_t output_oldest_revision(void);

/* Of when the device plays a frame; 0 while it plays none. */
double output_uncertainty_ns(void);
