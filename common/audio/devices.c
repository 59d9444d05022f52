#include "audio/devices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "audio/alsa_route.h"
#include "audio/chatter.h"
#include "audio/device_names.h"
#include "os/memory.h"
#include "os/text.h"

#define HOW_TO_LIST "`%s --list-devices` lists them"
#define NONE_FOUND "no %s was found; check that one is connected and that this user is in the audio group"
#define SERVER_MEMO "a sound server"

static const struct {
    const char *noun, *channel, *command;
} WORDS[] = {[AUDIO_OUTPUT] = {"sound card", "output", "tutti-speaker"},
             [AUDIO_INPUT] = {"microphone", "input", "tutti calibrate"}};

typedef struct {
    device_wish wish;
    const stream_request *request;
    alsa_route usual; /* ALSA's default */
    device_list *list;
    opened_device *opened;
    failure *why;
} search;

static const audio_backend *backend;

void devices_close(void) {
    chatter_hush(true);
    if (backend) backend->disconnect();
    backend = NULL;
    chatter_hush(false);
}

static bool connect_to(const audio_backend *next, audio_direction direction, device_list *list, failure *why) {
    if (backend) backend->disconnect();
    backend = next;
    list->count = 0;
    return backend->connect(direction, list, why);
}

static bool leads_to_server(const alsa_route *route) {
    return route->end == ALSA_TO_PIPEWIRE || route->end == ALSA_TO_PULSEAUDIO;
}

/* Sound servers run in a user's login session. Elsewhere their libraries would only cost memory. */
static bool may_have_server(const alsa_route *route) {
    return leads_to_server(route) || getenv("XDG_RUNTIME_DIR") || getenv("PULSE_SERVER");
}

/* The first that has devices: PipeWire may be there only for video. Sets `answered` if any is running. */
static bool connect_to_server(audio_direction direction, device_list *list, bool *answered) {
    const audio_backend *const servers[] = {&PIPEWIRE_BACKEND, &PULSEAUDIO_BACKEND};
    for (int i = 0; i < 2; i++) {
        if (!connect_to(servers[i], direction, list, &(failure){.code = NULL})) continue;
        *answered = true;
        if (list->count) return true;
    }
    return false;
}

static bool open_device(const search *self, const audio_device *device, const char *memo) {
    snprintf(self->opened->name, sizeof self->opened->name, "%s", device->name);
    snprintf(self->opened->memo, sizeof self->opened->memo, "%s", memo);
    return backend->open(device, self->request, &self->opened->format, self->why);
}

static bool refuse_name(const search *self, const char *name, int matches) {
    const audio_direction direction = self->request->direction;
    return FAIL_AS(self->why, DEVICE_MISNAMED, "--device %s: %s %s%s that name; " HOW_TO_LIST, name,
                   matches ? "several" : "no", WORDS[direction].noun, matches ? "s have" : " has",
                   WORDS[direction].command);
}

/* With no address, so that the stream follows the desktop's choice when that changes. */
static bool open_servers_default(const search *self) {
    audio_device usual = self->list->items[0];
    for (int i = 0; i < self->list->count; i++)
        if (self->list->items[i].is_default) usual = self->list->items[i];
    usual.address[0] = 0;
    return open_device(self, &usual, SERVER_MEMO);
}

static bool open_card(const search *self, const audio_device *card) {
    self->opened->is_card = device_is_card(card);
    return open_device(self, card, card->name);
}

static const audio_device ALSA_DEFAULT = {.name = "default", .address = "default"};

static const audio_device *usual_card(const search *self) {
    char address[32];
    snprintf(address, sizeof address, "hw:%d,%d", self->usual.card, self->usual.device);
    return self->usual.end == ALSA_TO_CARD ? device_at(self->list, address) : NULL;
}

/* The card's own device tells the time best. ALSA's default is used where it adds something: a volume control or a
 * routing that somebody has set, or a share of a card that another program has open. */
static bool open_card_or_default(const search *self, const audio_device *card) {
    if (card != usual_card(self)) return open_card(self, card);
    self->opened->is_card = true;
    if (self->wish.asked || self->usual.changes_sound) return open_device(self, &ALSA_DEFAULT, card->name);
    return open_card(self, card) || (failure_is(self->why, DEVICE_IN_USE) && self->usual.is_shared &&
                                     open_device(self, &ALSA_DEFAULT, card->name));
}

/* HDMI comes last, since it opens on many boards with nothing to hear it on, and not while another card is busy. */
static bool open_any_card(const search *self) {
    const audio_direction direction = self->request->direction;
    failure cause;
    failure_set(&cause, NONE_FOUND "; " HOW_TO_LIST, WORDS[direction].noun, WORDS[direction].command);
    for (int hdmi = 0; hdmi < 2 && !failure_is(&cause, DEVICE_IN_USE); hdmi++)
        for (const audio_device *card = self->list->items; card < self->list->items + self->list->count; card++) {
            if (!device_is_card(card) || device_is_hdmi(card) != hdmi) continue;
            self->opened->is_last_resort = hdmi;
            if (open_card(self, card)) return true;
            if (!failure_is(&cause, DEVICE_IN_USE)) cause = *self->why;
        }
    *self->why = cause;
    return false;
}

