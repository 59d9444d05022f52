#include "server/exhibit/hooks.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "net/loop.h"
#include "os/log.h"
#include "os/memory.h"
#include "server/exhibit/config_file.h"

enum { MAX_WAITING = 64, PATIENCE_S = 30 };

typedef struct {
    json_t *waiting; /* each has "words" and "variables"; the first is running if the lane is busy */
    bool busy;
    uv_process_t process;
    uv_timer_t patience;
} lane;

static lane lanes[2];

static void run_next(lane *self);

static const char *program_of(const lane *self) {
    return json_string_value(json_array_get(json_object_get(json_array_get(self->waiting, 0), "words"), 0));
}

static void on_closed(uv_handle_t *handle) {
    lane *self = handle->data;
    json_array_remove(self->waiting, 0);
    self->busy = false;
    if (!loop_is_stopping()) run_next(self);
}

static void on_ended(uv_process_t *process, int64_t status, int signal) {
    lane *self = process->data;
    if (signal || status)
        log_line("the hook %s ended with %s %d", program_of(self), signal ? "signal" : "status",
                 signal ? signal : (int)status);
    uv_timer_stop(&self->patience);
    uv_close((uv_handle_t *)process, on_closed);
}

static void on_overdue(uv_timer_t *timer) {
    const lane *self = timer->data;
    log_line("the hook %s has run for %d s, and is being killed", program_of(self), PATIENCE_S);
    kill(-self->process.pid, SIGKILL); /* with its children */
}

/* For the caller to free. The texts stay the list's. */
static char **as_strings(const json_t *texts) {
    char **strings = memory_new(json_array_size(texts) + 1, sizeof *strings);
    for (size_t i = 0; i < json_array_size(texts); i++)
        strings[i] = (char *)json_string_value(json_array_get(texts, i));
    return strings;
}

static void run_next(lane *self) {
    const json_t *job = json_array_get(self->waiting, 0);
    if (self->busy || !job) return;
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE}, {UV_INHERIT_FD, {.fd = STDERR_FILENO}}, {UV_INHERIT_FD, {.fd = STDERR_FILENO}}};
    const uv_process_options_t options = {.exit_cb = on_ended,
                                          .file = program_of(self),
                                          .args = as_strings(json_object_get(job, "words")),
                                          .env = as_strings(json_object_get(job, "variables")),
                                          .flags = UV_PROCESS_DETACHED,
                                          .stdio_count = 3,
                                          .stdio = streams};
    const int error = uv_spawn(uv_default_loop(), &self->process, &options);
    self->process.data = self;
    self->busy = true;
    free(options.args);
    free(options.env);
    if (error) {
        log_line("the hook %s cannot be run: %s", program_of(self), uv_strerror(error));
        uv_close((uv_handle_t *)&self->process, on_closed);
    } else {
        uv_timer_start(&self->patience, on_overdue, PATIENCE_S * UINT64_C(1000), 0);
    }
}

/* Nothing of the server's own, which may hold the host key. */
static json_t *make_environment(hook_event event, json_t *variables) {
    json_t *list =
        json_pack("[so]", "PATH=/usr/local/bin:/usr/bin:/bin", json_sprintf("TUTTI_EVENT=%s", HOOK_NAMES[event]));
    for (void *pair = json_object_iter(variables); pair; pair = json_object_iter_next(variables, pair))
        json_array_append_new(list, json_sprintf("%s=%s", json_object_iter_key(pair),
                                                 fields_text(variables, json_object_iter_key(pair))));
    return list;
}

void hooks_run(hook_event event, json_t *variables) {
    const json_t *hook = config_file_current()->hooks[event];
    lane *self = &lanes[event >= HOOK_FAULT];
    if (hook && !self->waiting) {
        self->waiting = json_array();
        loop_timer_init(&self->patience, self);
    }
    if (hook) {
        if (json_array_size(self->waiting) == MAX_WAITING)
            json_array_remove(self->waiting, 1); /* the latest counts most */
        json_t *words = json_is_array(hook) ? json_deep_copy(hook) : json_pack("[o]", json_deep_copy(hook));
        json_array_append_new(self->waiting,
                              json_pack("{so so}", "words", words, "variables", make_environment(event, variables)));
        run_next(self);
    }
    json_decref(variables);
}

void hooks_free(void) {
    for (size_t i = 0; i < sizeof lanes / sizeof *lanes; i++) json_decref(lanes[i].waiting);
}
