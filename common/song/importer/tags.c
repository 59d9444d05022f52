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
    double bpm;
    return text_to_number(digits, SONG_MIN_BPM, SONG_MAX_BPM, &bpm) ? bpm : 0;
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

static double search_at(int descriptor, off_t offset) {
    char *bytes = memory_new(SEARCH_BYTES, 1);
    const ssize_t size = pread(descriptor, bytes, SEARCH_BYTES, offset);
    const char *end = bytes + MAX(size, 0);
    double bpm = find_id3_frame(bytes, end);
    if (bpm == 0) bpm = find_comment(bytes, end, "BPM");
    if (bpm == 0) bpm = find_comment(bytes, end, "TEMPO");
    free(bytes);
    return bpm;
}

double tags_read_bpm(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return 0;
    const off_t size = lseek(descriptor, 0, SEEK_END);
    double bpm = search_at(descriptor, 0);
    if (bpm == 0 && size > SEARCH_BYTES) bpm = search_at(descriptor, size - SEARCH_BYTES);
    close(descriptor);
    return bpm;
}
