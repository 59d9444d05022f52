/* The sound card, and the audio thread that plays the latest scene on it. Call these from the loop. */
#pragma once

#include "core/music/player.h"
#include "os/failure.h"

/* `device` NULL is the default one. */
bool output_open(const char *device, failure *why);

/* Fades out first. */
void output_close(void);

/* Once a second: raises the audio thread's priority, and reopens a card that has stopped asking for sound. */
void output_watch(void);

/* Opens the card again if it has channels among these that are not open. */
void output_want_channels(int count);

void output_show(const scene *latest);

/* What only earlier revisions point to may be freed. */
uint64_t output_oldest_revision(void);

typedef struct {
    bool playing;
    double latency_ns; /* from a new scene until it is heard */
    int underruns;
    int64_t frames; /* that the card has taken */
    int card_channels;
} output_health;

output_health output_check(void);
