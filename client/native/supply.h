/* Gets one file of a song, from the cache or else from the server, checks it, and has it used off the loop. */
#pragma once

#include "os/files.h"
#include "os/hash.h"

typedef struct supply_order {
    hash song_id, name; /* the same, for the manifest */
    /* On another thread. NULL only makes sure that the file is whole in the cache. */
    bool (*use)(struct supply_order *order, const blob *content, failure *why);
    /* On the loop, never before supply_start() returns. A failure has been logged. */
    void (*done)(struct supply_order *order, bool ok);
    bool is_urgent; /* the speaker is silent for want of it */

    blob content;
    bool ok;
    int tries;
    failure why;
} supply_order;

/* The caller sets the first five fields, zeroes the rest, and keeps the order until it is done. */
void supply_start(supply_order *order);

/* False while the latest write to the cache has failed. */
bool supply_can_cache(void);
