/* The child is this program again. Its paths are arguments, since they need not be UTF-8, and the rest of its order is
 * JSON on its input. Each line of its output is JSON too: its progress, and at last its notes or its failure. */
#include "song/importer/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/memory.h"
#include "os/monotonic.h"
#include "os/process.h"
#include "json/fields.h"

#define CHILD_WORD "--import-child"

enum {
    TICK_MS = 100, /* a wait counts for no more than two, so that a machine that was held up ends no import */
    MAX_SILENT_SECONDS = 30,
    MAX_STANDING_SECONDS = 15 * 60, /* ffmpeg tells nothing while it decodes a file */
    MAX_SECONDS = 12 * 3600,
    MAX_LINE_BYTES = 4 * SONG_MAX_MANIFEST_BYTES,
    READ_BYTES = 1 << 16,
};

enum { WORD_PATH = 2, WORD_LABEL, WORD_ENTRY, WORD_SCRATCH, WORD_COUNT };

static const char *const STAGES[] = {"reading", "unpacking", "listening", "encoding", NULL};

typedef struct {
    const fill_order *order;
    const char *label;
    int output;
    blob line; /* what has come of the next */
    progress meter;
    int stage;
    int64_t woke_ns;
    double total_s, silent_s, standing_s;
    json_t *last; /* the line that ends the import */
} watch;

static bool send_line(json_t *message) {
    char *text = memory_checked(json_dumps(message, JSON_COMPACT));
    const bool sent = puts(text) >= 0 && fflush(stdout) == 0;
    free(text);
    json_decref(message);
    return sent;
}

static bool send_progress(void *unused, const import_progress *now) {
    (void)unused;
    return send_line(json_pack("{ss sf}", "stage", now->stage, "share", now->share));
}

void child_run_if_asked(int argc, char **argv) {
    if (argc != WORD_COUNT || strcmp(argv[1], CHILD_WORD) != 0) return;
    process_serve_parent("tutti-import");
    json_t *given = json_loadf(stdin, 0, NULL);
    const fill_order order = {.path = argv[WORD_PATH],
                              .options = {.edits = json_object_get(given, "edits"),
                                          .earlier_edits = json_object_get(given, "earlier_edits"),
                                          .known_tracks = json_object_get(given, "known_tracks"),
                                          .member = json_string_value(json_object_get(given, "member")),
                                          .label = argv[WORD_LABEL],
                                          .max_unpacked_bytes = fields_number_or_0(given, "max_unpacked_bytes"),
                                          .report = send_progress},
                              .entry = cache_borrow(argv[WORD_ENTRY]),
                              .scratch = argv[WORD_SCRATCH],
                              .old_layout = json_object_get(given, "old_layout")};
    failure why = {0};
    json_t *notes = child_limit(&order, &why) ? fill_entry(&order, &why) : NULL;
    send_line(notes ? json_pack("{so}", "notes", notes)
                    : json_pack("{so sb}", "failure", draft_tidy_string(why.text), "is_packed",
                                failure_is(&why, IMPORT_IS_PACKED)));
    _exit(0);
}

static int write_order(const fill_order *order) {
    const import_options *options = &order->options;
    json_t *given =
        json_pack("{sO* sO* sO* ss* sO*}", "edits", options->edits, "earlier_edits", options->earlier_edits,
                  "known_tracks", options->known_tracks, "member", options->member, "old_layout", order->old_layout);
    json_object_set_new(given, "max_unpacked_bytes", json_real(options->max_unpacked_bytes));
    char *text = memory_checked(json_dumps(given, JSON_COMPACT));
    const int input = process_memory_file(text, strlen(text));
    free(text);
    json_decref(given);
    return input;
}

/* With none of this process's secrets. */
static int spawn(const watch *self, const char *scratch, int input, int output, pid_t *child) {
    const char *const words[] = {
        "tutti-import", CHILD_WORD, self->order->path, self->label, cache_folder(self->order->entry), scratch, NULL};
    char *variables[3] = {0};
    for (char **each = environ, **next = variables; *each && next < variables + 2; each++)
        if (strncmp(*each, "PATH=", 5) == 0 || strncmp(*each, "LD_LIBRARY_PATH=", 16) == 0) *next++ = *each;
    return process_spawn_own_program(words, variables, input, output, child);
}

