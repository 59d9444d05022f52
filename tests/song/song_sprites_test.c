/* A speaker takes the list of sprites and their files from the network. Here they are those of the built-in bank. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "os/text.h"
#include "song/sprites.h"

enum { CRASH_CUE = 4, CRASH_FRAMES = 52800 };

static blob read_file(const char *name) {
    char *path = text_format(BANK_FOLDER "%s%s", strcmp(name, SONG_FILE) ? SONG_SEGMENT_FOLDER "/" : "", name);
    blob content;
    assert_true(files_read(path, SONG_MAX_MANIFEST_BYTES, &content, &(failure){0}));
    free(path);
    return content;
}

/* With that cue for every sprite. The file with the number `damaged` lacks its last byte. */
static sound_bank *load(int cue, int damaged, failure *why) {
    const blob manifest = read_file(SONG_FILE);
    char *list = text_format("{");
    for (int name = SOUND_COUNTDOWN; name < SOUND_RACE_END; name++) {
        char *longer =
            text_format("%s\"%s\":{\"bank\":\"%s\",\"cue\":%d}%s", list, SOUND_NAMES[name],
                        hash_of(manifest.bytes, manifest.size).text, cue, name + 1 < SOUND_RACE_END ? "," : "}");
        free(list);
        list = longer;
    }
    sprite_loader *loader = sprites_begin(&(sound_bank){0}, list, strlen(list), why);
    free(list);
    free(manifest.bytes);
    if (!loader) return NULL;
    bool ok = true;
    for (char *path; ok && (path = sprites_wanted_path(loader)); damaged--) {
        const blob file = read_file(basename(path));
        ok = sprites_take(loader, file.bytes, file.size - (damaged == 0), why);
        free(file.bytes);
        free(path);
    }
    return sprites_end(loader);
}

static void each_sprite_gets_the_whole_cue_and_a_guard(void **state) {
    (void)state;
    sound_bank *bank = load(CRASH_CUE, -1, &(failure){0});
    assert_non_null(bank);
    const sound_region first = bank->regions[SOUND_COUNTDOWN], last = bank->regions[SOUND_FINISH];
    assert_true(sound_bank_holds(bank, SOUND_FINISH) && last.frames == CRASH_FRAMES && last.start > first.start);
    assert_memory_equal(bank->samples + first.start, bank->samples + last.start, CRASH_FRAMES * sizeof(float));
    double energy = 0;
    for (int i = 0; i < CRASH_FRAMES; i++) energy += bank->samples[last.start + i] * bank->samples[last.start + i];
    assert_true(energy > 1e-3 * CRASH_FRAMES);
    free(bank);
}

static void a_wrong_list_or_file_is_refused_with_the_cause(void **state) {
    (void)state;
    static const struct {
        int cue, damaged;
        const char *cause;
    } CASES[] = {{-1, -1, "\"cue\""}, {8, -1, "lacks the cue"}, {1, 0, "does not match"}, {1, 3, "does not match"}};
    failure why;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_null(load(CASES[i].cue, CASES[i].damaged, &why));
        assert_non_null(strstr(why.text, CASES[i].cause));
    }
    assert_null(sprites_begin(&(sound_bank){0}, "[", 1, &why));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_sprite_gets_the_whole_cue_and_a_guard),
                                       cmocka_unit_test(a_wrong_list_or_file_is_refused_with_the_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
