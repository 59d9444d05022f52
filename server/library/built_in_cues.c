#include "server/library/built_in_cues.h"

#include <assert.h>
#include <string.h>

#include "cue_bytes.h"

const built_in_file *built_in_cues_find_file(const char *name) {
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
        if (strcmp(FILES[i].name, name) == 0) return &FILES[i];
    return NULL;
}

const song *built_in_cues(void) {
    static const song *bank;
    if (bank) return bank;
    const built_in_file *manifest = built_in_cues_find_file(SONG_FILE);
    assert(manifest);
    bank = song_parse((const char *)manifest->bytes, manifest->size, &(failure){0});
    assert(bank);
    return bank;
}
