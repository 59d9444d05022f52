/* PortAudio's list of sound cards. */
#pragma once

#include <portaudio.h>

#include "os/failure.h"

/* A card's own device has "(hw:N,M)" in its name. N may change whenever it is plugged in, so searches allow another. */
#define DEVICES_INDEX_MARK "(hw:"

/* tutti-speaker uses the outputs, and `tutti calibrate` the inputs. */
typedef enum { DEVICES_OUTPUT, DEVICES_INPUT } devices_kind;

/* Starts PortAudio, which is the only time that it looks for devices. Pair it with Pa_Terminate(). */
bool devices_scan(devices_kind kind, failure *why);

/* By its name, or by a part of the name that only it has. NULL is the default. paNoDevice on failure. */
PaDeviceIndex devices_find(devices_kind kind, const char *name, failure *why);

/* By the whole name that it once had. */
PaDeviceIndex devices_find_again(devices_kind kind, const char *name, failure *why);

/* Prints them. */
bool devices_list(devices_kind kind, failure *why);
