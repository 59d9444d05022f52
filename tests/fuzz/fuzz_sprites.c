/* A server's list of a race's sprites, then "|" and a cue bank's manifest. In the list, $ stands for that bank's id. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "os/memory.h"
#include "song/segment.h"
#include "song/sprites.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/playing.h"

/* The linker sends calls here, since no mutation would make a segment that fits its name. fuzz_segment.c decodes. */
// NOLINTBEGIN(bugprone-reserved-identifier)
bool __wrap_segment_decode(const song *bank, segment_key key, const void *bytes, size_t size, segment_audio *audio,
                           failure *why) {
    (void)bytes, (void)size, (void)why;
    const int channels = bank->stems[key.arrangement * bank->shape.layer_count].channels;
    const int frames =
        SEGMENT_LEAD_FRAMES + song_segment_frames(bank, key.arrangement, 0, key.index) + SEGMENT_SPARE_FRAMES;
    *audio = (segment_audio){key, channels, frames, memory_new((size_t)channels * frames, sizeof *audio->samples), 0};
    return true;
}
// NOLINTEND(bugprone-reserved-identifier)

static blob name_bank(const char *list, const hash *id) {
    blob named = {0};
    FILE *out = memory_checked(open_memstream(&named.bytes, &named.size));
    for (; *list; list++)
        if (*list == '$')
            fputs(id->text, out);
        else
            fputc(*list, out);
    fclose(out);
    return named;
}

static void load(sprite_loader *loader, const char *manifest, size_t size) {
    failure why = {0};
    bool ok = true;
    for (char *path; ok && (path = sprites_wanted_path(loader)); free(path))
        ok = fuzz_explained(sprites_take(loader, manifest, size, &why), &why);
    sound_bank *bank = sprites_end(loader);
    REQUIRE(ok == (bank != NULL));
    for (int name = SOUND_COUNTDOWN; bank && name < SOUND_RACE_END; name++)
        REQUIRE(sound_bank_holds(bank, (sound_name)name));
    free(bank);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    char *text = fuzz_take_text(&input, '|'), *manifest = fuzz_take_bytes(&input, &size);
    const blob list = name_bank(text ? text : "", (hash[]){hash_of(manifest, size)});
    failure why = {0};
    sprite_loader *loader = sprites_begin(playing_bank(), list.bytes, list.size, &why);
    if (fuzz_explained(loader, &why)) load(loader, manifest, size);
    free(list.bytes);
    free(manifest);
    free(text);
    return 0;
}
