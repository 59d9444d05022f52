/* The sound effects, which are fetched only once a race needs them. */
#pragma once

#include "core/dsp/sound_bank.h"
#include "os/hash.h"

/* On the loop. Does nothing while they are coming, once they have come, or just after a failure. */
void effects_download_start(void);

/* NULL until they have come. Real-time safe. */
const sound_bank *effects_download_bank(void);

/* On the loop, as often as is convenient. Once the effects have come, and then for each new song or heat, it fetches
 * the cues that the song's race has as its sprites. */
void effects_download_follow(const hash *song_id, int heat);

/* For the audio thread: a bank with new sprites, or NULL. It is the caller's until it gives it back. */
sound_bank *effects_download_take_sprites(void);

/* For the audio thread, once after each take, with the bank that is no longer in use, which may be NULL. */
void effects_download_give_back(sound_bank *unused);

/* After the loop has closed. */
void effects_download_free(void);
