/* Show control: the commands of `tutti ctl` as OSC messages over UDP, from the addresses that the config lists. */
#pragma once

#include "exhibit/config.h"

/* `listen` is the server's --listen, or NULL. Returns why it is not listening although it should, or NULL. */
const char *osc_configure(const config_osc *settings, const char *listen);

/* Carries out a message or a bundle. `reply` gets each answer as an OSC packet. */
void osc_take(char *packet, size_t size, void (*reply)(void *bytes, size_t size, void *context), void *context);
