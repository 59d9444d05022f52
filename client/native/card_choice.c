#include "client/native/card_choice.h"

#include <pa_linux_alsa.h>
#include <stdio.h>
#include <string.h>

#include "client/native/watchdog.h"

static const char *name_of(PaDeviceIndex device) { return device == paNoDevice ? "" : Pa_GetDeviceInfo(device)->name; }

static bool is_alsa_default(PaDeviceIndex device) { return strcmp(name_of(device), "default") == 0; }

PaDeviceIndex card_choice_find(const char *asked, failure *why) {
    const char *known = watchdog_note();
    if (!*known) return devices_find(DEVICES_OUTPUT, asked, why);
    const PaDeviceIndex same = devices_find_again(DEVICES_OUTPUT, known, why), usual = Pa_GetDefaultOutputDevice();
    /* ALSA's default goes by index, so it leads to this card only while that has not changed. */
    if (!asked) return strcmp(name_of(same), known) == 0 && is_alsa_default(usual) ? usual : same;
    /* A replacement may fit the words that were asked for, but an index or the default may now be any card. */
    const bool by_place = strncmp(asked + (*asked == '('), "hw:", 3) == 0 || strcmp(asked, "default") == 0;
    return same != paNoDevice || by_place ? same : devices_find(DEVICES_OUTPUT, asked, why);
}

static PaDeviceIndex card_behind(PaDeviceIndex device, PaStream *opened) {
    int index = -1;
    char mark[32];
    if (!is_alsa_default(device) || PaAlsa_GetStreamOutputCard(opened, &index) != paNoError || index < 0) return device;
    snprintf(mark, sizeof mark, DEVICES_INDEX_MARK "%d,", index);
    for (PaDeviceIndex each = 0; each < Pa_GetDeviceCount(); each++)
        if (strstr(name_of(each), mark) && Pa_GetDeviceInfo(each)->maxOutputChannels) return each;
    return device;
}

void card_choice_remember(PaDeviceIndex device, PaStream *opened) {
    if (!*watchdog_note()) watchdog_leave_note(name_of(card_behind(device, opened)));
}
