/* The one clock that Tutti times anything by. NTP neither steps nor slews it. */
#pragma once

#include <stdint.h>

/* Safe on the audio thread. */
int64_t monotonic_ns(void);
