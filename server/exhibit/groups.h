/* Groups: the outputs that the config gives one name, in any letter case, share a fader and a mute. */
#pragma once

#include "server/exhibit/exhibit_state.h"

/* What an output's group makes of its level, from 0 to 1. */
float groups_gain(const struct session *session, const config_output *output);

/* Takes "volume" and "muted" for the "group", and changes nothing if one is wrong. */
bool groups_change(struct session *session, const json_t *changes, frame_time now, failure *why);

/* A list of each group's name and fader, in the config's order. It is what is saved, too. */
json_t *groups_describe(const struct session *session);

/* Passes over groups that the config no longer has. */
void groups_restore(struct session *session, const json_t *saved, frame_time now);
