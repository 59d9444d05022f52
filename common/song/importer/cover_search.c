/* A file's own picture comes before the one beside it. ffmpeg takes it out, since each format stores it differently. */
#include <stdlib.h>
#include <string.h>

#include "os/text.h"
#include "song/importer/cover.h"
#include "song/importer/listing.h"
#include "song/importer/names.h"
#include "song/importer/program.h"

/* One reader only, so that a playlist in disguise fetches nothing. NULL for a format that has no pictures. */
static const char *ffmpeg_format(const char *path) {
    return names_has_suffix(path, " mp3 ")            ? "mp3"
           : names_has_suffix(path, " flac ")         ? "flac"
           : names_has_suffix(path, " ogg oga opus ") ? "ogg"
                                                      : audio_file_ffmpeg_format(path);
}

/* The path of the picture, for the caller to free; or NULL. */
static char *take_out(draft *work, const char *path) {
    const char *format = ffmpeg_format(path), *scratch = format ? draft_scratch(work, &(failure){0}) : NULL;
    if (!scratch) return NULL;
    char *input = text_format("file:%s", path), *picture = text_format("%s/" COVER_FILE, scratch);
    const char *const words[] = {
        "ffmpeg", "-nostdin", "-v", "error", "-protocol_whitelist", "file,pipe", "-f", format,       "-i",    input,
        "-map",   "0:v:0",    "-c", "copy",  "-frames:v",           "1",         "-f", "image2pipe", "pipe:", NULL};
    const bool ok = program_run(words, picture, &work->meter, &(failure){0}) == PROGRAM_SUCCEEDED;
    free(input);
    if (ok) return picture;
    free(picture);
    return NULL;
}

static bool is_usable(draft *work, const char *path, const char *what) {
    const blob picture = cover_read(path);
    const bool found = picture.bytes;
    free(picture.bytes);
    if (!found) draft_guess(work, "%s is not shown: a cover is a JPEG or PNG file of up to %d MB", what, COVER_MAX_MB);
    return found;
}

bool draft_keep_cover(draft *work, const listing *found, const char *folder, failure *why) {
    char *own = found->count - found->cue_count == 1 ? take_out(work, found->files[0].path) : NULL;
    const char *chosen = own && is_usable(work, own, "the file's picture")                       ? own
                         : found->cover && is_usable(work, found->cover, basename(found->cover)) ? found->cover
                                                                                                 : NULL;
    const bool ok = cover_copy(chosen, folder, why);
    free(own);
    return ok;
}
