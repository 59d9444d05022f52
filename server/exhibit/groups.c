#include "server/exhibit/groups.h"

#include <strings.h>

#include "core/music/score.h"

/* Its index in a list that groups_describe() has made, or the list's size. */
static size_t find(const json_t *list, const char *name) {
    size_t index = 0;
    while (index < json_array_size(list) && strcasecmp(fields_text(json_array_get(list, index), "group"), name) != 0)
        index++;
    return index;
}

static speaker_settings fader_of(const struct session *session, const char *name) {
    const json_t *faders = exhibit_of(session)->group_faders, *set = json_array_get(faders, find(faders, name));
    speaker_settings fader = DEFAULT_SETTINGS;
    if (set) wire_read_settings(set, &fader, &(failure){0});
    return fader;
}

float groups_gain(const struct session *session, const config_output *output) {
    const speaker_settings fader = output->group ? fader_of(session, output->group) : DEFAULT_SETTINGS;
    return fader.muted ? 0 : score_gain_of_volume(fader.volume);
}

json_t *groups_describe(const struct session *session) {
    const config_session *setup = exhibit_of(session)->setup;
    json_t *list = json_array();
    for (int i = 0; setup && i < setup->speaker_count; i++)
        for (int k = 0; k < setup->speakers[i].output_count; k++) {
            const char *name = setup->speakers[i].outputs[k].group;
            if (!name || find(list, name) < json_array_size(list)) continue;
            const speaker_settings fader = fader_of(session, name);
            json_array_append_new(list,
                                  json_pack("{ss sf sb}", "group", name, "volume", fader.volume, "muted", fader.muted));
        }
    return list;
}

bool groups_change(struct session *session, const json_t *changes, frame_time now, failure *why) {
    const char *name = fields_text(changes, "group");
    json_t *faders = groups_describe(session), *changed = json_array_get(faders, find(faders, name));
    speaker_settings fader = fader_of(session, name);
    if (!changed) failure_set_as(why, "unknown_group", "%s has no group called \"%s\"", session_name(session), name);
    if (!changed || !wire_read_settings(changes, &fader, why)) {
        json_decref(faders);
        return false;
    }
    json_object_update_new(changed, json_pack("{sf sb}", "volume", fader.volume, "muted", fader.muted));
    json_decref(exhibit_of(session)->group_faders);
    exhibit_of(session)->group_faders = faders;
    session_report(session, SESSION_CHANGED, NULL, now);
    return true;
}

void groups_restore(struct session *session, const json_t *saved, frame_time now) {
    for (size_t i = 0; i < json_array_size(saved); i++)
        groups_change(session, json_array_get(saved, i), now, &(failure){0});
}
