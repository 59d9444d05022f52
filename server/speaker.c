#include "server/speaker.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"

/* Beyond this, guests who change a setting and leave are forgotten, so that they cannot fill the disk. */
enum { MAX_KNOWN = 50000 };

static void *by_identity;
static int known_count;

/* A speaker starts with its identity, so either will do as a key. */
static int compare(const void *a, const void *b) { return strcmp(((const hash *)a)->text, ((const hash *)b)->text); }

int speaker_count(void) { return known_count; }

speaker *speaker_find(const hash *identity) {
    speaker **found = tfind(identity, &by_identity, compare);
    return found ? *found : NULL;
}

speaker *speaker_find_or_make(const hash *identity) {
    speaker *self = speaker_find(identity);
    if (self) return self;
    self = memory_new(1, sizeof *self);
    known_count++;
    self->identity = *identity;
    self->settings = DEFAULT_SETTINGS;
    memory_checked(tsearch(self, &by_identity, compare));
    return self;
}

bool speaker_change(speaker *self, const json_t *changes, failure *why) {
    const bool renames = json_object_get(changes, "name");
    const char *name = fields_text(changes, "name");
    if ((renames && !wire_check_speaker_name(name, why)) || !wire_read_settings(changes, &self->settings, why))
        return false;
    if (renames) snprintf(self->name, sizeof self->name, "%s", name);
    self->renamed |= renames;
    return true;
}

static bool has_own_settings(const speaker *self) {
    const speaker_settings *own = &self->settings, usual = DEFAULT_SETTINGS;
    return self->renamed || own->volume != usual.volume || own->muted != usual.muted || own->trim_ms != usual.trim_ms;
}

void speaker_release(speaker *self) {
    if (has_own_settings(self) && (self->set_by_host || known_count <= MAX_KNOWN)) return;
    known_count--;
    tdelete(self, &by_identity, compare);
    free(self);
}

typedef struct {
    void (*visit)(speaker *self, void *context);
    void *context;
} visitor;

static void visit_node(const void *node, VISIT order, void *closure) {
    const visitor *v = closure;
    if (order == postorder || order == leaf) v->visit(*(speaker *const *)node, v->context);
}

void speaker_visit_all(void (*visit)(speaker *self, void *context), void *context) {
    twalk_r(by_identity, visit_node, &(visitor){visit, context});
}

void speaker_free_all(void) {
    tdestroy(by_identity, free);
    by_identity = NULL;
    known_count = 0;
}
