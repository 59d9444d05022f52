/* Records from the first channel of an input, and knows the local time of every sample. Call these from the loop. */
#pragma once

#include "os/failure.h"
#include "tools/cli/calibrate/response.h"

/* `name` NULL is the default one. */
bool microphone_open(const char *name, failure *why);
void microphone_close(void);

/* Takes in the driver's latest timestamps. Fails if the input has stopped. */
bool microphone_follow(failure *why);

/* The local time up to which it has recorded and timed the sound. */
double microphone_heard_ns(void);

/* The sound round a sweep that was due at `due_ns`, for the caller to free. `second_ns` is the local length of a
 * second of server time. Fails if some of it was lost. */
bool microphone_take(double due_ns, double second_ns, recording *heard, failure *why);
