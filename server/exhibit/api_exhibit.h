/* The API's calls for exhibits. */
#pragma once

#include "server/api.h"

/* In api_exhibit.c. */
api_handler api_get_exhibit, api_export_config, api_restore_config, api_reload_config, api_set_time, api_get_health,
    api_set_volume;

/* In api_plan.c. */
api_handler api_get_plan, api_list_speaker, api_change_listed, api_unlist_speaker;

/* In api_room.c. */
api_handler api_test_speaker, api_end_test, api_play_effect;

/* For calls on a session or a speaker whose setting the config holds. */
bool api_save_mode(api_call *call);
bool api_save_name(api_call *call);
