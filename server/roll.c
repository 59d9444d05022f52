#include "server/roll.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "server/exhibit/health.h"
#include "server/exhibit/listing.h"

/* A few milliseconds' worth, which is not worth a wait for the pool. */
enum { MOST_ON_THE_LOOP = 100 };

typedef struct {
    json_t *answer;
    roll *first;
    roll_describer *describe;
} answer_job;

static roll *begin(const session *group) {
    const song *packed = song_of_entry(session_last_entry(group));
    roll *self = memory_new(1, sizeof *self);
    memcpy(self->session_name, group->name, sizeof self->session_name);
    for (int i = 0; i < packed->shape.layer_count; i++)
        self->layer_names[i] = memory_checked(strdup(packed->layer_names[i]));
    const int most = group->seat_count + (group->setup ? group->setup->speaker_count : 0);
    self->lines = memory_new(most + 1, sizeof *self->lines);
    return self;
}

static void add(const session *group, const char *name, const speaker *seated, const char *problem, void *to) {
    roll *self = to;
    roll_line *line = &self->lines[self->count++];
    line->is_missing = !seated;
    line->problem = problem ? memory_checked(strdup(problem)) : NULL;
    if (seated) line->seen = *seated;
    if (seated) line->layers = listing_layers(seated, song_of_entry(session_last_entry(group)));
    snprintf(line->seen.name, sizeof line->seen.name, "%s", name);
}

roll *roll_of_seats(const session *group) {
    roll *self = begin(group);
    for (int i = 0; i < group->seat_count; i++)
        add(group, group->seated[i]->name, group->seated[i], health_problem(group->seated[i]), self);
    return self;
}

roll *roll_of_health(void) {
    roll *first = NULL;
    for (int i = session_count() - 1; i >= 0; i--) {
        roll *added = begin(session_at(i));
        health_visit(session_at(i), add, added);
        added->next = first;
        first = added;
    }
    return first;
}

void roll_free(roll *first) {
    for (roll *self = first; self; self = first) {
        first = self->next;
        for (int i = 0; i < self->count; i++) free(self->lines[i].problem);
        for (char **name = self->layer_names; *name; name++) free(*name);
        free(self->lines);
        free(self);
    }
}

static json_t *complete(answer_job job) {
    for (const roll *self = job.first; self; self = self->next)
        for (int i = 0; i < self->count; i++)
            json_array_append_new(self->list, job.describe(&self->lines[i], self->layer_names));
    roll_free(job.first);
    return job.answer;
}

static char *write_answer(void *job) {
    char *text = json_text_dump(complete(*(answer_job *)job));
    free(job);
    return text;
}

json_t *roll_answer(http_request *request, json_t *answer, roll *first, roll_describer *describe) {
    const answer_job job = {answer, first, describe};
    int count = 0;
    for (const roll *self = first; self; self = self->next) count += self->count;
    if (!request || count <= MOST_ON_THE_LOOP) return complete(job);
    http_send_later(request, "application/json", write_answer, memcpy(memory_new(1, sizeof job), &job, sizeof job));
    return json_null();
}
