/* An exhibit's config file, read and checked. See docs/exhibits.md. Text and JSON values point into `root`. */
#pragma once

#include "core/music/floor_plan.h"
#include "core/music/playlist.h"
#include "net/ip_number.h"
#include "net/wire_routing.h"

enum {
    CONFIG_VERSION = 1,
    CONFIG_MAX_BYTES = 1 << 20,
    CONFIG_MAX_SESSIONS = 32,
    CONFIG_MAX_OUTPUTS = PANNING_MAX_POINTS, /* in a session */
    CONFIG_MAX_ADDRESSES = 32,
    CONFIG_USUAL_FADE_S = 5,
    CONFIG_MAX_SOUNDS = FLOOR_MAX_PATHS,
    CONFIG_MAX_OBJECT = 128,
    CONFIG_MAX_SCENES = 64,
    CONFIG_MAX_SCENE_SONGS = ROUTING_MAX_SONGS / 2,
    CONFIG_MAX_SCENE_S = 86400,
    CONFIG_USUAL_SCENE_FADE_S = 2,
};

typedef struct {
    const char *name, *group; /* each may be NULL */
    bool has_channel, has_position, keeps_awake;
    output_route route;
    floor_point position;
    double gain_db, delay_ms;
    const json_t *layers; /* a name or a number from 1, or a list of them; may be NULL */
} config_output;

typedef struct {
    const char *name, *id; /* `id` may be NULL */
    const char *board;     /* the name that its board goes by */
    json_t *object;        /* which may have a "volume" and a "trim_ms" */
    int output_count;
    config_output *outputs;
} config_speaker;

typedef struct {
    const char *song, *arrangement; /* `song` is NULL for a pause, and `arrangement` may be */
    int repeat, weight;
    double pause_s[2]; /* the least and the most */
} config_item;

/* Where a sound is or goes, as a user gives it. */
typedef struct {
    int count; /* 0 for no place */
    floor_point points[PATH_MAX_POINTS];
    double seconds; /* 0 if it is not given */
    panning_style style;
} config_place;

/* A layer or a cue that has a place. */
typedef struct {
    const char *name;
    json_t *object;
    int adm_object; /* from 1; or 0 */
    config_place place;
} config_sound;

typedef struct {
    const char *name, *song,
        *arrangement;       /* with no song it is the one that is playing; one of those two may be NULL */
    double seconds, fade_s; /* 0 seconds is once through */
} config_scene;

typedef struct config_session {
    json_t *object;
    const char *name;
    int mode; /* a seat_mode, or -1 to leave it to the host */
    bool attract, is_shuffled;
    double fade_s, cross_fade_s;
    int seed; /* 0 if it gives none */
    panning_style style;
    json_t *hours; /* NULL for always */
    int item_count, speaker_count, sound_count, scene_count;
    config_sound *sounds;
    config_scene *scenes;
    config_item *items;
    config_speaker *speakers;
} config_session;

typedef enum { HOOK_START, HOOK_STOP, HOOK_FAULT, HOOK_RECOVERED, HOOK_COUNT } hook_event;
typedef enum { TRUST_AUTO, TRUST_SYSTEM, TRUST_CONSOLE } clock_trust;

typedef struct {
    int port; /* 0 for off */
    int allowed_count;
    struct in6_addr allowed[CONFIG_MAX_ADDRESSES]; /* IPv4 ones mapped */
} config_osc;

typedef struct {
    json_t *root;
    const char *time_zone; /* NULL for the machine's */
    clock_trust trust;
    double volume_ceiling;
    const json_t *hooks[HOOK_COUNT]; /* each NULL, a program's path, or a list of that and its arguments */
    config_osc osc;
    int session_count;
    config_session *sessions;
    failure doubt; /* about the first thing that probably does not mean what its writer meant; empty for none */
} config;

extern const char *const HOOK_NAMES[], *const POLARITY_NAMES[]; /* each ends with NULL */

/* The keys of one output's sound, to end a list with. */
#define CONFIG_SOUND_KEYS "layers", "position", "gain_db", "delay_ms", "polarity", "high_pass_hz", "keep_awake", NULL

/* In place of a layer, the whole mix. A layer of that name comes first. */
#define CONFIG_ALL_LAYERS "all"

/* The songs that a config may name. */
typedef struct {
    const song *(*find)(const char *title, failure *why);
    const song *(*at)(int index); /* NULL past the last */
} config_songs;

/* What is checked against the world outside the file, which may have changed since it was accepted. */
typedef struct {
    const config_songs *songs; /* may be NULL */
    bool hooks;
    bool doubts;     /* refuses what would otherwise go into the config's `doubt` */
    bool omits_line; /* from an error, for text that is in no file */
} config_checks;

/* `text` ends with a zero byte after `size`. NULL on failure, which names the line and the key. */
config *config_parse(const char *text, size_t size, config_checks checks, failure *why);

/* Accepts NULL. */
void config_free(config *self);

/* NULL for no hook. */
const char *config_hook_program(const json_t *hook);

/* Which of a song's layers these are. */
layer_set config_layers(const json_t *layers, const song *packed);

/* A new list of them, however they were written. */
json_t *config_layer_list(const json_t *layers);

/* Whether any of its outputs has a layer of this song. */
bool config_plays(const config_session *setup, const song *packed);

/* Whether it has any layers of its own. */
bool config_is_pinned(const config_speaker *entry);

/* Whether one of the songs that the session plays has this one. */
bool config_check_layer(const config_session *within, const json_t *layer, const config_songs *songs, failure *why);

/* Reads "position" or "path", "seconds", "width_m" and "rolloff_db". A key that is absent leaves its part as it was. */
bool config_read_place(const json_t *object, config_place *place, failure *why);

/* Likewise "seconds" and "fade_s". */
bool config_read_scene_times(const json_t *object, config_scene *read, failure *why);

/* Whether a built-in cue, or a layer or a cue of some song, has this name. */
bool config_check_sound(const char *name, const config_songs *songs, failure *why);

/* Whether this item of a playlist is well formed, and in the library. */
bool config_check_item(json_t *item, const config_songs *songs, failure *why);

/* Whether it is a time zone, and keeps the summer time that its users would expect. */
bool config_check_zone(const char *name, failure *why);

/* Whether two values of a config mean the same: 180 and 180.0 do. Either may be NULL. */
bool config_equal(const json_t *a, const json_t *b);

/* As people would lay it out, for the caller to free. */
char *config_print(const json_t *root);
