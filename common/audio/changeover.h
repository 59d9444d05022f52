/* Follows a sound server's default output with no gap. A server that moves a stream cuts it for 50 ms or more. So a
 * second stream is opened on the new device, plays silence until its clock is known, and is then cross-faded to.
 * A backend keeps its streams in slots 0 and 1, starts with 0, and runs both on one audio thread. */
#pragma once

#include "audio/stream.h"

enum { CHANGEOVER_SLOTS = 2 };

typedef struct {
    bool (*open)(int slot, const char *address);
    void (*close)(int slot); /* also of one that is not open */
} changeover_streams;

/* `followed` is the default that slot 0 is opened on, or NULL if the stream does not follow the default. */
void changeover_init(const stream_request *request, int channels, const char *followed, changeover_streams streams);

/* Once the streams have ended. */
void changeover_release(void);

/* On the connection's thread: when the default changes, and again soon for as long as this returns true. */
bool changeover_tend(const char *default_address);

/* On the audio thread, for every period of either stream. */
void changeover_pass(int slot, stream_period period);
