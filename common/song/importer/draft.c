#include "song/importer/draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/text.h"

void draft_free(draft *work) {
    for (int i = 0; work->stems && i < draft_stem_count(work); i++) free(work->stems[i].path);
    free(work->stems);
    song_free(work->packed);
    recipe_free(&work->wishes);
    json_decref(work->skipped);
    json_decref(work->guesses);
}

char *draft_printable(const char *text) {
    char *copy = text_format("%s", text);
    json_t *as_utf8 = json_string(text);
    for (char *byte = copy; !as_utf8 && *byte; byte++)
        if (*byte & 0x80) *byte = '?';
    json_decref(as_utf8);
    text_disarm(copy);
    return copy;
}

void draft_guess(draft *work, const char *format, ...) {
    char line[sizeof(failure)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    char *printable = draft_printable(line);
    json_array_append_new(work->guesses, json_string(printable));
    free(printable);
}

void draft_skip(draft *work, const char *file, const char *reason) {
    char *printable = draft_printable(file);
    json_array_append_new(work->skipped, json_pack("{ss ss}", "file", printable, "reason", reason));
    free(printable);
}

bool draft_check_length(const draft *work, double frames, failure *why) {
    return frames <= SONG_MAX_FRAMES || FAIL(why, "%s: lasts %.1f hours in all; the limit is %d", work->path,
                                             frames / SONG_RATE / 3600, SONG_MAX_HOURS);
}
