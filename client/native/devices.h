/* PortAudio's list of sound cards. */
#pragma once

#include <portaudio.h>

#include "os/failure.h"

/* Starts PortAudio, which is the only time that it looks for devices. Pair it with Pa_Terminate(). */
bool devices_scan(failure *why);

/* By its name, or by a part of the name that only it has. NULL is the default. paNoDevice on failure. */
PaDeviceIndex devices_find(const char *name, failure *why);

/* Prints the outputs. */
bool devices_list(failure *why);
