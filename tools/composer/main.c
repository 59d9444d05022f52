/* tutti-composer OUT: writes the bundled song as OUT/ARRANGEMENT/LAYER.wav, OUT/cues/NAME.wav and OUT/song.json. */
#include <jansson.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "score/cues.h"
#include "studio/record.h"

/* Keeps thirty mono stems, with their guards, under 6 MB. */
enum { STEM_KBPS = 92 };

static bool write_wav(const char *path, const track *audio, failure *why) {
    /* Not floating point, for which libsndfile adds the time of day to the file. */
    SF_INFO format = {.samplerate = audio->rate, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_24};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    if (!file) return FAIL(why, "cannot write %s: %s", path, sf_strerror(NULL));
    bool written = sf_writef_double(file, audio->samples, audio->frames) == audio->frames ||
                   FAIL(why, "cannot write %s: %s", path, sf_strerror(file));
    int error = sf_close(file);
    return written && (!error || FAIL(why, "cannot write %s: %s", path, sf_error_number(error)));
}

static bool write_arrangement(const char *song_folder, int index, failure *why) {
    char *folder = text_format("%s/%s", song_folder, score_arrangements[index].name);
    track stems[SCORE_LAYERS] = {0};
    bool written = files_make_folder(folder, why) && record_arrangement(index, stems, why);
    for (int i = 0; i < SCORE_LAYERS; i++) {
        char *path = text_format("%s/%s.wav", folder, score_layers[i]->name);
        written = written && write_wav(path, &stems[i], why);
        free(path);
        track_free(&stems[i]);
    }
    free(folder);
    return written;
}

static bool write_cue(const char *song_folder, int index, failure *why) {
    char *folder = text_format("%s/cues", song_folder), *path = text_format("%s/%s.wav", folder, cues_name(index));
    track audio = cues_record(index);
    const bool written = files_make_folder(folder, why) && write_wav(path, &audio, why);
    track_free(&audio);
    free(path);
    free(folder);
    return written;
}

static bool write_description(const char *song_folder, failure *why) {
    json_t *layers = json_array(), *arrangements = json_array();
    for (int i = 0; i < SCORE_LAYERS; i++) json_array_append_new(layers, json_string(score_layers[i]->name));
    for (int i = 0; i < SCORE_ARRANGEMENTS; i++)
        json_array_append_new(arrangements, json_string(score_arrangements[i].name));
    json_t *description =
        json_pack("{si ss si si si so so}", "version", 1, "title", score_title, "bpm", SCORE_BPM, "bars", SCORE_BARS,
                  "bitrate", STEM_KBPS, "layers", layers, "arrangements", arrangements);
    char *text = memory_checked(json_dumps(description, JSON_INDENT(2)));
    char *path = text_format("%s/song.json", song_folder);
    bool written = files_write(path, text, strlen(text), FILES_CACHE, why);
    free(path);
    free(text);
    json_decref(description);
    return written;
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-' || !argv[1][0]) {
        log_error("give one folder to write the song into: tutti-composer OUT");
        return 2;
    }
    failure why;
    bool written = true;
    for (int i = 0; written && i < SCORE_ARRANGEMENTS; i++) written = write_arrangement(argv[1], i, &why);
    for (int i = 0; written && i < SCORE_CUES; i++) written = write_cue(argv[1], i, &why);
    if (written && write_description(argv[1], &why)) return EXIT_SUCCESS;
    log_error("%s", why.text);
    return EXIT_FAILURE;
}
