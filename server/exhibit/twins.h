/* Boards that have come with one identity or one listed name. They are marked for as long as two of them are here. */
#pragma once

#include "server/session/session.h"

void twins_note(speaker *one, speaker *other);

/* Several times a second. */
void twins_tick(void);