static bool open_usual(const search *self) {
    if (self->usual.end == ALSA_TO_PLUGIN) return open_device(self, &ALSA_DEFAULT, "");
    const audio_device *card = usual_card(self);
    if (card && open_card_or_default(self, card)) return true;
    if (card && failure_is(self->why, DEVICE_IN_USE)) return false;
    return self->wish.asked ? open_device(self, &ALSA_DEFAULT, "") : open_any_card(self);
}

static bool open_through_portaudio(const search *self) {
    const char *asked = self->wish.asked, *known = self->wish.known;
    const bool wants_usual = !asked || strcmp(asked, "default") == 0;
    if (!connect_to(&PORTAUDIO_BACKEND, self->request->direction, self->list, self->why)) return false;
    const audio_device *same = *known ? device_once_named(self->list, known) : NULL;
    if (same) return wants_usual ? open_card_or_default(self, same) : open_card(self, same);
    /* A replacement may fit the words that were asked for, but an index or the default may now be any card. */
    if (*known && (wants_usual || strncmp(asked + (*asked == '('), "hw:", 3) == 0))
        return FAIL(self->why, "the %s %s is gone; to use another, name it once with --device",
                    WORDS[self->request->direction].noun, known);
    if (wants_usual) return open_usual(self);
    int matches;
    const audio_device *named = device_named(self->list, asked, &matches);
    return named ? open_card(self, named) : refuse_name(self, asked, matches);
}

static bool open_alsa_name(const search *self, const char *name) {
    audio_device device = {.channels = 0};
    snprintf(device.name, sizeof device.name, "%s", name);
    snprintf(device.address, sizeof device.address, "%s", name);
    return connect_to(&PORTAUDIO_BACKEND, self->request->direction, self->list, self->why) &&
           open_device(self, &device, "");
}

static bool open_best(const search *self) {
    const char *asked = self->wish.asked;
    const audio_direction direction = self->request->direction;
    /* One of ALSA's names may stand for a sound server, or for one of its devices. */
    const alsa_route route = asked ? alsa_route_of(asked, direction) : self->usual;
    if (leads_to_server(&route) && route.changes_sound) /* only ALSA can do that on the way */
        return open_alsa_name(self, asked ? asked : "default");
    const bool is_for_server = leads_to_server(&route) || (!asked && route.end != ALSA_TO_PLUGIN);
    const bool was_on_server = strcmp(self->wish.known, SERVER_MEMO) == 0;
    bool answered = false;
    if ((is_for_server || (asked && route.end == ALSA_TO_NOTHING)) && may_have_server(&route) &&
        connect_to_server(direction, self->list, &answered)) {
        const char *words = leads_to_server(&route) ? route.target : asked ? asked : "";
        if (!*words) return open_servers_default(self);
        int matches;
        const audio_device *named = device_named(self->list, words, &matches);
        if (named) return open_device(self, named, SERVER_MEMO);
        if (matches || is_for_server || was_on_server) return refuse_name(self, words, matches);
    }
    /* Taking a card now would keep it from a server that is starting, or starting again. */
    if (was_on_server || (answered && leads_to_server(&route)))
        return FAIL(self->why, "the sound server %s", answered ? "has no device yet" : "does not answer");
    return open_through_portaudio(self);
}

bool devices_open(device_wish wish, const stream_request *request, opened_device *opened, failure *why) {
    chatter_hush(true);
    *opened = (opened_device){.is_card = false};
    const search self = {
        wish, request, alsa_route_of("default", request->direction), memory_new(1, sizeof(device_list)), opened, why};
    const bool ok = open_best(&self);
    opened->is_on_server = backend != &PORTAUDIO_BACKEND;
    free(self.list);
    chatter_hush(false);
    return ok;
}

static void print_devices(audio_direction direction, device_list *list, bool mark_default) {
    for (audio_device *device = list->items; device < list->items + list->count; device++) {
        text_disarm(device->name);
        if (device->channels)
            printf("%-44s %3d %s%s %6.0f Hz%s\n", device->name, device->channels, WORDS[direction].channel,
                   device->channels == 1 ? " " : "s", device->rate_hz,
                   mark_default && device->is_default ? "  (default)" : "");
        else
            printf("%-44s     in use, or not ready\n", device->name);
    }
}

bool devices_list(audio_direction direction, failure *why) {
    chatter_hush(true);
    device_list *list = memory_new(1, sizeof *list);
    const alsa_route usual = alsa_route_of("default", direction);
    const bool has_server = may_have_server(&usual) && connect_to_server(direction, list, &(bool){false});
    if (has_server) print_devices(direction, list, usual.end != ALSA_TO_PLUGIN);
    bool ok = connect_to(&PORTAUDIO_BACKEND, direction, list, why);
    print_devices(direction, list, !has_server || usual.end == ALSA_TO_PLUGIN);
    ok = ok && (has_server || list->count || FAIL(why, NONE_FOUND, WORDS[direction].noun));
    free(list);
    devices_close();
    return ok;
}
