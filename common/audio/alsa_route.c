#include "audio/alsa_route.h"

#include <alsa/asoundlib.h>

enum { MAX_DEPTH = 16 };

/* A number or a string, as text. "" if there is none. */
static void read_setting(snd_config_t *node, const char *key, char text[DEVICE_NAME_BYTES]) {
    char *value = NULL;
    if (snd_config_search(node, key, &node) == 0) snd_config_get_ascii(node, &value);
    snprintf(text, DEVICE_NAME_BYTES, "%s", value ? value : "");
    free(value);
}

static bool is_any(const char *type, const char *const types[]) {
    while (*types && strcmp(type, *types) != 0) types++;
    return *types;
}

static void end_at(snd_config_t *node, const char *type, audio_direction direction, alsa_route *route) {
    char device[DEVICE_NAME_BYTES];
    if (strcmp(type, "hw") == 0) {
        route->end = ALSA_TO_CARD;
        read_setting(node, "card", route->target);
        read_setting(node, "device", device);
        route->card = snd_card_get_index(route->target);
        route->device = atoi(device);
    } else if (strcmp(type, "pipewire") == 0) {
        route->end = ALSA_TO_PIPEWIRE;
        read_setting(node, direction == AUDIO_INPUT ? "capture_node" : "playback_node", route->target);
        if (strcmp(route->target, "-1") == 0) route->target[0] = 0;
    } else if (strcmp(type, "pulse") == 0) {
        route->end = ALSA_TO_PULSEAUDIO;
        read_setting(node, "device", route->target);
    } else {
        route->end = ALSA_TO_PLUGIN;
    }
}

static void follow(snd_config_t *node, audio_direction direction, int depth, alsa_route *route);

// NOLINTBEGIN(misc-no-recursion)
static void follow_name(const char *section, const char *name, audio_direction direction, int depth,
                        alsa_route *route) {
    snd_config_t *found;
    if (depth > MAX_DEPTH || snd_config_search_definition(snd_config, section, name, &found) < 0) return;
    follow(found, direction, depth + 1, route);
    snd_config_delete(found);
}

/* A node is a name, a device with a type, or the description of a slave, which has the device in "pcm". */
static void follow(snd_config_t *node, audio_direction direction, int depth, alsa_route *route) {
    static const char *const SHARING[] = {"dmix", "dsnoop", NULL}, *const PLAIN[] = {"empty", "asym", "plug", NULL};
    char type[DEVICE_NAME_BYTES];
    const char *name;
    snd_config_t *next;
    if (snd_config_get_string(node, &name) == 0) {
        follow_name("pcm", name, direction, depth, route);
        return;
    }
    read_setting(node, "type", type);
    const char *side = direction == AUDIO_INPUT ? "capture" : "playback";
    if (snd_config_search(node, !*type ? "pcm" : strcmp(type, "asym") == 0 ? side : "slave", &next) < 0) {
        if (*type && strcmp(type, "asym") != 0) end_at(node, type, direction, route);
        return;
    }
    route->is_shared |= is_any(type, SHARING);
    route->changes_sound |= (*type && !is_any(type, SHARING) && !is_any(type, PLAIN)) ||
                            snd_config_search(node, "ttable", NULL) == 0 ||
                            snd_config_search(node, "bindings", NULL) == 0;
    if (*type && snd_config_get_string(next, &name) == 0)
        follow_name("pcm_slave", name, direction, depth, route);
    else
        follow(next, direction, depth, route);
}
// NOLINTEND(misc-no-recursion)

alsa_route alsa_route_of(const char *name, audio_direction direction) {
    alsa_route route = {.card = -1};
    if (snd_config_update() >= 0) follow_name("pcm", name, direction, 0, &route);
    return route;
}

bool alsa_has_configuration(void) {
    snd_config_t *devices;
    return snd_config_update() >= 0 && snd_config_search(snd_config, "pcm", &devices) == 0 &&
           snd_config_iterator_first(devices) != snd_config_iterator_end(devices);
}
