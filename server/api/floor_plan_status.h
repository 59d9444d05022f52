/* A session's floor plan as JSON. Each returns a new value. */
#pragma once

#include "exhibit/config.h"
#include "server/session/session.h"

json_t *floor_plan_status(const struct session *session, frame_time now);

/* A list of an output's layers, item for item: as the session's song names them, or else as the config does. */
json_t *floor_plan_layer_names(const struct session *session, const json_t *layers);

/* Names a listed speaker wherever it stands in the list, in a form that fits in a path. */
hash floor_plan_key(const config_speaker *entry);
