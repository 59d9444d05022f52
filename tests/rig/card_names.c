/* Preloaded: PortAudio shows the virtual card "USB_2" as it would a real one, "USB: Audio (hw:2,0)", and takes ALSA's
 * default for card 0. A name in ALSA's configuration cannot hold a colon, and its plugins have no index. */
#include <pa_linux_alsa.h>
#include <stdio.h>
#include <string.h>

#include "next.h"

enum { MAX_DEVICES = 16 };

const PaDeviceInfo *Pa_GetDeviceInfo(PaDeviceIndex device) {
    NEXT(Pa_GetDeviceInfo);
    static PaDeviceInfo renamed[MAX_DEVICES];
    static char names[MAX_DEVICES][64];
    const PaDeviceInfo *info = next_Pa_GetDeviceInfo(device);
    const char *mark = info && device < MAX_DEVICES ? strchr(info->name, '_') : NULL;
    if (!mark) return info;
    snprintf(names[device], sizeof *names, "%.*s: Audio (hw:%s,0)", (int)(mark - info->name), info->name, mark + 1);
    renamed[device] = *info;
    renamed[device].name = names[device];
    return &renamed[device];
}

PaError PaAlsa_GetStreamOutputCard(PaStream *stream, int *card) {
    (void)stream;
    *card = 0;
    return paNoError;
}
