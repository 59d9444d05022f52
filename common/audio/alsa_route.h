/* Where one of ALSA's device names leads, by its configuration alone: nothing is opened. */
#pragma once

#include "audio/backend.h"

typedef enum {
    ALSA_TO_NOTHING, /* as `default` does while the card that it names is away */
    ALSA_TO_CARD,
    ALSA_TO_PIPEWIRE,
    ALSA_TO_PULSEAUDIO,
    ALSA_TO_PLUGIN, /* of another kind, such as Bluetooth */
} alsa_end;

typedef struct {
    alsa_end end;
    char target[DEVICE_NAME_BYTES]; /* the card as it is written there, or the sound server's device; may be "" */
    int card, device;               /* the card's index is negative while it is away */
    bool is_shared;                 /* through dmix or dsnoop */
    bool changes_sound;             /* by a volume control, a routing table or the like */
} alsa_route;

alsa_route alsa_route_of(const char *name, audio_direction direction);

/* Whether the configuration names any device at all. */
bool alsa_has_configuration(void);
