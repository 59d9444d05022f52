/* The sound effects, which are fetched only once a race needs them. */
#pragma once

#include "core/dsp/sound_bank.h"

/* On the loop. Does nothing while they are coming, once they have come, or just after a failure. */
void effects_download_start(void);

/* NULL until they have come. Real-time safe. */
const sound_bank *effects_download_bank(void);

/* After the loop has closed. */
void effects_download_free(void);
