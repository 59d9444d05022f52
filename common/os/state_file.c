#include "os/state_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/log.h"
#include "os/text.h"

#define GOOD_SUFFIX ".good"

enum { MAX_NOTES = 16, MAX_KEPT_ASIDE = 9 };

static struct { char *kept_at, *sentence; } notes[MAX_NOTES];
static int note_count;

/* The first damaged copies are the likeliest to hold something of value, so only the last one is ever replaced. */
static char *keep_aside(const char *path) {
    char *aside = text_format("%s.damaged", path);
    for (int number = 2; number <= MAX_KEPT_ASIDE && access(aside, F_OK) == 0; number++) {
        free(aside);
        aside = text_format("%s.damaged-%d", path, number);
    }
    if (rename(path, aside) == 0) return aside;
    free(aside);
    return text_format("%s", path);
}

static void note_damage(const char *path, const failure *cause, bool recovered) {
    char *kept_at = keep_aside(path);
    char *sentence = text_format("%s was damaged (%s), so %s. The damaged file is kept as %s", path, cause->text,
                                 recovered ? "its last good copy is used" : "Tutti has started without it", kept_at);
    log_line("%s", sentence);
    const int slot = note_count < MAX_NOTES ? note_count++ : MAX_NOTES - 1;
    free(notes[slot].kept_at);
    free(notes[slot].sentence);
    notes[slot].kept_at = kept_at;
    notes[slot].sentence = sentence;
}

/* Half of a key is a key too, so a reader cannot always tell. */
static bool is_cut_short(blob content, blob good) {
    return content.size < good.size && memcmp(content.bytes, good.bytes, content.size) == 0 &&
           content.size + strspn(good.bytes + content.size, " \r\n") < good.size;
}

bool state_file_read(const char *path, size_t max_size, state_file_reader *read, void *context, failure *why) {
    blob content = {0}, good = {0};
    if (!files_read(path, max_size, &content, why) && (errno == ENOENT || errno == ENOTDIR || errno == EACCES))
        return errno != EACCES;
    char *good_path = text_format("%s" GOOD_SUFFIX, path);
    failure unused; /* a disk that cannot be written is reported when there is something new to save */
    files_read(good_path, max_size, &good, &unused);
    bool ok = content.bytes && (!is_cut_short(content, good) || FAIL(why, "it is empty or cut short")) &&
              read(content, context, why);
    const bool same =
        content.bytes && good.bytes && content.size == good.size && memcmp(content.bytes, good.bytes, good.size) == 0;
    if (ok && !same) files_write(good_path, content.bytes, content.size, FILES_STATE, &unused);
    if (!ok) {
        const bool recovered =
            good.bytes && !same && !failure_is(why, STATE_FILE_NEWER) && read(good, context, &unused);
        ok = !failure_is(why, STATE_FILE_NEWER) || FAIL(why, "%s: %s", path, why->text);
        if (ok) note_damage(path, why, recovered);
        if (recovered) files_write(path, good.bytes, good.size, FILES_STATE, &unused);
    }
    free(good_path);
    free(good.bytes);
    free(content.bytes);
    return ok;
}

bool state_file_write(const char *path, const void *bytes, size_t size, failure *why) {
    char *good_path = text_format("%s" GOOD_SUFFIX, path);
    const bool ok = files_write(path, bytes, size, FILES_STATE, why);
    if (ok) files_write(good_path, bytes, size, FILES_STATE, &(failure){0});
    free(good_path);
    return ok;
}

bool state_file_append(const char *path, const void *bytes, size_t size, failure *why) {
    char *good_path = text_format("%s" GOOD_SUFFIX, path);
    const bool ok = files_append(path, bytes, size, why) && files_append(good_path, bytes, size, why);
    free(good_path);
    return ok;
}

bool state_file_remove(const char *path, failure *why) {
    char *good_path = text_format("%s" GOOD_SUFFIX, path);
    const bool ok = unlink(path) == 0 || errno == ENOENT || FAIL(why, "%s: %s", path, strerror(errno));
    if (ok) unlink(good_path);
    free(good_path);
    return ok;
}

void state_file_visit_damage(void (*visit)(const char *sentence, void *context), void *context) {
    for (int i = 0; i < note_count; i++)
        if (access(notes[i].kept_at, F_OK) == 0) visit(notes[i].sentence, context);
}
