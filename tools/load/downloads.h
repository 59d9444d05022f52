/* What a guest fetches: the page, and then what its follower asks for. */
#pragma once

#include "tools/load/guest.h"

/* Starts to fetch what is missing. Once that has come, it calls guest_connect(). */
bool downloads_have_page(guest *self);

/* A follower_driver's fetch(), for a guest. A segment is shelved as silence. */
bool downloads_start(void *user, fetch_job *job);
