/* Names that stay the same on one machine with nothing saved. */
#pragma once

#include "os/hash.h"

/* Made one-way from /etc/machine-id and the purpose. Random on a machine that has no id. */
hash machine_name_for(const char *purpose);
