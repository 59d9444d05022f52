#include "client/native/state_saver.h"

#include <stdlib.h>
#include <string.h>

#include "net/loop.h"
#include "os/log.h"
#include "os/state_file.h"

enum { RETRY_MS = 5000 };

static void start_writing(uv_timer_t *timer);

static void write_file(void *job) {
    state_saver *self = job;
    self->failed = !state_file_write(self->path, self->writing, strlen(self->writing), &self->why);
}

static void on_written(void *job) {
    state_saver *self = job;
    if (self->failed && !self->complained) log_line("%s: %s", self->consequence, self->why.text);
    if (!self->failed && self->complained) log_line("%s is saved now", self->path);
    self->complained = self->failed;
    if (self->failed && !self->waiting)
        self->waiting = self->writing;
    else
        free(self->writing);
    self->writing = NULL;
    if (self->failed)
        uv_timer_start(&self->retry, start_writing, RETRY_MS, 0);
    else
        start_writing(&self->retry);
}

static void start_writing(uv_timer_t *timer) {
    state_saver *self = timer->data;
    if (self->writing || !self->waiting) return;
    self->writing = self->waiting;
    self->waiting = NULL;
    loop_background(write_file, on_written, self);
}

void state_saver_put(state_saver *self, const char *path, char *text, const char *consequence) {
    if (!self->path) {
        self->path = path;
        loop_timer_init(&self->retry, self);
    }
    self->consequence = consequence;
    free(self->waiting);
    self->waiting = text;
    start_writing(&self->retry);
}
