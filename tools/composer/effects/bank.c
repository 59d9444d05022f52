#include "effects/bank.h"

#include <stdlib.h>

#include "os/text.h"
#include "song/importer/cue_bank.h"
#include "song/importer/lead_in.h"
#include "song/importer/manifest.h"
#include "song/importer/packed_folder.h"

/* Enough for sounds that end at 7 kHz. */
enum { KBPS = 48 };

_Static_assert((int)GUARD_FRAMES <= (int)SOUND_GUARD_FRAMES, "a sound's own guard fills its last segment's");

typedef struct {
    const double *samples;
    int frames;
    bool loops;
    int next; /* negative in the leading guard */
} playing;

static bool read_sound(void *context, stereo *frames, int count, failure *why) {
    (void)why;
    playing *sound = context;
    for (int i = 0; i < count; i++, sound->next++) {
        const int at = sound->loops ? (sound->next + sound->frames) % sound->frames : sound->next;
        const float sample = at < 0 ? 0 : (float)sound->samples[at];
        frames[i] = (stereo){{sample, sample}};
    }
    return true;
}

static bool add_cue(song *bank, const char *name, playing sound, const char *segment_folder, failure *why) {
    double peak;
    sound.next = -GUARD_FRAMES;
    return cue_bank_encode(bank, cue_bank_add(bank, name, sound.frames, 1), (cue_source){read_sound, &sound, KBPS},
                           segment_folder, &peak, why);
}

bool bank_write(const char *folder, const track sounds[SOUND_COUNT], failure *why) {
    imported_song bank = {.packed = cue_bank_new(), .segment_folder = text_format("%s/" SONG_SEGMENT_FOLDER, folder)};
    const playing engine = {.samples = sounds[SOUND_ACCELERATION].samples + SOUND_LOOP_START_FRAME,
                            .frames = SOUND_LOOP_END_FRAME - SOUND_LOOP_START_FRAME,
                            .loops = true};
    bool ok = add_cue(bank.packed, "engine", engine, bank.segment_folder, why);
    for (int name = SOUND_COUNTDOWN; ok && name < SOUND_COUNT; name++) {
        const playing sprite = {.samples = sounds[name].samples, .frames = sounds[name].frames - SOUND_GUARD_FRAMES};
        ok = add_cue(bank.packed, SOUND_NAMES[name], sprite, bank.segment_folder, why);
    }
    bank.song_file = manifest_write(bank.packed);
    ok = ok && packed_folder_write_manifest(folder, bank.song_file, why);
    if (ok) packed_folder_remove_unused(&bank);
    packed_folder_close(&bank);
    return ok;
}
