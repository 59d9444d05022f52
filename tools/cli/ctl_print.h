/* The API's answers, for people. */
#pragma once

#include <jansson.h>

/* Takes over `text`, and shows it as text in at least this many columns. */
void print_padded(char *text, int columns);

void print_status(const json_t *status);

/* What a request to the timeline has led to. */
void print_outcome(const json_t *status);

/* The layers, their faders, and how the session takes speakers. */
void print_mix(const json_t *status);

/* These two flush, for a pipe. */
void print_event(const json_t *event);
void print_json_line(const json_t *event);

void print_speaker(const json_t *speaker);
void print_sessions(const json_t *answer);
void print_songs(const json_t *answer);
void print_health(const json_t *answer);
