#include "audio/device_names.h"

#include <string.h>

#define INDEX_MARK "(hw:"

bool device_is_card(const audio_device *device) { return strncmp(device->address, "hw:", 3) == 0; }

bool device_is_hdmi(const audio_device *device) { return strcasestr(device->name, "hdmi"); }

const audio_device *device_at(const device_list *list, const char *address) {
    for (const audio_device *device = list->items; device < list->items + list->count; device++)
        if (strcmp(device->address, address) == 0) return device;
    return NULL;
}

/* Only CARD and M count. PortAudio shortens the DEVICE of a free card, and that of a busy one is as ALSA gives it. */
static bool is_same_card(const char *a, const char *b) {
    const char *a_index = strstr(a, INDEX_MARK), *b_index = strstr(b, INDEX_MARK);
    return a_index && b_index && strncmp(a, b, strcspn(a, ":") + 1) == 0 &&
           strcmp(strchrnul(a_index, ','), strchrnul(b_index, ',')) == 0;
}

static bool is_same_place(const char *a, const char *b) {
    return is_same_card(a, b) && strcmp(strstr(a, INDEX_MARK), strstr(b, INDEX_MARK)) == 0;
}

static bool has_words(const char *name, const char *words) {
    return strcasestr(name, words) || is_same_card(name, words);
}

static const audio_device *search(const device_list *list, const char *name, bool (*fits)(const char *, const char *),
                                  int *matches) {
    const audio_device *found = NULL, *card = NULL;
    int cards = 0;
    *matches = 0;
    for (const audio_device *device = list->items; device < list->items + list->count; device++) {
        if (!strcmp(device->name, name) || !strcmp(device->address, name) || is_same_place(device->name, name))
            return device;
        if (!fits(device->name, name)) continue;
        found = device;
        ++*matches;
        if (device_is_card(device) && !cards++) card = device;
    }
    return *matches == 1 ? found : cards == 1 ? card : NULL;
}

const audio_device *device_named(const device_list *list, const char *words, int *matches) {
    return search(list, words, has_words, matches);
}

const audio_device *device_once_named(const device_list *list, const char *name) {
    return search(list, name, is_same_card, &(int){0});
}
