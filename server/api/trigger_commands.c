/* Cues, scenes, and the places of sounds. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/music/requests.h"
#include "server/api/handlers.h"
#include "server/exhibit/config_file.h"
#include "server/exhibit/cues.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/moves.h"
#include "server/exhibit/opening.h"
#include "server/exhibit/scenes.h"

/* NULL after failing the call. */
static const char *read_name(api_call *call, const char *key) {
    char *copy = NULL;
    const bool ok = fields_name(call->body, key, &copy, &call->why);
    free(copy);
    return ok ? fields_text(call->body, key) : NULL;
}

json_t *api_play_effect(api_call *call) {
    static const char *const TIMINGS[] = {[CUE_NOW] = "now", [CUE_ON_BEAT] = "beat", [CUE_ON_BAR] = "bar", NULL};
    cue_request request = {.name = read_name(call, "effect"), .place = call->body};
    int timing = CUE_NOW;
    bool is_ignored;
    if (!request.name || (json_object_get(call->body, "group") && !(request.group = read_name(call, "group"))) ||
        !fields_flag(call->body, "everywhere", &request.is_everywhere, &call->why) ||
        !fields_choice(call->body, "on", TIMINGS, &timing, &call->why))
        return NULL;
    /* A sensor must not ring all night, but an installer may try a cue then. Only OSC has no HTTP request. */
    if (!call->request && opening_is_closed(call->session))
        return REFUSE(call, "not_playing", "%s is closed, so it plays no cue that is triggered by OSC",
                      session_name(call->session));
    request.timing = (cue_timing)timing;
    const frame_time frame = cues_play(call->session, request, call->now, &is_ignored, &call->why);
    if (frame == REQUEST_REFUSED) return NULL;
    return json_pack("{so sb}", "in_seconds", wire_seconds(frame - call->now), "ignored", is_ignored);
}

json_t *api_stop_effects(api_call *call) {
    cues_stop(call->session, call->now);
    return json_object();
}

json_t *api_call_scene(api_call *call) {
    const char *name = read_name(call, "scene");
    const frame_time frame =
        name ? scenes_call(call->session, name, call->body, call->now, &call->why) : REQUEST_REFUSED;
    return frame == REQUEST_REFUSED ? NULL : json_pack("{so}", "in_seconds", wire_seconds(frame - call->now));
}

json_t *api_end_scene(api_call *call) {
    scenes_end(call->session, call->now);
    return json_object();
}

json_t *api_get_sounds(api_call *call) { return json_pack("{so}", "sounds", moves_describe(call->session, call->now)); }

json_t *api_place_sound(api_call *call) {
    const char *name = read_name(call, "name");
    if (!name) return NULL;
    if (json_object_size(call->body) == 1) {
        if (!config_check_sound(name, &LIBRARY_SONGS, &call->why)) return NULL;
        moves_release(call->session, name, call->now);
        return json_object();
    }
    config_place place = moves_find_place(call->session, name, call->now);
    place.seconds = 0;
    const bool ok = config_read_place(call->body, &place, &call->why) &&
                    moves_place(call->session, name, &place, call->now, &call->why);
    return ok ? json_object() : NULL;
}

/* A key with null is taken out, and so is a sound that has only its name left. */
static void edit_sound(json_t *session, const char *name, json_t *changes) {
    if (!json_object_get(session, "sounds")) json_object_set_new(session, "sounds", json_array());
    json_t *sounds = json_object_get(session, "sounds"), *value;
    size_t index = 0;
    while (index < json_array_size(sounds) && strcasecmp(fields_text(json_array_get(sounds, index), "name"), name) != 0)
        index++;
    if (index == json_array_size(sounds)) json_array_append_new(sounds, json_pack("{ss}", "name", name));
    json_t *sound = json_array_get(sounds, index);
    const char *key;
    if (json_is_array(json_object_get(changes, "position"))) json_object_del(sound, "path");
    if (json_is_array(json_object_get(changes, "path"))) json_object_del(sound, "position");
    json_object_foreach(changes, key, value) {
        if (strcmp(key, "name") != 0) json_object_set(sound, key, value);
        if (json_is_null(value)) json_object_del(sound, key);
    }
    if (json_object_size(sound) == 1) json_array_remove(sounds, index);
    if (!json_array_size(sounds)) json_object_del(session, "sounds");
}

json_t *api_change_sound(api_call *call) {
    const char *name = read_name(call, "name");
    json_t *draft = name ? config_file_draft(&call->why) : NULL;
    if (!draft) return NULL;
    const bool gives_place =
        json_is_array(json_object_get(call->body, "position")) || json_is_array(json_object_get(call->body, "path"));
    edit_sound(listed_draft_session(draft, call->session), name, call->body);
    return api_finish_edit(call, draft, !gives_place || config_check_sound(name, &LIBRARY_SONGS, &call->why),
                           api_get_sounds);
}
