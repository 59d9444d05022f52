#include "song/effects.h"

#include <opusfile.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "json/fields.h"

static bool read_region(json_t *value, sound_region *region, failure *why) {
    static const char *const KEYS[] = {"start", "frames", NULL};
    return fields_check_keys(value, KEYS, 2, why) &&
           fields_int(value, "start", 0, SOUND_BANK_MAX_FRAMES, &region->start, why) &&
           fields_int(value, "frames", 0, SOUND_BANK_MAX_FRAMES, &region->frames, why);
}

static bool read_index(json_t *root, effects_index *index, failure *why) {
    static const char *const KEYS[] = {"version", "audio", "frames", "regions", NULL};
    if (json_number_value(json_object_get(root, "version")) != EFFECTS_FORMAT_VERSION)
        return FAIL(why, "this Tutti reads only format version %d", EFFECTS_FORMAT_VERSION);
    sound_bank layout = {0};
    if (!fields_check_keys(root, KEYS, 4, why) ||
        !fields_int(root, "frames", 1, SOUND_BANK_MAX_FRAMES, &layout.frames, why))
        return false;
    if (!hash_parse(json_string_value(json_object_get(root, "audio")), &index->audio))
        return FAIL(why, "\"audio\" must be %d hexadecimal digits", HASH_DIGITS);
    for (int name = 0; name < SOUND_COUNT; name++) {
        json_t *region = json_object_get(json_object_get(root, "regions"), SOUND_NAMES[name]);
        if (!region) return FAIL(why, "region \"%s\" is missing", SOUND_NAMES[name]);
        if (!read_region(region, &layout.regions[name], why))
            return FAIL(why, "region \"%s\": %s", SOUND_NAMES[name], why->text);
        if (!sound_bank_holds(&layout, (sound_name)name))
            return FAIL(why, "region \"%s\" is too short, or not within the audio", SOUND_NAMES[name]);
    }
    index->frames = layout.frames;
    memcpy(index->regions, layout.regions, sizeof index->regions);
    return true;
}

bool effects_parse_index(const char *bytes, size_t size, effects_index *index, failure *why) {
    if (size > EFFECTS_MAX_INDEX_BYTES)
        return FAIL(why, EFFECTS_INDEX_FILE ": over the limit of %d bytes", EFFECTS_MAX_INDEX_BYTES);
    json_error_t error;
    json_t *root = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &error);
    const bool ok = root ? read_index(root, index, why) : FAIL(why, "line %d: not JSON", error.line);
    json_decref(root);
    return ok || FAIL(why, EFFECTS_INDEX_FILE ": %s", why->text);
}

static bool read_samples(OggOpusFile *file, sound_bank *bank, failure *why) {
    if (op_link_count(file) != 1 || op_channel_count(file, 0) != 1 || op_pcm_total(file, 0) != bank->frames)
        return FAIL(why, "its channels or length are not those in the index");
    for (int done = 0, count; done < bank->frames; done += count)
        if ((count = op_read_float(file, bank->samples + done, bank->frames - done, NULL)) <= 0)
            return FAIL(why, "it is damaged");
    return true;
}

sound_bank *effects_decode(const effects_index *index, const void *bytes, size_t size, failure *why) {
    sound_bank *bank = memory_new(1, sizeof *bank + index->frames * sizeof *bank->samples);
    bank->frames = index->frames;
    memcpy(bank->regions, index->regions, sizeof bank->regions);
    const bool matches = hash_matches(&index->audio, bytes, size);
    OggOpusFile *file = matches ? op_open_memory(bytes, size, NULL) : NULL;
    const bool ok = file ? read_samples(file, bank, why)
                         : FAIL(why, "%s", matches ? "not Ogg Opus" : "its content does not match its name");
    op_free(file);
    if (ok) return bank;
    failure_set(why, "effects audio %s: %s", index->audio.text, why->text);
    free(bank);
    return NULL;
}
