#include "server/api/speaker_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/memory.h"
#include "server/exhibit/listed_speakers.h"
#include "server/exhibit/moves.h"
#include "server/session/roster.h"
#include "server/session/transport.h"

/* A few milliseconds' worth, which is not worth a wait for the pool. */
enum { MOST_ON_THE_LOOP = 100 };

typedef struct {
    json_t *answer;
    speaker_list *first;
    speaker_row_describer *describe;
} answer_job;

static speaker_list *begin(const struct session *session, frame_time now) {
    const song *packed = transport_song(session, now);
    speaker_list *self = memory_new(1, sizeof *self);
    self->packed = packed;
    memcpy(self->session_name, session_name(session), sizeof self->session_name);
    for (int i = 0; i < packed->shape.layer_count; i++)
        self->layer_names[i] = memory_checked(strdup(packed->layer_names[i]));
    const int most = roster_count(session) + listed_count(session);
    self->lines = memory_new(most + 1, sizeof *self->lines);
    return self;
}

static void add(const struct session *session, const char *name, const speaker *seated, health_problem problem,
                void *to) {
    (void)session;
    speaker_list *self = to;
    speaker_row *line = &self->lines[self->count++];
    line->is_missing = !seated;
    line->problem = problem.text ? memory_checked(strdup(problem.text)) : NULL;
    line->problem_code = problem.code;
    if (seated) line->seen = *seated;
    if (seated) line->layers = moves_heard_layers(seated, self->packed);
    snprintf(line->seen.name, sizeof line->seen.name, "%s", name);
}

speaker_list *speaker_list_of_seats(const struct session *session, frame_time now) {
    speaker_list *self = begin(session, now);
    for (int i = 0; i < roster_count(session); i++)
        add(session, roster_at(session, i)->name, roster_at(session, i), health_of_speaker(roster_at(session, i), now),
            self);
    return self;
}

speaker_list *speaker_list_of_health(frame_time now) {
    speaker_list *first = NULL;
    for (int i = session_count() - 1; i >= 0; i--) {
        if (session_is_hidden(session_at(i), now)) continue;
        speaker_list *added = begin(session_at(i), now);
        health_visit(session_at(i), now, add, added);
        added->next = first;
        first = added;
    }
    return first;
}

void speaker_list_free(speaker_list *first) {
    for (speaker_list *self = first; self; self = first) {
        first = self->next;
        for (int i = 0; i < self->count; i++) free(self->lines[i].problem);
        for (char **name = self->layer_names; *name; name++) free(*name);
        free(self->lines);
        free(self);
    }
}

static json_t *complete(answer_job job) {
    for (const speaker_list *self = job.first; self; self = self->next)
        for (int i = 0; i < self->count; i++)
            json_array_append_new(self->list, job.describe(&self->lines[i], self->layer_names));
    speaker_list_free(job.first);
    return job.answer;
}

static char *write_answer(void *job) {
    char *text = json_text_dump(complete(*(answer_job *)job));
    free(job);
    return text;
}

json_t *speaker_list_answer(http_request *request, json_t *answer, speaker_list *first,
                            speaker_row_describer *describe) {
    const answer_job job = {answer, first, describe};
    int count = 0;
    for (const speaker_list *self = first; self; self = self->next) count += self->count;
    if (!request || count <= MOST_ON_THE_LOOP) return complete(job);
    http_send_later(request, "application/json", write_answer, memcpy(memory_new(1, sizeof job), &job, sizeof job));
    return json_null();
}
