/* The tempo, metre and downbeat of music that keeps one tempo throughout. */
#pragma once

#include "song/importer/onsets.h"

typedef struct {
    double bpm; /* 0 unless the music keeps to it from start to end */
    int beats_per_bar;
    double downbeat_seconds; /* the first that is not before the audio starts */
} pulse;

/* `first_sound_seconds` is where the silence at the start ends. */
pulse pulse_find(const onsets *heard, double first_sound_seconds);

/* The second half of pulse_find(): sets the metre and the downbeat of a pulse that has its tempo. */
void pulse_find_downbeat(const onsets *heard, double first_sound_seconds, pulse *found);
