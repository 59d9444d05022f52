/* The stream to the sound card, and the audio thread that plays the latest scene on it. */
#pragma once

#include <pthread.h>

#include "audio/devices.h"
#include "core/follower/messages.h"
#include "core/music/player.h"

enum { OUTPUT_PRIORITY = 20 };

typedef enum { OUTPUT_MISSING, OUTPUT_RESTING /* let go on purpose */ } output_state;

/* Gives a thread real-time priority, unless it has that. Returns an errno. */
int output_hurry_thread(pthread_t thread);

/* These are for the card's keeper. */

/* Whether or not it fails, output_close() follows. */
bool output_open(device_wish wish, int wanted_channels, opened_device *opened, failure *why);
void output_close(output_state next);

/* Whether as many of them are open as the card has. */
bool output_has_channels(int wanted_channels);

/* Of sound that the card has taken. It stands still on a card that only ever underruns, and it wraps round. */
unsigned output_period_count(void);

/* Once the audio thread has run. */
void output_raise_priority(void);

/* PortAudio spins on a card that has been pulled out, which at real-time priority would take a board's only core. */
void output_lower_priority(void);

/* Fades out, and waits until that has been heard. The silence lasts until the card is opened again. */
void output_fall_silent(void);

/* These are for the loop. */

void output_show(const scene *latest);

/* It leaves `has_microphone` unset. */
output_status output_check(void);
