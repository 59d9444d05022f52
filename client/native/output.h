/* The stream to the sound card, and the audio thread that plays the latest scene on it. */
#pragma once

#include <portaudio.h>

#include "core/music/player.h"
#include "os/failure.h"

/* These are for the card's keeper. */

/* NULL on failure. Either way, output_close() follows, which also ends PortAudio. */
PaStream *output_open(PaDeviceIndex device, int wanted_channels, failure *why);
void output_close(void);

/* Whether as many of them are open as the card has. */
bool output_has_channels(int wanted_channels);

/* Once the audio thread has run. */
void output_raise_priority(void);

/* PortAudio spins on a card that has been pulled out, which at real-time priority would take a board's only core. */
void output_lower_priority(void);

/* After output_fade_out(). */
void output_wait_for_silence(void);

/* These are for the loop. */

void output_show(const scene *latest);

/* For good. */
void output_fade_out(void);

/* What only earlier revisions point to may be freed. */
uint64_t output_oldest_revision(void);

typedef struct {
    bool playing;
    double latency_ns; /* from a new scene until it is heard */
    int underruns;
    int64_t frames; /* of sound that the card has taken */
    int card_channels;
} output_health;

/* Any thread. */
output_health output_check(void);
