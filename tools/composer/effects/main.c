/* tutti-effects-composer OUT: writes the sound effects as a cue bank in OUT, and as OUT/effects.opus with its index. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "effects/bank.h"
#include "effects/sounds.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "song/effects.h"
#include "song/importer/opus_coder.h"
#include "synth/dynamics.h"
#include "synth/filter.h"

enum {
    KBPS = 40,
    /* Keeps the codec's pre-echo of one sound out of the guard of the one before. */
    GAP_FRAMES = SONG_RATE / 25,
};

/* What a phone's speaker can play. Below it, power only moves the limiter; above it, it only costs bits. */
static const double LOWEST_HZ = 300, HIGHEST_HZ = 7000;
static const double CEILING_DB = -3;
/* One layer of the song is near -21. */
static const double LUFS[SOUND_COUNT] = {
    [SOUND_ACCELERATION] = -16, [SOUND_REV_DOWN] = -20, [SOUND_IDLE] = -26,  [SOUND_COUNTDOWN] = -13,
    [SOUND_START] = -13,        [SOUND_SKID] = -14,     [SOUND_CRASH] = -13, [SOUND_LAP] = -15,
    [SOUND_FINISH] = -14,       [SOUND_ALARM] = -15};

/* An eighth-order Butterworth at each end. */
static void keep_phone_band(track *audio) {
    for (int section = 0; section < 4; section++) {
        const double q = 0.5 / sin(M_PI * (2 * section + 1) / 16);
        two_pole low_cut = two_pole_new(LOWEST_HZ, q), high_cut = two_pole_new(HIGHEST_HZ, q);
        for (int i = 0; i < audio->frames; i++)
            audio->samples[i] = two_pole_run(&high_cut, two_pole_run(&low_cut, audio->samples[i]).high).low;
    }
}

/* The sound and its guard. */
static track master(sound_name name) {
    const bool engine = name < SOUND_COUNTDOWN;
    track dry = engine ? engine_record(name) : sprite_record(name);
    const int lead = engine ? ENGINE_LEAD_FRAMES / TRACK_OVERSAMPLING : 0;
    track padded = track_new(dry.frames + (engine ? 0 : SOUNDS_GUARD_FRAMES), SYNTH_RATE);
    memcpy(padded.samples, dry.samples, dry.frames * sizeof *dry.samples);
    keep_phone_band(&padded);
    dynamics_set_loudness(&padded, LUFS[name]);
    dynamics_soften(&padded, CEILING_DB);
    track audio = track_decimate(&padded);
    audio.frames -= lead;
    memmove(audio.samples, audio.samples + lead, audio.frames * sizeof *audio.samples);
    track_free(&dry);
    track_free(&padded);
    return audio;
}

static bool write_file(const char *folder, const char *name, const char *bytes, size_t size, failure *why) {
    char *path = text_format("%s/%s", folder, name);
    const bool written = files_write(path, bytes, size, FILES_CACHE, why);
    free(path);
    return written;
}

static bool write_regions(const char *folder, const track sounds[SOUND_COUNT], failure *why) {
    stereo *all = memory_new(SOUND_BANK_MAX_FRAMES, sizeof *all);
    json_t *regions = json_object();
    int frames = GAP_FRAMES;
    for (int name = 0; name < SOUND_COUNT; name++) {
        const track audio = sounds[name];
        for (int i = 0; i < audio.frames; i++)
            all[frames + i] = (stereo){{(float)audio.samples[i], (float)audio.samples[i]}};
        json_object_set_new(regions, SOUND_NAMES[name],
                            json_pack("{si si}", "start", frames, "frames", audio.frames - SOUND_GUARD_FRAMES));
        frames += audio.frames + GAP_FRAMES;
    }
    blob encoded;
    bool ok = opus_coder_encode(all, frames, 1, KBPS, &encoded, why);
    json_t *index = json_pack("{si ss si so}", "version", EFFECTS_FORMAT_VERSION, "audio",
                              hash_of(encoded.bytes, encoded.size).text, "frames", frames, "regions", regions);
    char *text = memory_checked(json_dumps(index, JSON_INDENT(2))), *lines = text_format("%s\n", text);
    ok = ok && write_file(folder, "effects.opus", encoded.bytes, encoded.size, why) &&
         write_file(folder, EFFECTS_INDEX_FILE, lines, strlen(lines), why);
    free(lines);
    free(text);
    json_decref(index);
    free(encoded.bytes);
    free(all);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-' || !argv[1][0]) {
        log_error("give one folder to write the effects into: tutti-effects-composer OUT");
        return 2;
    }
    failure why;
    track sounds[SOUND_COUNT];
    for (int name = 0; name < SOUND_COUNT; name++) sounds[name] = master((sound_name)name);
    const bool written = write_regions(argv[1], sounds, &why) && bank_write(argv[1], sounds, &why);
    for (int name = 0; name < SOUND_COUNT; name++) track_free(&sounds[name]);
    if (written) return EXIT_SUCCESS;
    log_error("%s", why.text);
    return EXIT_FAILURE;
}
