#include "audio/devices.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "audio/chatter.h"

#define HOW_TO_LIST "`%s --list-devices` lists them"
#define NONE_FOUND "no %s was found; check that one is connected and that this user is in the audio group"

static const struct {
    const char *noun, *channel, *command;
} WORDS[] = {[DEVICES_OUTPUT] = {"sound card", "output", "tutti-speaker"},
             [DEVICES_INPUT] = {"microphone", "input", "tutti calibrate"}};

enum { MAX_PLUGINS = 64 };

typedef struct {
    const char *paths[MAX_PLUGINS];
    int count;
} plugin_list;

static char last_words[256];

/* PortAudio 19.6 fails an assertion when ALSA's configuration has no device at all. */
static void on_abort(int number) {
    (void)number;
    _exit(write(STDERR_FILENO, last_words, strlen(last_words)) < 0 ? 2 : 1);
}

static int note_plugin(struct dl_phdr_info *library, size_t size, void *list) {
    (void)size;
    plugin_list *plugins = list;
    if (strstr(library->dlpi_name, "libasound_module_") && plugins->count < MAX_PLUGINS)
        plugins->paths[plugins->count++] = library->dlpi_name;
    return 0;
}

/* Each scan would load ALSA's plugins anew, and their libraries leak some kilobytes each time: a gigabyte in a day of
 * waiting for a card. */
static void keep_plugins_loaded(void) {
    plugin_list plugins = {0};
    dl_iterate_phdr(note_plugin, &plugins);
    for (int i = 0; i < plugins.count; i++) {
        void *plugin = dlopen(plugins.paths[i], RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        if (plugin) dlclose(plugin);
    }
}

bool devices_scan(devices_kind kind, failure *why) {
    snprintf(last_words, sizeof last_words, "%s: " NONE_FOUND "; " HOW_TO_LIST "\n", program_invocation_short_name,
             WORDS[kind].noun, WORDS[kind].command);
    chatter_hush(true);
    signal(SIGABRT, on_abort);
    const PaError error = Pa_Initialize();
    signal(SIGABRT, SIG_DFL);
    keep_plugins_loaded();
    chatter_hush(false);
    return error == paNoError || FAIL(why, "no %s can be used: %s; " HOW_TO_LIST, WORDS[kind].noun,
                                      Pa_GetErrorText(error), WORDS[kind].command);
}

static int channels_of(devices_kind kind, PaDeviceIndex device) {
    const PaDeviceInfo *info = Pa_GetDeviceInfo(device);
    return kind == DEVICES_INPUT ? info->maxInputChannels : info->maxOutputChannels;
}

static PaDeviceIndex default_of(devices_kind kind) {
    return kind == DEVICES_INPUT ? Pa_GetDefaultInputDevice() : Pa_GetDefaultOutputDevice();
}

/* Whether two names differ at most in the N of "(hw:N,M)". */
static bool is_same_card(const char *a, const char *b) {
    const char *index = strstr(a, DEVICES_INDEX_MARK);
    const size_t before = index ? (size_t)(index - a) + strlen(DEVICES_INDEX_MARK) : 0;
    return index && strncmp(a, b, before) == 0 && strcmp(strchrnul(a + before, ','), strchrnul(b + before, ',')) == 0;
}

static bool has_part(const char *name, const char *part) { return strcasestr(name, part) || is_same_card(name, part); }

/* The one with exactly this name, or else the only one that `fits`. */
static PaDeviceIndex search(devices_kind kind, const char *name, bool (*fits)(const char *, const char *),
                            int *matches) {
    PaDeviceIndex found = paNoDevice;
    *matches = 0;
    for (PaDeviceIndex device = 0; device < Pa_GetDeviceCount(); device++) {
        const char *its_name = Pa_GetDeviceInfo(device)->name;
        if (!channels_of(kind, device)) continue;
        if (strcmp(its_name, name) == 0) return device;
        if (!fits(its_name, name)) continue;
        found = device;
        ++*matches;
    }
    return *matches == 1 ? found : paNoDevice;
}

PaDeviceIndex devices_find_again(devices_kind kind, const char *name, failure *why) {
    failure_set(why, "the %s %s is gone, or in use", WORDS[kind].noun, name);
    return search(kind, name, is_same_card, &(int){0});
}

PaDeviceIndex devices_find(devices_kind kind, const char *name, failure *why) {
    if (!name) {
        failure_set(why, NONE_FOUND "; " HOW_TO_LIST, WORDS[kind].noun, WORDS[kind].command);
        return default_of(kind);
    }
    int matches;
    const PaDeviceIndex found = search(kind, name, has_part, &matches);
    failure_set(why, "--device %s: %s %s%s that name; " HOW_TO_LIST, name, matches ? "several" : "no free",
                WORDS[kind].noun, matches ? "s have" : " has", WORDS[kind].command);
    return found;
}

bool devices_list(devices_kind kind, failure *why) {
    if (!devices_scan(kind, why)) return false;
    int count = 0;
    for (PaDeviceIndex device = 0; device < Pa_GetDeviceCount(); device++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(device);
        const int channels = channels_of(kind, device);
        if (!channels) continue;
        printf("%-44s %3d %s%s %6.0f Hz%s\n", info->name, channels, WORDS[kind].channel, channels == 1 ? " " : "s",
               info->defaultSampleRate, device == default_of(kind) ? "  (default)" : "");
        count++;
    }
    Pa_Terminate();
    return count || FAIL(why, NONE_FOUND, WORDS[kind].noun);
}
