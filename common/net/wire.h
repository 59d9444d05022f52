/* The parts of messages and saved state that more than one program writes or reads. See docs/protocol.md.
 * Readers take untrusted input, and leave a result as it was when its key is absent. */
#pragma once

#include <jansson.h>

#include "core/follower/settings.h"
#include "core/music/seats.h"
#include "core/music/timeline.h"
#include "song/song.h"
#include "json/fields.h"
#include "json/json_text.h"

enum {
    PROTOCOL_VERSION = 1,
    SPEAKER_MAX_NAME_BYTES = 64,
    SPEAKER_ID_DIGITS = 12,
    MAX_SPEAKER_MESSAGE_BYTES = 4096,     /* from a speaker, and the body of an API request */
    MAX_SERVER_MESSAGE_BYTES = 256 << 10, /* twice a state with all the cues and paths that it can hold */
};

extern const char *const SEAT_MODE_NAMES[], *const SIDE_NAMES[], *const SWITCH_POINT_NAMES[]; /* each ends with NULL */
extern const char *const TUNING_SIGNAL_NAMES[];
extern const char *const DEALT_MODE_NAMES[]; /* the modes in which a seat alone decides its layers */

bool wire_check_protocol(int speakers, int servers, failure *why);

bool wire_check_speaker_name(const char *name, failure *why);

/* Adds the settings' keys to an object, and returns it. */
json_t *wire_add_settings(json_t *object, const speaker_settings *settings);
bool wire_read_settings(const json_t *object, speaker_settings *settings, failure *why);

/* A length of time, to the millisecond; 0 if it is negative. */
json_t *wire_seconds(int64_t frames);

json_t *wire_entry(const timeline_entry *entry, const hash *song_id);
json_t *wire_timeline(const timeline *line);

/* 0 if it is no number. */
int64_t wire_read_frame(const json_t *object, const char *key);

/* With the id of its song in place of the song. False if it is malformed. */
bool wire_read_entry(const json_t *value, timeline_entry *entry, hash *song_id);

/* A timeline with the ids of its songs in place of the songs. */
bool wire_read_entries(const json_t *entries, timeline *line, hash song_ids[TIMELINE_MAX_ENTRIES], failure *why);

/* `find_song` may return NULL, which makes the entry silent. */
bool wire_read_timeline(const json_t *entries, const song *(*find_song)(const hash *id), timeline *line, failure *why);

json_t *wire_seating(const seating *seats);
bool wire_read_seating(const json_t *places, seating *seats, failure *why);
