/* What machine this is. */
#pragma once

#include "os/hash.h"

/* A name that stays the same on one machine with nothing saved. Made one-way from /etc/machine-id and the purpose.
 * Random on a machine that has no id. */
hash machine_name_for(const char *purpose);

/* By the variable `container`, which Podman, systemd-nspawn and our own image set. */
bool machine_is_container(void);
