/* What the parts of the config's reader share. */
#pragma once

#include "exhibit/config.h"

typedef struct {
    config_checks checks;
    failure *why;
    const json_t *holder; /* with `key`, what is being read, for the line of an error */
    const char *key;
    failure doubt;
} config_reader;

/* Notes the place, and returns the key. */
const char *config_at(config_reader *reader, const json_t *holder, const char *key);

/* For `ok || config_doubt(reader)`, after a check that has set `why`. False if doubts are refused. */
bool config_doubt(config_reader *reader);

/* `object` is a member of what is being read. Any object may also have a "note". `known` ends with NULL. */
bool config_check_keys(config_reader *reader, json_t *object, const char *const known[], int required);

/* One line of text. Leaves the result as it was when the key is absent. */
bool config_read_text(config_reader *reader, const json_t *object, const char *key, const char **text);

/* A list that may be absent or empty. */
bool config_read_count(config_reader *reader, const json_t *object, const char *key, int most, int *count);

bool config_read_session(config_reader *reader, json_t *object, config_session *read);
bool config_read_speakers(config_reader *reader, json_t *object, config_session *read);
bool config_read_sounds(config_reader *reader, json_t *object, config_session *read);
bool config_read_scenes(config_reader *reader, json_t *object, config_session *read);

/* Whether the library has the song that `object` names, and that has the arrangement, which may be NULL. */
bool config_check_song(config_reader *reader, const json_t *object, const char *title, const char *arrangement);
