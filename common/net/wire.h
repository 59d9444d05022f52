/* The parts of messages and saved state that more than one program writes or reads. See docs/protocol.md.
 * Readers take untrusted input, and leave a result as it was when its key is absent. */
#pragma once

#include <jansson.h>
#include <libwebsockets.h>

#include "core/music/seats.h"
#include "core/music/timeline.h"
#include "song/song.h"

enum {
    PROTOCOL_VERSION = 1,
    SPEAKER_MAX_NAME_BYTES = 64,
    MAX_SPEAKER_MESSAGE_BYTES = 4096, /* from a speaker, and the body of an API request */
    MAX_SERVER_MESSAGE_BYTES = 65536,
    WIRE_MAX_DEPTH = 16,
    REPORT_INTERVAL_MS = 1000, /* unless the server asks for fewer */
    FULL_VOLUME = 100,
};

/* One speaker's own sound. */
typedef struct {
    double volume; /* 0 to 100 */
    bool muted;
    double trim_ms;
} speaker_settings;

#define DEFAULT_SETTINGS ((speaker_settings){.volume = FULL_VOLUME})

extern const char *const SEAT_MODE_NAMES[], *const SWITCH_POINT_NAMES[]; /* each ends with NULL */
extern const char *const DEALT_MODE_NAMES[]; /* the modes in which a seat alone decides its layers */

/* One JSON object. NULL on failure. */
json_t *wire_parse(const char *bytes, size_t size, failure *why);

/* Takes over `value`, and returns its compact text for the caller to free. */
char *wire_dump(json_t *value);

/* Each takes over what it sends. False if the connection is broken. */
bool wire_send(struct lws *connection, json_t *message);
bool wire_send_text(struct lws *connection, char *text);

/* A failure as a JSON string, even if it quotes bytes that are not UTF-8. */
json_t *wire_failure(const failure *why);

/* Likewise any other line for the user, cut to the length of a failure. */
__attribute__((format(printf, 1, 2))) json_t *wire_line(const char *format, ...);

/* The text at a key, or "". */
const char *wire_text(const json_t *object, const char *key);

/* The number at a key, or 0. */
double wire_number(const json_t *object, const char *key);

bool wire_read_flag(const json_t *object, const char *key, bool *flag, failure *why);

/* The index of the text among `choices`, which ends with NULL. */
bool wire_read_choice(const json_t *object, const char *key, const char *const choices[], int *choice, failure *why);

bool wire_check_protocol(int speakers, int servers, failure *why);

bool wire_check_speaker_name(const char *name, failure *why);

/* Adds the settings' keys to an object, and returns it. */
json_t *wire_add_settings(json_t *object, const speaker_settings *settings);
bool wire_read_settings(const json_t *object, speaker_settings *settings, failure *why);

/* The song that a timeline entry's shape belongs to. */
const song *wire_song_of(const timeline_entry *entry);
const song *wire_song_of_shape(const song_shape *shape);

json_t *wire_timeline(const timeline *plan);

/* `find_song` may return NULL, which makes the entry silent. */
bool wire_read_timeline(const json_t *entries, const song *(*find_song)(const hash *id), timeline *plan, failure *why);

json_t *wire_seating(const seating *seats);
bool wire_read_seating(const json_t *places, seating *seats, failure *why);
