/* The latest edits of the config, so that each can be undone by itself, whatever else has been edited since. They are
 * not kept through a restart. */
#pragma once

#include <jansson.h>

#include "os/failure.h"
#include "os/hash.h"

enum { CONFIG_HISTORY_EDITS = 50 };

/* Returns the edit's name. The oldest makes way. */
hash config_history_add(const json_t *before, const json_t *after);

/* A new value: `current` without that edit. NULL on failure, as when what it changed has been changed again. */
json_t *config_history_revert(const char *edit, const json_t *current, failure *why);

void config_history_free(void);
