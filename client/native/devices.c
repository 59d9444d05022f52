#include "client/native/devices.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HOW_TO_LIST "`tutti-speaker --list-devices` lists them"
#define NONE_FOUND "no sound card was found; check that one is connected and that this user is in the audio group"

static int kept_stderr;

/* PortAudio 19.6 fails an assertion when ALSA's configuration has no device at all. */
static void on_abort(int number) {
    (void)number;
    static const char TEXT[] = "tutti-speaker: " NONE_FOUND "; " HOW_TO_LIST "\n";
    _exit(write(kept_stderr, TEXT, sizeof TEXT - 1) < 0 ? 2 : 1);
}

bool devices_scan(failure *why) {
    /* ALSA and JACK print about a hundred lines on devices that they merely looked for. */
    kept_stderr = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    signal(SIGABRT, on_abort);
    const PaError error = Pa_Initialize();
    signal(SIGABRT, SIG_DFL);
    dup2(kept_stderr, STDERR_FILENO);
    close(kept_stderr);
    close(nowhere);
    return error == paNoError || FAIL(why, "no sound card can be used: %s; " HOW_TO_LIST, Pa_GetErrorText(error));
}

static bool is_output(PaDeviceIndex device) { return Pa_GetDeviceInfo(device)->maxOutputChannels > 0; }

PaDeviceIndex devices_find(const char *name, failure *why) {
    if (!name) {
        failure_set(why, NONE_FOUND "; " HOW_TO_LIST);
        return Pa_GetDefaultOutputDevice();
    }
    PaDeviceIndex found = paNoDevice;
    int matches = 0;
    for (PaDeviceIndex device = 0; device < Pa_GetDeviceCount(); device++) {
        const char *its_name = Pa_GetDeviceInfo(device)->name;
        if (!is_output(device) || !strcasestr(its_name, name)) continue;
        if (strcmp(its_name, name) == 0) return device;
        found = device;
        matches++;
    }
    failure_set(why, "--device %s: %s that name; " HOW_TO_LIST, name,
                matches ? "several sound cards have" : "no free sound card has");
    return matches == 1 ? found : paNoDevice;
}

bool devices_list(failure *why) {
    if (!devices_scan(why)) return false;
    int count = 0;
    for (PaDeviceIndex device = 0; device < Pa_GetDeviceCount(); device++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(device);
        if (!is_output(device)) continue;
        printf("%-44s %3d output%s %6.0f Hz%s\n", info->name, info->maxOutputChannels,
               info->maxOutputChannels == 1 ? " " : "s", info->defaultSampleRate,
               device == Pa_GetDefaultOutputDevice() ? "  (default)" : "");
        count++;
    }
    Pa_Terminate();
    return count || FAIL(why, NONE_FOUND);
}
