/* What a guest fetches, in the page's order: the page, the manifest, the segments that the scene builder needs, and
 * then the rest of its layer. The crowd follows one song, the first that it meets. */
#pragma once

#include "tools/load/guest.h"

void downloads_init(guest *self);

/* Each starts to fetch what is missing. Once that has come, it calls guest_connect() or guest_offer_state(). */
bool downloads_have_page(guest *self);
bool downloads_have_song(guest *self, const char *id);

const song *downloads_find_song(const hash *id);

/* Returns whether it has what it should be playing. */
bool downloads_update(guest *self);
