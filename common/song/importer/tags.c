/* Both kinds of tag have the same form in every container, so they are looked for by that form. A chance match in
 * the audio would also have to be a tempo that agrees with the file's length. */
#include "song/importer/tags.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/text.h"
#include "song/song.h"

enum {
    SEARCH_BYTES = 1 << 18, /* past most cover art */
    MAX_VALUE_BYTES = 32,
    ID3_HEADER_BYTES = 10,
    SIZE_BYTES = 4,
};

/* Keeps the digits, which reads Latin-1, UTF-8 and UTF-16 alike. */
static double read_value(const char *bytes, int size, const char *end) {
    char digits[MAX_VALUE_BYTES + 1] = "";
    if (size > MAX_VALUE_BYTES || size > end - bytes) return 0;
    for (int i = 0, count = 0; i < size; i++)
        if (bytes[i] && strchr("0123456789.,", bytes[i])) digits[count++] = (char)(bytes[i] == ',' ? '.' : bytes[i]);
    double number;
    return text_to_number(digits, 0, UINT32_MAX, &number) ? number : 0;
}

/* Its name, its size with the high bytes first, two bytes of flags, and the text. */
static double find_id3_frame(const char *bytes, const char *end) {
    const char *frame = memmem(bytes, end - bytes, "TBPM\0\0\0", 7);
    return frame && end - frame > ID3_HEADER_BYTES ? read_value(frame + ID3_HEADER_BYTES, (unsigned char)frame[7], end)
                                                   : 0;
}

/* Its size with the low bytes first, and NAME=VALUE. */
static double find_comment(const char *bytes, const char *end, const char *name) {
    const int size = (int)strlen(name);
    for (const char *sign = bytes; (sign = memchr(sign, '=', end - sign)); sign++) {
        if (sign - bytes < size + SIZE_BYTES) continue;
        const char *comment = sign - size;
        if (strncasecmp(comment, name, size) == 0 && memcmp(comment - 3, "\0\0\0", 3) == 0)
            return read_value(sign + 1, (unsigned char)comment[-SIZE_BYTES] - size - 1, end);
    }
    return 0;
}

static double as_bpm(double number) { return number >= SONG_MIN_BPM && number <= SONG_MAX_BPM ? number : 0; }

static void search_at(int descriptor, off_t offset, audio_hints *hints) {
    char *bytes = memory_new(SEARCH_BYTES, 1);
    const ssize_t size = pread(descriptor, bytes, SEARCH_BYTES, offset);
    const char *end = bytes + MAX(size, 0);
    if (hints->tag_bpm == 0) hints->tag_bpm = as_bpm(find_id3_frame(bytes, end));
    if (hints->tag_bpm == 0) hints->tag_bpm = as_bpm(find_comment(bytes, end, "BPM"));
    if (hints->tag_bpm == 0) hints->tag_bpm = as_bpm(find_comment(bytes, end, "TEMPO"));
    if (!hints->loop_end) {
        /* As games have them, in frames. */
        const int64_t length = (int64_t)find_comment(bytes, end, "LOOPLENGTH");
        hints->loop_start = (int64_t)find_comment(bytes, end, "LOOPSTART");
        hints->loop_end = length ? hints->loop_start + length : (int64_t)find_comment(bytes, end, "LOOPEND");
    }
    free(bytes);
}

void tags_read(const char *path, audio_hints *hints) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    const off_t size = lseek(descriptor, 0, SEEK_END);
    search_at(descriptor, 0, hints);
    if (size > SEARCH_BYTES) search_at(descriptor, size - SEARCH_BYTES, hints);
    close(descriptor);
}
