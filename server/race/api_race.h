/* The API's calls on a session's race. */
#pragma once

#include "server/api.h"

api_handler api_get_race, api_change_race, api_open_race, api_start_race, api_abort_race, api_close_race,
    api_change_racer, api_get_leaderboard, api_clear_leaderboard, api_make_race_ticket;
