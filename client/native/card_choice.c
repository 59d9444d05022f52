#include "client/native/card_choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "audio/alsa_route.h"
#include "client/native/watchdog.h"
#include "os/log.h"
#include "os/state_file.h"
#include "os/text.h"
#include "json/fields.h"
#include "json/saved.h"

enum { CHOICE_VERSION = 1 };

static const char *asked;
static char *path;
/* The card, and which one ALSA's configuration had as its default then. */
static char saved_card[DEVICE_NAME_BYTES], saved_default[DEVICE_NAME_BYTES];

bool card_choice_init(const char *device, const char *folder, failure *why) {
    json_t *root;
    asked = device;
    path = text_format("%s/card.json", folder);
    const bool ok = saved_read(path, CHOICE_VERSION, NULL, &root, why);
    snprintf(saved_card, sizeof saved_card, "%s", fields_text(root, "card"));
    snprintf(saved_default, sizeof saved_default, "%s", fields_text(root, "default"));
    json_decref(root);
    return ok || FAIL(why, "%s; remove it to choose the sound card again", why->text);
}

/* Somebody who sets another default in ALSA means it. */
static bool default_was_changed(void) {
    const alsa_route usual = alsa_route_of("default", AUDIO_OUTPUT);
    return usual.end == ALSA_TO_PLUGIN ||
           (usual.end == ALSA_TO_CARD && usual.card >= 0 && *saved_default && strcmp(usual.target, saved_default) != 0);
}

device_wish card_choice_wish(void) {
    const bool goes_back = !*watchdog_note() && !asked && *saved_card && !default_was_changed();
    return (device_wish){asked, goes_back ? saved_card : watchdog_note()};
}

static void save(const char *card) {
    failure why;
    const alsa_route usual = alsa_route_of("default", AUDIO_OUTPUT);
    const char *usual_card = usual.end == ALSA_TO_CARD ? usual.target : saved_default;
    if (strcmp(card, saved_card) == 0 && strcmp(usual_card, saved_default) == 0) return;
    json_t *choice = json_pack("{si ss ss}", "version", CHOICE_VERSION, "card", card, "default", usual_card);
    char *text = choice ? json_dumps(choice, 0) : NULL;
    if (text && !state_file_write(path, text, strlen(text), &why))
        log_line("after a restart this speaker may play on another sound card: %s", why.text);
    free(text);
    json_decref(choice);
}

void card_choice_remember(const opened_device *opened) {
    if (*watchdog_note() || opened->is_last_resort) return;
    watchdog_leave_note(opened->memo);
    if (opened->is_card) save(opened->memo);
}
