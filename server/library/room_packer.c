#include "server/library/room_packer.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/monotonic.h"
#include "os/process.h"
#include "os/text.h"
#include "server/library/folder_size.h"
#include "server/library/room_songs.h"
#include "song/import.h"
#include "song/importer/packed_folder.h"
#include "json/json_text.h"

#define PACKER_WORD "--pack-for-room"

enum { WORD_FOLDER = 2, WORD_SOURCE, WORD_LABEL, WORD_BYTES, WORD_COUNT };
enum { NICENESS = 4 }; /* so that the operator's import comes first */

/* MP4 and Ogg Vorbis are decoded to files, which are 24 times as large as 128 kbit/s. */
static const double DECODED_PER_BYTE_LEFT = 32, MAX_DECODED_BYTES = 2e9, MB = 1e6;

typedef struct {
    room_packer_order order;
    char *cache;
    int64_t ends_ns;
    int number, count; /* of the song, if the source holds several */
    bool is_encoding;
    double encoding_from_bytes; /* what the cache held when that began */
    bool must_stop;             /* and then no other song is begun */
    failure stopped;            /* why this song was, if it has been */
} packer;

static bool send_line(json_t *message) {
    char *text = json_text_dump(message);
    const bool sent = puts(text) >= 0 && fflush(stdout) == 0;
    free(text);
    return sent;
}

static bool check_size(const packer *self, double encoded_bytes, failure *why) {
    return encoded_bytes <= self->order.left_bytes ||
           FAIL(why, "%s: takes more than the %.1f MB that the room has left, once it is encoded", self->order.label,
                self->order.left_bytes / MB);
}

static bool check_cache(packer *self, bool is_encoding, failure *why) {
    const double bytes = folder_size_bytes(self->cache), left_bytes = self->order.left_bytes;
    const double allowed_bytes = left_bytes + fmin(DECODED_PER_BYTE_LEFT * left_bytes, MAX_DECODED_BYTES);
    if (!self->is_encoding) self->encoding_from_bytes = bytes;
    self->is_encoding = is_encoding;
    if (bytes > allowed_bytes)
        return FAIL(why, "%s: is too long for the %.1f MB that the room has left", self->order.label, left_bytes / MB);
    return !is_encoding || check_size(self, bytes - self->encoding_from_bytes, why);
}

static bool report(void *context, const import_progress *now) {
    packer *self = context;
    const bool is_heard =
        send_line(json_pack("{ss sf so so*}", "stage", now->stage, "share", now->share, "seconds_left",
                            now->seconds_left < 0 ? json_null() : json_real(ceil(now->seconds_left)), "of_songs",
                            self->count ? json_pack("[ii]", self->number, self->count) : NULL));
    self->must_stop = !is_heard || monotonic_ns() > self->ends_ns;
    if (self->must_stop)
        return FAIL(&self->stopped, "%s: was stopped after %d minutes, which is all that a room's import may take",
                    self->order.label, ROOM_PACKER_MINUTES);
    return check_cache(self, strcmp(now->stage, "encoding") == 0, &self->stopped);
}

static void replace_text(failure *why, const char *old, const char *shorter) {
    for (const char *found; strlen(shorter) < strlen(old) && (found = strstr(why->text, old));)
        failure_set(why, "%.*s%s%s", (int)(found - why->text), why->text, shorter, found + strlen(old));
}

/* The room's host is not to learn where the server keeps its files. */
static void send_cause(const packer *self, failure why) {
    replace_text(&why, self->order.source, self->order.label);
    replace_text(&why, self->order.work_folder, "...");
    send_line(json_pack("{so}", "cause", json_text_line("%s", why.text)));
}

static bool save(packer *self, const imported_song *imported, failure *why) {
    char name[32];
    snprintf(name, sizeof name, "song-%d", self->number);
    char *folder = text_format("%s/%s", self->order.work_folder, name);
    const bool is_saved = packed_folder_save(folder, imported, why);
    const double bytes = room_songs_measure(folder, imported);
    const bool ok = is_saved && check_size(self, bytes, why);
    if (ok) {
        files_flush_disk(folder);
        self->order.left_bytes -= bytes;
        send_line(json_pack("{ss ss ss sf}", "folder", name, "id", imported->packed->id.text, "title",
                            imported->packed->title, "bytes", bytes));
    } else {
        files_remove_tree(folder);
    }
    free(folder);
    return ok;
}

static void pack(packer *self, import_options options) {
    imported_song imported;
    failure why = self->stopped = (failure){0};
    self->is_encoding = false;
    const bool ok = import_song_with(self->order.source, &options, &imported, &why) && save(self, &imported, &why);
    if (!ok && !failure_is(&why, IMPORT_SEVERAL_SONGS)) send_cause(self, *self->stopped.text ? self->stopped : why);
    import_free(&imported);
    files_remove_tree(self->cache);
}

void room_packer_run_if_asked(int argc, char **argv) {
    if (argc != WORD_COUNT || strcmp(argv[1], PACKER_WORD) != 0) return;
    process_serve_parent("tutti-room-pack");
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    signal(SIGPIPE, SIG_IGN);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO); /* rooms are in no line of the log */
    packer self = {.order = {argv[WORD_FOLDER], argv[WORD_SOURCE], argv[WORD_LABEL], strtod(argv[WORD_BYTES], NULL)},
                   .cache = text_format("%s/cache", argv[WORD_FOLDER]),
                   .ends_ns = monotonic_ns() + INT64_C(1000000000) * 60 * ROOM_PACKER_MINUTES};
    setenv("XDG_CACHE_HOME", self.cache, true);
    import_options options = {.label = self.order.label,
                              .max_unpacked_bytes = fmax(self.order.left_bytes, 1),
                              .songs = json_array(),
                              .report = report,
                              .context = &self};
    pack(&self, options);
    self.count = (int)json_array_size(options.songs);
    while (self.number < self.count && report(&self, &(import_progress){"reading", 0, -1})) {
        options.member = json_string_value(json_array_get(options.songs, self.number++));
        pack(&self, options);
    }
    if (self.number < self.count) send_cause(&self, self.stopped);
    _exit(0);
}

int room_packer_start(const room_packer_order *order, pid_t *child) {
    char bytes[32], *variables[3] = {0};
    snprintf(bytes, sizeof bytes, "%.0f", order->left_bytes);
    const char *const words[] = {
        "tutti-room-pack", PACKER_WORD, order->work_folder, order->source, order->label, bytes, NULL};
    for (char **each = environ, **next = variables; *each && next < variables + 2; each++)
        if (strncmp(*each, "PATH=", 5) == 0 || strncmp(*each, "LD_LIBRARY_PATH=", 16) == 0) *next++ = *each;
    int output[2];
    if (pipe2(output, O_CLOEXEC) != 0) return -1;
    const int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int error = input < 0 ? errno : process_spawn_own_program(words, variables, input, output[1], child);
    if (input >= 0) close(input);
    close(output[1]);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    if (!error) return output[0];
    close(output[0]);
    errno = error;
    return -1;
}
