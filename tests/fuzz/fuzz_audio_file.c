/* One audio file through a whole import: its headers, tags and loop points, resampling, the lead-in and encoding.
 * It is also searched for the box in which an MP4 names its stems. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "song/import.h"
#include "song/importer/packed_folder.h"
#include "song/importer/split.h"
#include "tests/fuzz/fuzz.h"

/* A few bytes can hold hours of silence. */
static bool is_within_time(void *deadline, const import_progress *now) {
    (void)now;
    return clock() < *(clock_t *)deadline;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *content = fuzz_take_bytes(&(fuzz_input){bytes, size}, &size);
    fuzz_mend_ogg(content, size);
    fuzz_fresh_folder();
    const bool is_mp3 = size >= 3 && (content[0] == 0xff || memcmp(content, "ID3", 3) == 0);
    const char *path = fuzz_write_file(is_mp3 ? "take.mp3" : "take.wav", content, size);
    free(content);
    json_decref(split_read_stem_box(path));

    clock_t deadline = clock() + CLOCKS_PER_SEC / 4;
    const import_options options = {.report = is_within_time, .context = &deadline};
    imported_song imported;
    failure why = {0};
    if (fuzz_explained(import_song_with(path, &options, &imported, &why), &why)) {
        segment_audio audio;
        REQUIRE(packed_folder_load_segment(&imported, (segment_key){0}, &audio, &why));
        free(audio.samples);
    }
    import_free(&imported);
    return 0;
}
