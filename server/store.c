#include "server/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
#include "os/files.h"
#include "os/log.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/saved_state.h"
#include "server/speaker.h"

enum { MAX_STATE_BYTES = 64 << 20, REST_MS = 200, RETRY_MS = 2000 };
enum { SPEAKERS_PER_MS = 5 }; /* of further rest, so that saving a crowd takes the same share of a core */

static char *path;
static uv_timer_t timer;
static bool changed, busy, paused, failing;
static struct {
    saved_snapshot *taken;
    bool ok;
    failure why;
} job;

static void write_state(void *unused) {
    (void)unused;
    json_t *state = saved_state_finish(job.taken);
    char *text = memory_checked(json_dumps(state, JSON_INDENT(1)));
    job.ok = files_write(path, text, strlen(text), FILES_STATE, &job.why);
    free(text);
    json_decref(state);
}

static void on_due(uv_timer_t *handle);

static void on_written(void *unused) {
    (void)unused;
    if (!job.ok && !failing) log_line("seats and settings are not being saved: %s", job.why.text);
    if (job.ok && failing) log_line("seats and settings are being saved again");
    failing = !job.ok;
    changed |= failing; /* a full disk may get room */
    if (!paused) uv_timer_start(&timer, on_due, (failing ? RETRY_MS : REST_MS) + speaker_count() / SPEAKERS_PER_MS, 0);
}

static void on_due(uv_timer_t *handle) {
    (void)handle;
    busy = changed;
    if (!changed) return;
    changed = false;
    job.taken = saved_state_snapshot();
    loop_background(write_state, on_written, NULL);
}

void store_soon(void) {
    changed = true;
    if (busy || paused) return;
    busy = true;
    uv_timer_start(&timer, on_due, 0, 0);
}

static bool restore(failure *why) {
    blob saved;
    if (!files_read(path, MAX_STATE_BYTES, &saved, why)) return errno == ENOENT;
    json_t *state = json_text_parse(saved.bytes, saved.size, why);
    const bool ok = state && saved_state_restore(state, why);
    json_decref(state);
    free(saved.bytes);
    return ok || FAIL(why, "%s: %s; mend the file, or move it away to start without it", path, why->text);
}

bool store_open(const char *folder, failure *why) {
    loop_timer_init(&timer, NULL);
    path = text_format("%s/state.json", folder);
    if (!files_claim_folder(folder))
        return FAIL(why, "%s is in use by another tutti-server; give each its own --state-dir", folder);
    return restore(why);
}

void store_pause(void) {
    paused = true;
    uv_timer_stop(&timer);
}

void store_close(void) {
    if (changed) {
        job.taken = saved_state_snapshot();
        write_state(NULL);
        on_written(NULL);
    }
    free(path);
}