static void take_line(watch *self, json_t *message) {
    int stage = -1;
    if (!fields_choice(message, "stage", STAGES, &stage, &(failure){0}) || stage < 0) {
        self->last = message ? message : json_object();
        return;
    }
    const double share = fields_number_or_0(message, "share");
    if (stage != self->stage) progress_begin(&self->meter, STAGES[stage], 1);
    if (stage != self->stage || share != self->meter.done) self->standing_s = 0;
    self->stage = stage;
    self->meter.done = share;
    json_decref(message);
}

/* False at the end of the output. */
static bool read_lines(watch *self) {
    blob *line = &self->line;
    line->bytes = memory_resize(line->bytes, line->size + READ_BYTES, 1);
    const ssize_t got = read(self->output, line->bytes + line->size, READ_BYTES);
    if (got <= 0) return got < 0 && errno == EINTR;
    size_t from = line->size;
    line->size += got;
    for (char *end; !self->last && (end = memchr(line->bytes + from, '\n', line->size - from)); from = 0) {
        take_line(self, json_loadb(line->bytes, end - line->bytes, 0, NULL));
        line->size -= end + 1 - line->bytes;
        memmove(line->bytes, end + 1, line->size);
    }
    return line->size <= MAX_LINE_BYTES;
}

static bool follow(watch *self, failure *why) {
    while (!self->last) {
        const bool has_news = poll(&(struct pollfd){self->output, POLLIN, 0}, 1, TICK_MS) > 0;
        if (has_news && !read_lines(self))
            return FAIL(why, "%s: reading it crashed or ran out of memory; one of its files may be damaged",
                        self->label);
        const int64_t now_ns = monotonic_ns(), passed_ns = MIN(now_ns - self->woke_ns, 2 * TICK_MS * INT64_C(1000000));
        const double passed = (double)passed_ns / 1e9;
        self->woke_ns = now_ns;
        self->silent_s = has_news ? 0 : self->silent_s + passed;
        if (self->silent_s > MAX_SILENT_SECONDS || (self->standing_s += passed) > MAX_STANDING_SECONDS ||
            (self->total_s += passed) > MAX_SECONDS)
            return FAIL(why, "%s: reading it got stuck, and was stopped; one of its files may be damaged", self->label);
        if (!progress_add(&self->meter, 0, why)) return false;
    }
    const json_t *notes = json_object_get(self->last, "notes");
    return json_is_object(notes) ||
           FAIL_AS(why, json_is_true(json_object_get(self->last, "is_packed")) ? IMPORT_IS_PACKED : NULL, "%s",
                   fields_text(self->last, "failure"));
}

json_t *child_fill(const fill_order *order, failure *why) {
    cache_entry *scratch = cache_open_scratch(why);
    if (!scratch) return NULL;
    watch self = {.order = order,
                  .label = order->options.label ? order->options.label : order->path,
                  .meter = {.options = order->options, .lock = PTHREAD_MUTEX_INITIALIZER}};
    progress_begin(&self.meter, STAGES[0], 1);
    int output[2] = {-1, -1};
    pid_t child = 0;
    const int input = write_order(order);
    const int error = input < 0 || pipe2(output, O_CLOEXEC) != 0
                          ? errno
                          : spawn(&self, cache_folder(scratch), input, output[1], &child);
    if (input >= 0) close(input);
    if (output[1] >= 0) close(output[1]);
    self.output = output[0];
    const bool ok = (child > 0 || FAIL(why, "%s: the import cannot be started: %s", self.label, strerror(error))) &&
                    follow(&self, why);
    if (child > 0) kill(-child, SIGKILL);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    if (output[0] >= 0) close(output[0]);
    json_t *notes = ok ? json_incref(json_object_get(self.last, "notes")) : NULL;
    progress_end(&self.meter);
    json_decref(self.last);
    free(self.line.bytes);
    cache_close(scratch);
    return notes;
}
